//! What a long series of points has shown, in memory that does not grow with it.

use ctest_core::range::Point;

use super::{Batch, Failure, Outcome, Verdict};

/// The failing points of each fault, and the passing ones, that are kept to find causes from.
const KEPT: usize = 200;

#[derive(Default)]
pub struct Findings {
    /// Points that ran.
    pub cases: u64,
    pub passed: u64,
    pub skipped: u64,
    pub reruns: u64,
    /// In the order in which they came up.
    pub faults: Vec<Found>,
    /// The first points that passed, and the first that failed with each fault.
    pub kept: Vec<(Point, Verdict)>,
}

/// Failures with one location and kind.
pub struct Found {
    /// The place of the first in [`Findings::kept`].
    pub example: usize,
    /// How many points had run when it first came up.
    pub first_case: u64,
    pub failures: u64,
}

impl Findings {
    /// The first failure of a fault.
    pub fn failure(&self, found: &Found) -> &Failure {
        let failure = self.kept[found.example].1.failure.as_ref();
        failure.expect("a case that failed has a failure")
    }

    /// Takes in the points of a batch.
    pub fn add(&mut self, points: Vec<Point>, batch: Batch) {
        self.reruns += batch.reruns;
        for (point, verdict) in points.into_iter().zip(batch.verdicts) {
            let Some(verdict) = verdict else { continue };
            self.cases += 1;
            let count = match verdict.outcome {
                Outcome::Passed => &mut self.passed,
                outcome if outcome.is_failure() => self.failures_like(&verdict),
                _ => {
                    self.skipped += 1;
                    continue;
                }
            };
            *count += 1;
            if *count <= KEPT as u64 {
                self.kept.push((point, verdict));
            }
        }
    }

    /// The count of failures of the fault that `verdict` belongs to.
    fn failures_like(&mut self, verdict: &Verdict) -> &mut u64 {
        let is_it = |found: &Found| {
            let first = self.failure(found);
            (verdict.failure.as_ref()).is_some_and(|other| first.is_same_fault(other))
        };
        let index = self.faults.iter().position(is_it).unwrap_or_else(|| {
            self.faults.push(Found {
                example: self.kept.len(),
                first_case: self.cases,
                failures: 0,
            });
            self.faults.len() - 1
        });
        &mut self.faults[index].failures
    }
}
