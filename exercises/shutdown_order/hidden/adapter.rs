pub use answer::{Service, shut_down, shutdown_signal};

pub fn main() {
    checks::run(checks::Answer {
        shut_down: |parts, grace| {
            let service = Service {
                root: parts.root,
                cancel_root: parts.cancel_root,
                scheduler: parts.scheduler,
                store: parts.store,
            };
            Box::pin(shut_down(service, grace))
        },
        shutdown_signal: || Ok(Box::pin(shutdown_signal()?)),
    })
}
