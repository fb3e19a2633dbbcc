//! `cargo ctest compare`: runs suites of one size from each strategy, again and again.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Context, Result};
use ctest_core::design::Design;
use ctest_core::generate::{Options, Strategy};
use ctest_core::measure::Meter;
use ctest_core::range::Point;
use ctest_core::{Model, PartialRow};

use super::sampling::{self, Bench};
use crate::execute::{Findings, Outcome, Test};
use crate::exit::Exit;
use crate::formats::html;
use crate::interrupt;
use crate::report::{Comparison, TestComparison, Trial, next_strength};

#[derive(clap::Args)]
pub struct Arguments {
    /// The strategies; effect sizes are against the first
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[arg(default_value = "auto,random,art,rrt")]
    strategies: Vec<Strategy>,
    /// Suites of each strategy, each from another seed
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u64).range(2..=1000))]
    repeats: u64,
    /// Cases in each suite [default: the test's `cases`, or the most that any covering suite needs]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    #[command(flatten)]
    shared: sampling::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let strategies = &arguments.strategies;
    if let Some(at) = (1..strategies.len()).find(|&at| strategies[..at].contains(&strategies[at])) {
        anyhow::bail!("--strategies has `{}` twice", strategies[at]);
    }
    arguments.shared.with_bench(|bench| {
        let mut tests = Vec::new();
        for test in &bench.tests {
            let compared = compare(arguments, bench, test);
            tests.push(compared.with_context(|| format!("can't compare on `{}`", test.name))?);
        }
        let report = Comparison::new(bench.seed, arguments.repeats, tests);
        arguments.shared.publish(&report, html::of_comparison)?;
        Ok(Exit::Success)
    })
}

fn compare(arguments: &Arguments, bench: &Bench, test: &Test) -> Result<TestComparison> {
    let declared = &test.declared.design;
    let model = declared.passing();
    let seeds = (0..arguments.repeats).map(|repeat| bench.seed.wrapping_add(repeat));
    let suite = |strategy, seed, cases| {
        interrupt::check()?;
        let mut options = declared.options.clone();
        // Included rows would be in every suite, and say nothing of any strategy.
        options.given.clear();
        (options.strategy, options.seed, options.cases) = (strategy, seed, cases);
        anyhow::Ok(Design::new(model.clone(), options).points(&[])?)
    };
    let mut cases = arguments.cases.map(NonZeroUsize::get);
    if cases.is_none() {
        cases = declared.options.cases;
        let mut covering = arguments.strategies.clone();
        covering.retain(|strategy| !strategy.samples());
        if covering.is_empty() && cases.is_none() {
            covering.push(Strategy::Auto);
        }
        for &strategy in &covering {
            for seed in seeds.clone() {
                cases = cases.max(Some(suite(strategy, seed, None)?.len()));
            }
        }
    }
    let suites = arguments.strategies.len() * arguments.repeats as usize;
    let bar = crate::terminal::progress_bar("Comparing", suites);
    bar.set_message(test.name.clone());
    let mut judge = Judge {
        bench,
        test,
        model: &model,
        meter: Meter::new(&model).listing(0),
        options: &declared.options,
    };
    let mut trials = Vec::new();
    for &strategy in &arguments.strategies {
        let mut own = Vec::new();
        for seed in seeds.clone() {
            let started = Instant::now();
            let points = suite(strategy, seed, cases)?;
            own.push(judge.trial(points, seed, started.elapsed().as_secs_f64())?);
            bar.inc(1);
        }
        trials.push((strategy, own));
    }
    bar.finish_and_clear();
    Ok(TestComparison::new(test, trials))
}

/// Runs and measures the suites of one test.
struct Judge<'a> {
    bench: &'a Bench<'a>,
    test: &'a Test<'a>,
    model: &'a Model,
    meter: Meter<'a>,
    options: &'a Options,
}

impl Judge<'_> {
    fn trial(&mut self, points: Vec<Point>, seed: u64, generation_seconds: f64) -> Result<Trial> {
        let batch = self.bench.runner.run_points(self.test, &points, None)?;
        interrupt::check()?;
        let ends = points.iter().zip(batch.verdicts.iter().flatten());
        let executed = ends.filter(|(_, v)| matches!(v.outcome, Outcome::Passed | Outcome::Failed));
        let executed: Vec<PartialRow> = executed.map(|(point, _)| point.held()).collect();
        let tuples = self
            .meter
            .measure_partial(&self.options.strength, &executed)?;
        let next = next_strength(
            &mut self.meter,
            self.model,
            self.options.strength.t,
            &executed,
        );
        let mut findings = Findings::default();
        let digest = |point| BuildHasherDefault::<DefaultHasher>::new().hash_one(point);
        let digests = points.iter().map(digest).collect();
        findings.add(points, batch);
        let code = self.bench.code();
        self.bench.forget_code();
        let location = |found| findings.failure(found).location.clone();
        let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);
        Ok(Trial {
            seed,
            cases: findings.cases,
            faults: findings.faults.iter().map(location).collect(),
            first_failure: findings.faults.first().map(|found| found.first_case),
            tway: share(tuples.covered, tuples.valid),
            next_tway: next.and_then(|next| share(next.passed, next.required)),
            branches: code.and_then(|code| share(code.branches.covered, code.branches.total)),
            generation_seconds,
            digests,
        })
    }
}
