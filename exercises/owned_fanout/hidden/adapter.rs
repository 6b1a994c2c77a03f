pub use answer::look_up_all;

pub fn main() {
    checks::run(checks::Answer {
        look_up_all: |geo, ids, limit, cancel| {
            Box::pin(async move { look_up_all(geo, ids, limit, &cancel).await })
        },
    })
}
