//! `grpc_timeout` against the header's grammar, and against what tonic writes.

use std::time::Duration;

use fastrand::Rng;
use support::{MAX_GRPC_TIMEOUT, grpc_timeout};

const NANOS_PER_UNIT: [(char, u128); 6] = [
    ('n', 1),
    ('u', 1_000),
    ('m', 1_000_000),
    ('S', 1_000_000_000),
    ('M', 60_000_000_000),
    ('H', 3_600_000_000_000),
];

fn model(header: &str) -> Option<u128> {
    let mut digits: Vec<char> = header.chars().collect();
    let last = digits.pop()?;
    let (_, nanos) = NANOS_PER_UNIT.into_iter().find(|(unit, _)| *unit == last)?;
    let count = digits.iter().try_fold(0, |count, digit| {
        Some(count * 10 + u128::from(digit.to_digit(10)?))
    })?;
    (1..=8).contains(&digits.len()).then_some(count * nanos)
}

#[test]
fn random_headers_agree_with_the_grammar() {
    let mut rng = Rng::with_seed(1);
    let others: Vec<char> = "numSMHhsN +-._\0µ٣😀".chars().collect();
    let mut well_formed = 0;
    for _ in 0..20_000 {
        let mut header: Vec<char> = (0..rng.usize(0..11)).map(|_| rng.digit(10)).collect();
        for _ in 0..rng.usize(0..3) {
            let place = rng.usize(..=3 * header.len()).min(header.len());
            header.insert(place, others[rng.usize(..others.len())]);
        }
        let header = String::from_iter(header);
        let parsed = grpc_timeout(&header).map(|timeout| timeout.as_nanos());
        assert_eq!(parsed, model(&header), "{header:?}");
        well_formed += usize::from(parsed.is_some());
    }
    assert!(well_formed > 1000);
}

#[test]
fn the_edges_of_the_grammar() {
    assert_eq!(grpc_timeout("0n"), Some(Duration::ZERO));
    assert_eq!(grpc_timeout("00000001S"), Some(Duration::from_secs(1)));
    assert_eq!(grpc_timeout("99999999H"), Some(MAX_GRPC_TIMEOUT));
    for malformed in ["", "m", "5", "+5m", "5 m", "5ms", "100000000n", "5µ"] {
        assert_eq!(grpc_timeout(malformed), None, "{malformed:?}");
    }
}

#[test]
fn what_tonic_writes_is_read_back_rounded_down_by_little() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let nanos = rng.u128(..=MAX_GRPC_TIMEOUT.as_nanos()) >> rng.u32(0..78);
        let sent = Duration::from_nanos_u128(nanos);
        let mut request = tonic::Request::new(());
        request.set_timeout(sent);
        let header = request.metadata().get("grpc-timeout").unwrap();
        let read = grpc_timeout(header.to_str().unwrap()).unwrap();
        assert!(read <= sent && sent - read <= sent / 100_000, "{sent:?}");
    }
}
