//! Runs that fail and their follow-ups, and the commands that run rows which weren't compiled.

use ctest_core::generate::{Options, generate};
use ctest_core::localise::{Localiser, Outcome};

use crate::fixture::Fixture;
use crate::{cpu, library, row, source};

const TWO_FAULTS: &str = "assert!(p1 != 1 || p7 != 2); assert!(p0 != 0 || p5 != 1);";

pub fn rows() {
    let failing = |source: String, flags: &str| command(&source, flags, 1);
    let cases = |n, body| function(&[n / 5, 5], body);
    let job = "N cases that all fail, each with its own message";
    row("command", job, [50, 500], |n| {
        failing(cases(n, r#"panic!("{p0} {p1}")"#), "")
    });
    row("command", "N cases that all hang", [10, 100], |n| {
        failing(cases(n, "loop { std::thread::park() }"), "--timeout 50ms")
    });
    row("command", "N functions that all fail", [50, 500], |n| {
        let test = |i| format!("#[combinatorial] fn f{i}(a: bool, b: bool) {{ assert!(a || b) }}");
        failing((0..n).map(test).collect(), "")
    });
    row("command", "N functions failing on a range", [5, 50], |n| {
        let parts = "(#[range(..)] n: u32, b: bool) { assert!(n < 1000 || b) }";
        let test = |i| format!("#[combinatorial] fn f{i}{parts}");
        failing((0..n).map(test).collect(), "")
    });
    let wide = |n| function(&vec![3; n], TWO_FAULTS);
    let job = "`-t 3` with two faults, N parameters";
    row("command", job, [10, 100], |n| failing(wide(n), "-t 3"));
    row("command", "`replay`, N parameters", [10, 100], |n| {
        failing(wide(n), "replay f p1=1 p7=2")
    });
    let job = "`explore` with two faults, N cases";
    row("command", job, [10_000, 100_000], |n| {
        failing(wide(20), &format!("explore --seed 1 --cases {n}"))
    });
    row("command", "`compare`, N parameters", [10, 100], |n| {
        command(&wide(n), "compare --seed 1", 0)
    });

    let job = "two causes, N parameters";
    row("library", job, [100, 1_000], |n| causes(&vec![3; n], 0, 2));
    row("library", "two causes, N values", [100, 1_000], |n| {
        causes(&[n, 3, 3, 3, 3, 3, 3, 3], 0, 2)
    });
    let job = "two causes, 100 parameters, N constraints";
    row("library", job, [100, 1_000], |n| causes(&[4; 100], n, 2));
    row("library", "two causes at t = N", [3, 6], |t| {
        causes(&[3; 12], 0, t)
    });
}

/// A test `f` whose parameters `p0`, `p1` and so on have `sizes` values.
fn function(sizes: &[usize], body: &str) -> String {
    let parameters = source::parameters(sizes);
    format!("#[combinatorial] fn f({parameters}) {{ {body} }}")
}

/// The time of the command on tests that are built already.
fn command(source: &str, arguments: &str, exit: i32) -> f64 {
    let source = format!("#[allow(unused)] mod all {{ use super::*; {source} }}");
    let fixture = Fixture::with_tests("scale_follow_ups", &source);
    fixture.cargo("test --no-run").exits(0);
    let arguments = format!("{arguments} --no-coverage");
    cpu::seconds_of(|| _ = fixture.ctest(&arguments).exits(exit))
}

/// The time that the localiser takes over the command's 200 follow-ups, or fewer.
fn causes(sizes: &[usize], constraints: usize, t: usize) -> f64 {
    let mut model = library::model(sizes);
    for n in 0..constraints {
        let [a, b, c] = [n, n + 1 + n / 100, n * 7 + 50].map(|p| p % sizes.len());
        let [x, y, z] = [n / 3, n / 7, n / 11].map(|value| value % 4);
        let text = format!("p{a} != {x} || p{b} != {y} || p{c} != {z}");
        model.constrain(&text).unwrap();
    }
    let run = |row: &[usize]| match (row[1], row[7], row[0], row[5]) {
        (1, 2, _, _) => Outcome::Failed(0),
        (_, _, 0, 1) => Outcome::Failed(1),
        _ => Outcome::Passed,
    };
    let suite = generate(&model, &Options::new(t)).unwrap();
    cpu::seconds_of(|| {
        let results = suite.iter().map(|row| (row.clone(), run(row)));
        let (mut localiser, mut runs) = (Localiser::new(model, t.into(), results), 0);
        while let Some(step) = localiser.next_step().unwrap().filter(|_| runs < 200) {
            runs += step.rows.len();
            (step.rows.iter()).for_each(|row| localiser.record(row, run(row)));
        }
        let confirmed = localiser.causes().into_iter().filter(|c| c.confirmed);
        assert_eq!(confirmed.count(), 2);
    })
}
