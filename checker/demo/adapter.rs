//! The system's `main`. The checker compiles it against the five answers, each a crate of its own.

use std::sync::Arc;

fn main() {
    demo::main(demo::Answers {
        get_point: |ctx, client, id, limit| {
            Box::pin(async move {
                call_within_budget::get_point_within_budget(&ctx, client, &id, limit).await
            })
        },
        geo: |root, store| Arc::new(cooperative_geo::GeoService { root, store }),
        sync: |parts| {
            let job = cron_job_ctx::SyncJob {
                root: parts.root,
                store: parts.store,
                client: parts.client,
                api_url: parts.api_url,
                run_limit: parts.run_limit,
                step_limit: parts.step_limit,
            };
            Box::pin(async move { job.run().await })
        },
        shut_down: |parts, grace| {
            let service = shutdown_order::Service {
                root: parts.root,
                cancel_root: parts.cancel_root,
                scheduler: parts.scheduler,
                store: parts.store,
            };
            Box::pin(shutdown_order::shut_down(service, grace))
        },
        shutdown_signal: || Ok(Box::pin(shutdown_order::shutdown_signal()?)),
        life_cycle: |parts| {
            Box::pin(route_planner::run(route_planner::Planner {
                root: parts.root,
                server: parts.server,
                jobs: parts.jobs,
                request_grace: parts.request_grace,
                total_grace: parts.total_grace,
            }))
        },
    })
}
