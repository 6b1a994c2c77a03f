pub use answer::fetch_with_retry;

pub fn main() {
    checks::run(checks::Answer {
        fetch_with_retry: |client, url, policy, cancel| {
            Box::pin(async move { fetch_with_retry(&client, url.as_str(), policy, &cancel).await })
        },
    })
}
