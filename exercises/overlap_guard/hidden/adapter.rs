pub use answer::run_every;

pub fn main() {
    checks::run(|period, stop, job| Box::pin(run_every(period, stop, job)))
}

/// Never called: it insists on a job whose future is not boxed and not `Unpin`.
pub fn any_job() -> impl Future<Output = ()> + Send {
    run_every(Default::default(), Default::default(), || async {})
}
