//! Other attributes, above ours or below it.

use std::time::Duration;

use ctest_macros::{assume, combinatorial};
use tokio::time::{Instant, sleep};

async fn clock() -> Instant {
    sleep(Duration::from_secs(1)).await;
    Instant::now()
}

// Below ours, the runtime is there for the values too.
#[combinatorial]
#[tokio::test(start_paused = true)]
async fn values_and_fixtures_may_await(
    #[values(0, 3600)] seconds: u64,
    #[values("a", tokio::spawn(async { "b".to_owned() }).await.unwrap().as_str())] name: &str,
    #[fixture(clock().await)] start: Instant,
) {
    assume!(!name.is_empty());
    sleep(Duration::from_secs(seconds)).await;
    assert_eq!(start.elapsed().as_secs(), seconds);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[combinatorial]
async fn the_runtime_may_come_first(
    #[values(1, 2)] number: u8,
    double: bool,
) -> Result<(), tokio::task::JoinError> {
    assume!(number > 0);
    let task = tokio::spawn(async move { number << u8::from(double) });
    assert!(task.await? >= number);
    Ok(())
}

/// Documentation and lints work as on any test.
#[combinatorial]
#[test_log::test]
#[cfg_attr(miri, ignore = "too slow")]
#[expect(clippy::cast_possible_truncation)]
fn any_test_attribute_may_wrap_the_cases(#[values(1, 257)] number: u32) {
    assert_eq!(number as u8, 1);
}

// `#[combinatorial(serial)]` does the same for the cases of one test, with no other crate.
#[combinatorial]
#[serial_test::serial]
fn cases_may_take_turns(#[values("a", "b", "c")] text: &str) {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/taking_turns");
    std::fs::write(path, text).unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

macro_rules! test_parsing {
    ($name:ident, $ty:ty, $($number:expr),+) => {
        #[combinatorial(t = 1)]
        fn $name(#[values($($number),+)] number: $ty, padded: bool) {
            let text = format!("{number:0width$}", width = if padded { 5 } else { 0 });
            assert_eq!(text.parse::<$ty>(), Ok(number));
        }
    };
}

test_parsing!(a_macro_may_write_the_test, i8, -1, 0, i8::MAX);
