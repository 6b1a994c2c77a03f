pub use answer::{call_geo, get_point_within_budget};

pub fn main() {
    checks::run(checks::Answer {
        call_geo: |incoming, timeout, call| {
            Box::pin(async move { as_declared(&incoming, timeout, call).await })
        },
        get_point: |incoming, client, id, timeout| {
            Box::pin(async move { get_point_within_budget(&incoming, client, &id, timeout).await })
        },
    })
}

/// Has the stub's bounds and no more, so it compiles only if the answer has added none.
fn as_declared<T, Fut: Future<Output = checks::Result<T>>>(
    incoming: &checks::Context,
    timeout: std::time::Duration,
    call: impl FnOnce(checks::Context) -> Fut,
) -> impl Future<Output = checks::Result<T>> {
    call_geo(incoming, timeout, call)
}
