pub use answer::distance_matrix;

pub fn main() {
    checks::run(checks::Answer {
        distance_matrix: |map, stops, cancel| {
            Box::pin(async move { distance_matrix(map, stops, &cancel).await })
        },
    })
}
