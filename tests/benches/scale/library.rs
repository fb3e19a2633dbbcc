//! The optimised library: reading constraints, checking them and making a suite.

use ctest_core::design::{Design, Rule};
use ctest_core::generate::{Options, Strategy};
use ctest_core::{Cell, Group, Model, Parameter, sat};

use crate::{cpu, row};

pub fn rows() {
    let job = |job: &str, sizes, design: &dyn Fn(usize) -> Design| {
        row("library", job, sizes, |n| {
            cpu::seconds_of(|| {
                let design = design(n);
                sat::unreachable_values(&design.model).unwrap();
                assert!(!design.points(&[]).unwrap().is_empty());
            })
        });
    };
    let by = |strategy, t, cases, parameters| {
        let mut design = design(&vec![4; parameters], "", t);
        (design.options.strategy, design.options.cases) = (strategy, cases);
        design
    };
    job("t = 3, N parameters of 4 values", [10, 100], &|n| {
        by(Strategy::Auto, 3, None, n)
    });
    job("t = 6, N parameters of 3 values", [10, 20], &|n| {
        design(&vec![3; n], "", 6)
    });
    job("`a <= b` on N values each, and 3 flags", [30, 300], &|n| {
        design(&[n, n, 2, 2, 2], "p0 <= p1", 2)
    });
    job(
        "100 parameters of 5 values, N constraints",
        [100, 1_000],
        &|n| design(&[5; 100], &implications(n), 2),
    );
    job("a limit on the sum of N digits", [4, 40], &|n| {
        let sum = joined(0..n, " + ", |p| format!("p{p}"));
        design(&vec![10; n], &format!("{sum} <= {}", 2 * n), 2)
    });
    job("a chain of `<=` over N digits", [4, 40], &|n| {
        design(
            &vec![10; n],
            &joined(1..n, ";", |p| format!("p{} <= p{p}", p - 1)),
            2,
        )
    });
    job("N parameters of 25 values that all differ", [2, 20], &|n| {
        let differs = |a| joined(0..a, ";", |b| format!("p{a} != p{b}"));
        design(&vec![25; n], &joined(1..n, ";", differs), 2)
    });
    for strategy in [Strategy::Aetg, Strategy::Ttr] {
        let name = format!("`{strategy}`, t = 3, N parameters of 4 values");
        job(&name, [10, 100], &|n| by(strategy, 3, None, n));
    }
    for strategy in [Strategy::Auto, Strategy::Art] {
        let name = format!("`{strategy}`, 100 parameters, `cases = N`");
        job(&name, [5_000, 50_000], &|n| by(strategy, 2, Some(n), 100));
    }
    job(
        "100 parameters of 10 values, N of them invalid",
        [50, 500],
        &|n| {
            let mut design = design(&[10; 100], "", 2);
            let cell = |n| Cell {
                parameter: n % 100,
                value: n / 100,
            };
            design.invalid.rules = (0..n)
                .map(|n| Rule::value(&design.model, cell(n)))
                .collect();
            design
        },
    );
    job(
        "100 parameters, N groups of five at t = 3",
        [100, 1_000],
        &|n| {
            let mut design = design(&[4; 100], "", 2);
            let group = |n: usize| Group {
                t: 3,
                parameters: (0..5)
                    .map(|member| scattered(5 * n + member, 100))
                    .collect(),
            };
            design.options.strength.groups = (0..n).map(group).collect();
            design
        },
    );
}

/// Parameters `p0`, `p1` and so on, whose values count from 0.
pub fn model(sizes: &[usize]) -> Model {
    let parameter = |(index, &size): (usize, &usize)| {
        Parameter::new(format!("p{index}"), (0..size).map(|v| v.to_string()))
    };
    Model::new(sizes.iter().enumerate().map(parameter).collect()).unwrap()
}

fn design(sizes: &[usize], constraints: &str, t: usize) -> Design {
    let mut model = model(sizes);
    model.constrain(constraints).unwrap();
    Design::new(model, Options::new(t))
}

/// Constraints that each forbid a pair, and never the row of all zeros.
fn implications(count: usize) -> String {
    joined(0..count, ";", |n| {
        let [a, gap, x, y] =
            [(0, 100), (1, 99), (2, 4), (3, 5)].map(|(place, end)| scattered(4 * n + place, end));
        format!("p{a} == {} => p{} != {y}", x + 1, (a + 1 + gap) % 100)
    })
}

/// A number below `end` that looks random.
fn scattered(seed: usize, end: usize) -> usize {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % end
}

fn joined(
    range: std::ops::Range<usize>,
    separator: &str,
    form: impl Fn(usize) -> String,
) -> String {
    range.map(form).collect::<Vec<_>>().join(separator)
}
