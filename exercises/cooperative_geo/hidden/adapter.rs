use std::sync::Arc;

pub use answer::{GeoService, delayed_point};

pub fn main() {
    checks::run(checks::Answer {
        delayed_point: |ctx, delay| Box::pin(async move { delayed_point(&ctx, delay).await }),
        service: |root, store| Arc::new(GeoService { root, store }),
    })
}
