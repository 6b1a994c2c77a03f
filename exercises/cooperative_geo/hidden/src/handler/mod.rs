//! The checks of `get_point`: `replies` for what it says, `lifetime` for the store's context.

mod child;
mod lifetime;
mod replies;
mod scene;
mod seen;
mod store;

pub use lifetime::{
    derives_a_child, ends_the_child_on_drop, ends_the_child_on_return, follows_a_real_client,
    invents_no_limit, obeys_the_header, stops_with_its_context,
};
pub use replies::{
    maps_context_errors, maps_other_errors, passes_ids_on, refuses_blank_ids, returns_the_place,
    serves_a_real_client,
};
