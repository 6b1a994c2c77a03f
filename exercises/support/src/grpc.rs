//! The `grpc-timeout` header, for which tonic has no public parser.

use std::time::Duration;

const MAX_DIGITS: usize = 8;

/// The most that `grpc-timeout` can carry. tonic's `Request::set_timeout` panics an hour later.
pub const MAX_GRPC_TIMEOUT: Duration = Duration::from_hours(99_999_999);

/// Reads the value of a `grpc-timeout` header: one to eight digits, then a unit.
///
/// Returns `None` if it is malformed.
///
/// ```
/// use std::time::Duration;
///
/// assert_eq!(support::grpc_timeout("40m"), Some(Duration::from_millis(40)));
/// assert_eq!(support::grpc_timeout("soon"), None);
/// ```
pub fn grpc_timeout(header: &str) -> Option<Duration> {
    let (digits, unit) = header.split_at_checked(header.len().checked_sub(1)?)?;
    if digits.len() > MAX_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let count = digits.parse().ok()?;
    Some(match unit {
        "H" => Duration::from_hours(count),
        "M" => Duration::from_mins(count),
        "S" => Duration::from_secs(count),
        "m" => Duration::from_millis(count),
        "u" => Duration::from_micros(count),
        "n" => Duration::from_nanos(count),
        _ => return None,
    })
}
