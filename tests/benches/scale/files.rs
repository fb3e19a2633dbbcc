//! The commands that read model files, suites and manifests, and the library behind them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use ctest_core::generate::generate;
use ctest_core::measure::Meter;
use ctest_core::pict::{self, Order, Syntax};

use crate::fixture::Fixture;
use crate::{cpu, row, seconds};

pub fn rows() {
    round_trip("N parameters of 4 values", |n| parameters(n, 4, 0));
    round_trip("N constraints on 100 parameters", |n| {
        parameters(100, 4, 0) + &constraints(n, 100)
    });
    round_trip("N invalid values of 100 parameters", |n| {
        parameters(100, 3, n / 100)
    });
    round_trip("N sub-models at order 3", |n| {
        let names = |i| Vec::from_iter(pick(i, 5, 100).map(|p| format!("p{p}"))).join(",");
        let sub_models = (0..n).map(|i| format!("{{{}}} @ 3\n", names(i)));
        parameters(100, 3, 0) + &String::from_iter(sub_models)
    });
    row("measure", "`a < b` on N values each", [100, 1000], |n| {
        measure(
            &(parameters(2, n, 0) + "[p0] < [p1];"),
            &suite(1000, 2, n),
            2,
        )
    });
    row(
        "measure",
        "N rows of 20 parameters, t = 3",
        [10_000, 100_000],
        |n| {
            measure(
                &(parameters(20, 4, 0) + &constraints(20, 20)),
                &suite(n, 20, 4),
                3,
            )
        },
    );
    row("measure", "N half-filled rows", [10_000, 100_000], |n| {
        measure(
            &(parameters(20, 4, 0) + &constraints(20, 20)),
            &suite(n, 10, 4),
            2,
        )
    });
    row(
        "measure",
        "N rows of 12 parameters, t = 6",
        [1000, 10_000],
        |n| {
            measure(
                &(parameters(12, 4, 0) + &constraints(10, 12)),
                &suite(n, 12, 4),
                6,
            )
        },
    );
    row(
        "library",
        "N small models measured at t = 2 and 3",
        [500, 5000],
        |n| {
            let text = parameters(8, 4, 0) + &constraints(4, 8);
            let file = pict::parse(&text, Syntax::default()).unwrap();
            let rows = generate(&file.model, &file.options(Order::Pairs).unwrap()).unwrap();
            cpu::seconds_of(|| {
                for _ in 0..n {
                    let mut meter = Meter::new(&file.model);
                    for t in [2, 3] {
                        assert!(meter.measure(&t.into(), &rows).unwrap().covered > 0);
                    }
                }
            })
        },
    );
    row(
        "library",
        "a model file of N values parsed",
        [50_000, 500_000],
        |n| {
            let text = parameters(n / 1000, 1000, 0);
            cpu::seconds_of(|| drop(pict::parse(&text, Syntax::default()).unwrap()))
        },
    );
    row("features", "N features planned", [30, 300], |n| plan(1, n));
    row(
        "features",
        "N crates of 30 features planned",
        [3, 30],
        |n| plan(n, 30),
    );
}

fn round_trip(job: &str, model: impl Fn(usize) -> String) {
    row("generate and measure", job, [100, 1000], |n| {
        let fixture = Fixture::new("scale_files").file("model.pict", &model(n));
        cpu::seconds_of(|| {
            let generated = fixture.ctest("generate model.pict");
            fixture.write("suite.tsv", &generated.exits(0).stdout);
            fixture
                .ctest("measure model.pict suite.tsv --fail-under-tway 100")
                .exits(0);
        })
    });
}

fn measure(model: &str, suite: &str, t: usize) -> f64 {
    let fixture = (Fixture::new("scale_files").file("model.pict", model)).file("suite.tsv", suite);
    seconds(&fixture, &format!("measure model.pict suite.tsv -t {t}"))
}

/// Plans a workspace in which each feature enables up to two earlier ones.
fn plan(crates: usize, features: usize) -> f64 {
    let workspace = "[workspace]\nresolver = '3'\nmembers = ['crates/*']";
    let fixture = Fixture::new("scale_features").file("Cargo.toml", workspace);
    for member in 0..crates {
        let mut manifest = format!("[package]\nname = 'c{member}'\nedition = '2024'\n[features]\n");
        for feature in 0..features {
            let enabled = pick(member + feature, feature % 3, feature).map(|it| format!("f{it}"));
            manifest += &format!("f{feature} = {:?}\n", Vec::from_iter(enabled));
        }
        fixture.write(&format!("crates/c{member}/Cargo.toml"), &manifest);
        fixture.write(&format!("crates/c{member}/src/lib.rs"), "");
    }
    seconds(&fixture, "features --matrix")
}

fn parameters(count: usize, valid: usize, invalid: usize) -> String {
    let invalid = (1..=invalid).map(|value| format!("~-{value}"));
    let values = Vec::from_iter((0..valid).map(|value| value.to_string()).chain(invalid)).join(",");
    String::from_iter((0..count).map(|p| format!("p{p}: {values}\n")))
}

/// Each forbids one triple of parameters with four values.
fn constraints(count: usize, parameters: usize) -> String {
    let constraint = |i| {
        let term = |p| format!("[p{p}] <> {}", scatter(i * parameters + p) % 4);
        Vec::from_iter(pick(i, 3, parameters).map(term)).join(" OR ") + ";\n"
    };
    String::from_iter((0..count).map(constraint))
}

fn suite(rows: usize, parameters: usize, values: usize) -> String {
    let line = |cell: &dyn Fn(usize) -> String| {
        Vec::from_iter((0..parameters).map(cell)).join("\t") + "\n"
    };
    let row = |row| line(&|p| (scatter(row * parameters + p) % values).to_string());
    line(&|p| format!("p{p}")) + &String::from_iter((0..rows).map(row))
}

/// `count` different numbers below `end`, which `seed` chooses.
fn pick(seed: usize, count: usize, end: usize) -> impl Iterator<Item = usize> {
    let mut all = Vec::from_iter(0..end);
    all.sort_by_cached_key(|number| scatter((seed, *number)));
    all.into_iter().take(count)
}

/// A number that looks random, and is the same in every run.
fn scatter(seed: impl Hash) -> usize {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(seed) as usize
}
