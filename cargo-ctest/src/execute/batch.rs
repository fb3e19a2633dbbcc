//! Runs many points in one process. Their records come in order, so when the process dies or
//! stalls, the first point without one is to blame, and a new process takes up the rest.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use ctest_core::design::Design;
use ctest_core::protocol;
use ctest_core::range::Point;

use super::asking::Asking;
use super::outcome::{self, Attempt};
use super::process::{End, Step};
use super::records::{Event, Follower};
use super::runner::in_parallel;
use super::{Outcome, Runner, Test, Verdict};
use crate::code_coverage::Ending;
use crate::interrupt;

/// How long past a deadline a process may go on, so that few are stopped in mid-row.
const GRACE: Duration = Duration::from_secs(1);

/// Fewer points are not worth another process.
const FEWEST: usize = 16;

/// A point, and the line that asks a test for it.
type Line<'a> = (&'a Point, &'a str);

/// What became of some points.
#[derive(Default)]
pub struct Batch {
    /// For each point, its verdict if it ran.
    pub verdicts: Vec<Option<Verdict>>,
    /// Passing points that ran again, to keep the others out of their code coverage.
    pub reruns: u64,
}

impl Runner<'_> {
    /// Runs points of the test's declared design that are neither negative nor known failures. Those
    /// that `deadline` leaves no time for get no verdict.
    pub fn run_points(
        &self,
        test: &Test,
        points: &[Point],
        deadline: Option<Instant>,
    ) -> Result<Batch> {
        let threads = if test.description.serial {
            1
        } else {
            self.threads
        };
        let chunks = points.chunks(points.len().div_ceil(threads).max(FEWEST));
        let mut parts: Vec<_> = chunks.map(|chunk| (chunk, Batch::default())).collect();
        let jobs = parts.iter_mut().enumerate().collect();
        in_parallel(jobs, threads, |(part, (points, batch))| {
            let lines = lines(&test.declared.design, points, part);
            let lines: Vec<Line> = points.iter().zip(lines.lines()).collect();
            let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
            while batch.verdicts.len() < lines.len() && !interrupt::happened() && !is_late() {
                let rest = &lines[batch.verdicts.len()..];
                let (verdicts, is_measured) = self.run_lines(test, rest, deadline)?;
                if !is_measured {
                    let ends = rest.iter().zip(&verdicts);
                    let passed = ends.filter(|(_, verdict)| verdict.outcome == Outcome::Passed);
                    let passed: Vec<Line> = passed.map(|(&line, _)| line).collect();
                    if !passed.is_empty() && !interrupt::happened() {
                        batch.reruns += self.run_lines(test, &passed, None)?.0.len() as u64;
                    }
                }
                batch.verdicts.extend(verdicts.into_iter().map(Some));
            }
            Ok(())
        })?;
        let mut whole = Batch::default();
        for (points, mut batch) in parts {
            batch.verdicts.resize(points.len(), None);
            whole.verdicts.append(&mut batch.verdicts);
            whole.reruns += batch.reruns;
        }
        Ok(whole)
    }

    /// The verdicts on the first of `lines` that one process got through, and whether all that they
    /// can add to code coverage has been added.
    fn run_lines(
        &self,
        test: &Test,
        lines: &[Line],
        deadline: Option<Instant>,
    ) -> Result<(Vec<Verdict>, bool)> {
        let request = Vec::from_iter(lines.iter().map(|line| line.1)).join("\n");
        let mut asking = Asking::case(test, 0, Some(&request))?;
        // One backtrace takes as long as thousands of small cases.
        asking.command.env("RUST_BACKTRACE", "0");
        // The code after a panicking call looks as if it had run.
        let coverage = self.coverage.filter(|_| !test.description.should_panic);
        if coverage.is_some() {
            asking.record_profiles();
        }
        let mut follower = Follower::new(asking.folder());
        // A row that hangs is left to its time-out, or it would go unreported.
        let look = || match follower.moved() {
            false => Step::Same,
            true if deadline.is_some_and(|deadline| deadline.elapsed() > GRACE) => Step::Enough,
            true => Step::Next,
        };
        let (mut finished, records) = asking.run_steps(self.timeout(test), look)?;
        // What is left bounds the time of any row that ended.
        if let End::TimedOut(timeout) = finished.end {
            finished.time -= timeout;
        }
        let (mut verdicts, mut rest) = (Vec::new(), &records[..]);
        for (index, &(point, line)) in lines.iter().enumerate() {
            let ends_it = |event: &Event| matches!(event, Event::Ended { row, .. } if row == line);
            let last = rest.iter().position(|record| ends_it(&record.event));
            let (own, later) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
            let attempt = Attempt {
                row: &point.row,
                line: line.to_owned(),
                is_request: true,
                is_followed: last.is_some() && index + 1 < lines.len(),
            };
            verdicts.extend(outcome::judge(test.subject(), &attempt, &finished, own));
            if last.is_none() {
                break;
            }
            rest = later;
        }
        let Some(coverage) = coverage else {
            return Ok((verdicts, true));
        };
        let passed = verdicts.iter().filter(|v| v.outcome == Outcome::Passed);
        let all_passed = passed.count() == lines.len();
        if all_passed {
            coverage.add(
                &test.binary.artifact,
                (test.key(), 0),
                asking.folder(),
                Ending::Passed,
            );
        }
        Ok((verdicts, all_passed))
    }
}

/// A line for each point, with a name for `#[case_name]`. Its place keeps it apart from those that
/// run at the same time, and the hash of its cells from the other points of earlier batches.
fn lines(design: &Design, points: &[Point], part: usize) -> String {
    let parameters = design.model.parameters();
    let cells = |p: &ctest_core::Parameter| (0..p.values.len()).map(|v| p.cell(v)).collect();
    let cells: Vec<Vec<u128>> = parameters.iter().map(cells).collect();
    let mut text = String::new();
    for (index, point) in points.iter().enumerate() {
        let start = text.len();
        for (parameter, &value) in point.row.iter().enumerate() {
            let drawn = point
                .drawn_for(parameter)
                .zip(parameters[parameter].range());
            let cell = drawn.map_or(cells[parameter][value], |(n, range)| range.kind.cell(n));
            let _ = write!(text, "{cell} ");
        }
        let hash = protocol::hash(&text[start..]);
        let _ = writeln!(text, "case_{part}_{index}_{hash}");
    }
    text
}
