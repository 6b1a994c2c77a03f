pub use answer::{Planner, run};

pub fn main() {
    checks::run(checks::Answer {
        run: |root, server, jobs, request_grace, total_grace| {
            Box::pin(run(Planner {
                root,
                server,
                jobs,
                request_grace,
                total_grace,
            }))
        },
    })
}
