//! One graded sentence of a contract.

use futures::future::LocalBoxFuture;

use crate::Verdict;

/// A check of answers of type `A`, a struct of the answer's functions. Made by [`checks!`].
///
/// [`checks!`]: crate::checks
pub struct Check<A> {
    pub name: &'static str,
    pub points: u32,
    pub run: fn(A) -> LocalBoxFuture<'static, Verdict>,
}

/// Lists checks as `points "the sentence that it tests" => function`.
#[macro_export]
macro_rules! checks {
    ($($points:literal $name:literal => $run:expr,)+) => {
        &[$($crate::Check {
            name: $name,
            points: $points,
            run: |answer| Box::pin(($run)(answer)),
        }),+]
    };
}
