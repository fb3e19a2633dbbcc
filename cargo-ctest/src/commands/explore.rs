//! `cargo ctest explore`: runs new rows for a time or a count.
//!
//! Level branch coverage never ends it, since faults keep coming after that (Wei et al., 2012).

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ctest_core::generate::{GenerateError, Strategy};
use ctest_core::range::{Explorer, Point};

use super::sampling::{self, Bench};
use crate::code_coverage::Hints;
use crate::execute::{Findings, Test};
use crate::exit::Exit;
use crate::follow_up::Budget;
use crate::formats::html;
use crate::report::{Exploration, Gates, Moment, Stop, TestExploration, TestReport};
use crate::terminal::{self, BAD, GOOD, counted};
use crate::{cli, interrupt};

/// How long a batch should take.
const BATCH_TIME: Duration = Duration::from_millis(500);

/// Points in a batch, which is all that is in memory at once.
const BATCH_POINTS: u64 = 10_000;

/// Faults of one test to tell of as they come up.
const ANNOUNCED: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to choose rows; a covering strategy climbs to higher strengths, then samples
    #[arg(long, value_name = "S", default_value = "auto")]
    strategy: Strategy,
    /// Run for this long, shared among the tests
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = cli::duration)]
    time: Duration,
    /// Run this many cases of each test instead
    #[arg(long, value_name = "N", conflicts_with = "time")]
    cases: Option<NonZeroU64>,
    #[command(flatten)]
    shared: sampling::Arguments,
    #[command(flatten)]
    budget: Budget,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    arguments.shared.with_bench(|bench| {
        let (mut tests, mut all_findings, mut time) = (Vec::new(), Vec::new(), arguments.time);
        for (done, test) in bench.tests.iter().enumerate() {
            if interrupt::happened() {
                break;
            }
            let (name, seed) = (&test.name, bench.seed);
            terminal::status(GOOD, "Exploring", format_args!("{name} with --seed {seed}"));
            let share = time / (bench.tests.len() - done) as u32;
            let explored = explore(arguments, bench, test, share);
            let (explored, findings) =
                explored.with_context(|| format!("can't explore `{}`", test.name))?;
            // What one test leaves goes to the others, but what it overruns costs them nothing.
            time -= share.min(Duration::from_secs_f64(explored.seconds));
            tests.push(explored);
            all_findings.push(findings);
        }
        explain(arguments, bench, &all_findings, &mut tests)?;
        let report = Exploration::new(bench.seed, arguments.strategy, tests);
        arguments.shared.publish(&report, html::of_exploration)?;
        match report.exit() {
            Exit::NothingRan => terminal::error("no new case ran to its end"),
            Exit::Interrupted => terminal::error("interrupted"),
            _ => {}
        }
        Ok(report.exit())
    })
}

fn explore(
    arguments: &Arguments,
    bench: &Bench,
    test: &Test,
    time: Duration,
) -> Result<(TestExploration, Findings)> {
    let started = Instant::now();
    let deadline = started
        .checked_add(time)
        .filter(|_| arguments.cases.is_none());
    let wanted = arguments.cases.map_or(u64::MAX, NonZeroU64::get);
    let design = &test.declared.design;
    let (model, mut options) = (design.passing(), design.options.clone());
    (options.strategy, options.seed) = (arguments.strategy, bench.seed);
    let mut explorer = match Explorer::new(&model, &options) {
        Err(GenerateError::NoValidRow) => None,
        explorer => Some(explorer?),
    };
    for point in test.declared.points() {
        explorer
            .iter_mut()
            .for_each(|explorer| explorer.exclude(&point));
    }
    let spinner = terminal::spinner("Exploring");
    let (mut findings, mut curve) = (Findings::default(), Vec::new());
    let (mut size, mut strength) = (1, None);
    let moment = |findings: &Findings| Moment::new(findings, started.elapsed(), bench.code());
    let stop = loop {
        if interrupt::happened() {
            break Stop::Interrupted;
        } else if findings.cases == wanted {
            break Stop::Cases;
        } else if deadline.is_some_and(|deadline| Instant::now() > deadline) {
            break Stop::Time;
        }
        let (batch_started, mark) = (Instant::now(), next_mark(findings.cases));
        let count = size.min(mark.min(wanted) - findings.cases);
        let mut points: Vec<Point> = Vec::new();
        while let Some(explorer) = explorer.as_mut().filter(|_| (points.len() as u64) < count)
            && let Some(point) = explorer.next()
        {
            points.push(point?);
            strength = strength.max(explorer.strength());
        }
        if points.is_empty() {
            break Stop::NoneLeft;
        }
        let batch = bench.runner.run_points(test, &points, deadline)?;
        let known = findings.faults.len();
        findings.add(points, batch);
        let announced = findings.faults.iter().take(ANNOUNCED).skip(known);
        for found in announced {
            let (location, case) = (&findings.failure(found).location, found.first_case);
            spinner.suspend(|| {
                terminal::status(
                    BAD,
                    "Found",
                    format_args!("a fault at {location}, in case {case}"),
                )
            });
        }
        if findings.cases == mark {
            curve.push(moment(&findings));
        }
        let faults = counted(findings.faults.len(), "fault");
        spinner.set_message(format!("{}, {faults}", counted(findings.cases, "case")));
        let fitting = count as f64 * BATCH_TIME.div_duration_f64(batch_started.elapsed());
        size = (fitting as u64).clamp(1, BATCH_POINTS.min(size * 8));
    };
    curve.pop_if(|last| last.cases == findings.cases);
    curve.push(moment(&findings));
    spinner.finish_and_clear();
    let explored = TestExploration::new(test, &findings, stop, strength, curve, bench.code());
    bench.forget_code();
    Ok((explored, findings))
}

/// Follows up the cases that were kept, as if a normal run had had them.
fn explain(
    arguments: &Arguments,
    bench: &Bench,
    all_findings: &[Findings],
    explored: &mut [TestExploration],
) -> Result<()> {
    let (mut tests, mut verdicts) = (Vec::new(), Vec::new());
    for (&test, findings) in bench.tests.iter().zip(all_findings) {
        let (mut test, kept) = (test.clone(), findings.kept.iter());
        let unrun = vec![None; test.cases.len()].into_iter();
        verdicts.push(Vec::from_iter(
            unrun.chain(kept.clone().map(|(_, v)| Some(v.clone()))),
        ));
        test.add_cases(kept.map(|(point, _)| point.clone()));
        tests.push(test);
    }
    let causes = arguments
        .budget
        .follow_up(&bench.runner, &mut tests, &verdicts)?;
    let (filter, repeat) = (&arguments.shared.filter, &bench.repeat);
    for (at, (test, verdicts)) in tests.iter().zip(verdicts).enumerate() {
        if !all_findings[at].faults.is_empty() {
            let (gates, rerun) = (Gates::default(), |case: &str| repeat.case(test, case));
            let mut report = TestReport::new(test, verdicts, filter, &gates, rerun)?;
            report.explain(test, &causes[at], &Hints::default(), repeat);
            explored[at].explain(&all_findings[at], report);
        }
    }
    Ok(())
}

/// The next of 1, 2, 5, 10, 20 and so on, at which the curves get a point.
fn next_mark(cases: u64) -> u64 {
    let decade = 10_u64.pow(cases.max(1).ilog10());
    let marks = [1, 2, 5].map(|step| step * decade);
    marks
        .into_iter()
        .find(|&mark| mark > cases)
        .unwrap_or(10 * decade)
}

#[test]
fn curves_get_three_points_for_each_power_of_ten() {
    let marks = std::iter::successors(Some(0), |&cases| Some(next_mark(cases)));
    assert!(marks.take(9).eq([0, 1, 2, 5, 10, 20, 50, 100, 200]));
    assert_eq!(next_mark(499), 500);
}
