//! Property tests that run the same cases every time.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};

/// `PROPTEST_CASES` asks for a longer run.
pub fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

/// The whole range of `u32`, with every magnitude and both ends likely.
#[allow(dead_code, reason = "not every test needs figures")]
pub fn any_figure() -> impl Strategy<Value = u32> + Clone {
    prop_oneof![
        3 => 0..40u32,
        3 => (any::<u32>(), 0..32).prop_map(|(bits, shift)| bits >> shift),
        1 => u32::MAX - 2..=u32::MAX,
    ]
}
