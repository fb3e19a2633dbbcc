//! Finds the causes of failures: minimal tuples that always fail. It runs nothing itself: outcomes
//! go in, and the rows to run next come out, for as long as the caller cares to ask.
//!
//! 1. A failing row that no known cause explains is run again, to see that it isn't flaky.
//! 2. `search` narrows it to a tuple that no passing row holds.
//! 3. `review` varies everything else. A row that passes sends the tuple back to the search.
//! 4. `doubt` runs a passing row again, and then gives each cause new pairs of the other values.
//! 5. `unmask` runs again what stood only in failing rows.
//!
//! Every row avoids the causes found so far, and one that fails in a new way is followed up too.
//!
//! ```
//! use ctest_core::generate::{Options, generate};
//! use ctest_core::localise::{Localiser, Outcome};
//! use ctest_core::{Model, Parameter};
//!
//! let flag = |name| Parameter::new(name, ["off", "on"]);
//! let model = Model::new(["a", "b", "c", "d"].map(flag).into())?;
//! let run = |row: &[usize]| match row {
//!     [1, _, 0, _] => Outcome::Failed(0),
//!     _ => Outcome::Passed,
//! };
//! let suite = generate(&model, &Options::new(2))?;
//! let results = suite.iter().map(|row| (row.clone(), run(row)));
//! let mut localiser = Localiser::new(model.clone(), 2.into(), results);
//! while let Some(step) = localiser.next_step()? {
//!     for row in step.rows {
//!         localiser.record(&row, run(&row));
//!     }
//! }
//! let cause = &localiser.causes()[0];
//! assert!(cause.confirmed);
//! assert_eq!(model.spell(cause.tuple.clone()), "a = on, c = off");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod doubt;
mod evidence;
mod narrow;
mod review;
mod search;
mod space;
mod unmask;

use std::collections::HashSet;

use crate::sat::TooHard;
use crate::{Cell, Model, Row, Strength, Tuple, holds};
use evidence::Evidence;
pub use narrow::{Region, narrow};
use review::{Candidate, Finding};
use search::{Progress, Search};
use space::Space;
use unmask::Unmasking;

/// Conclusions in a row that may be drawn without a new run. Outcomes that no set of causes
/// accounts for could otherwise have them undo each other for ever.
const IDLE_STEPS: usize = 2_000;

/// What became of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It ran to its end.
    Passed,
    /// It failed with the fault to which the caller gives this number. Lower numbers are followed
    /// up first.
    Failed(usize),
    /// It neither passed nor failed, as when a precondition is unmet.
    Inconclusive,
}

/// Rows to run, in any order or all at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// At least one, each valid in the model.
    pub rows: Vec<Row>,
    /// What they are for.
    pub purpose: Purpose,
}

/// Why some rows are to be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To see whether an outcome repeats. Nothing else should run meanwhile.
    Repeat,
    /// To narrow a failure down.
    Narrow,
    /// To see whether a tuple always fails.
    Confirm,
    /// To try what a failure may have hidden.
    Unmask,
}

/// A tuple that fails, and from which no value can be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The number of its fault.
    pub fault: usize,
    /// Empty if every row fails.
    pub tuple: Tuple,
    /// It kept failing while every other parameter was varied. If not, it is only suspected.
    pub confirmed: bool,
}

impl Cause {
    /// Whether `row` holds it.
    pub fn is_in(&self, row: &[usize]) -> bool {
        holds(row, &self.tuple)
    }
}

/// The state of the search for the causes of one model's failures.
pub struct Localiser {
    space: Space,
    evidence: Evidence,
    search: Option<Search>,
    /// The rows from which a search has started.
    searched: HashSet<Row>,
    candidates: Vec<Candidate>,
    unmasking: Unmasking,
    doubts: bool,
}

impl Localiser {
    /// Starts from the outcomes of a suite, less any row that `model` doesn't allow. The tuples of
    /// `strength` that only its failing rows hold will be tried again.
    pub fn new(
        model: Model,
        strength: Strength,
        suite: impl IntoIterator<Item = (Row, Outcome)>,
    ) -> Self {
        Self {
            evidence: Evidence::new(suite.into_iter().filter(|(row, _)| model.allows(row))),
            space: Space::new(model),
            search: None,
            searched: HashSet::new(),
            candidates: Vec::new(),
            unmasking: Unmasking::new(strength),
            doubts: true,
        }
    }

    /// Has it leave out the runs that doubt a confirmed cause, for when each takes long.
    pub fn sparing(mut self) -> Self {
        self.doubts = false;
        self
    }

    /// Takes in the outcome of a valid row, whether a step asked for it or not.
    pub fn record(&mut self, row: &[usize], outcome: Outcome) {
        self.evidence.record(row, outcome);
        if outcome == Outcome::Passed {
            self.candidates.retain(|known| !holds(row, &known.tuple));
        }
    }

    /// The rows to run and [record](Self::record) next, or `None` when all is explained. A caller
    /// whose budget is spent may stop at any row.
    pub fn next_step(&mut self) -> Result<Option<Step>, TooHard> {
        let step = |purpose, rows| Ok(Some(Step { rows, purpose }));
        for _ in 0..IDLE_STEPS {
            self.search
                .take_if(|search| self.evidence.is_flaky(search.fault));
            if let Some(search) = &mut self.search {
                match search.advance(&self.evidence, &mut self.space)? {
                    Progress::Run(row) => return step(Purpose::Narrow, vec![row]),
                    Progress::Narrowed => {}
                    Progress::Found(tuple) => self.adopt(tuple),
                }
                continue;
            }
            let unexplained = self.unexplained();
            let all_explained = unexplained.is_empty();
            // What other faults get in the way of is better left until their causes are known.
            let is_due = |candidate: &Candidate| {
                !self.evidence.is_flaky(candidate.fault)
                    && candidate.is_due(&self.evidence, all_explained)
            };
            if let Some(index) = self.candidates.iter().position(is_due) {
                let mut candidate = self.candidates.remove(index);
                let (others, evidence) = (&self.candidates, &self.evidence);
                let finding = candidate.review(others, evidence, &mut self.space, all_explained)?;
                if finding != Finding::Needless {
                    self.candidates.insert(index, candidate);
                }
                match finding {
                    Finding::Run(rows) => return step(Purpose::Confirm, rows),
                    Finding::Shrunk => self.reopen_around(index),
                    Finding::Settled if self.doubts && self.candidates[index].is_confirmed() => {
                        let tuple = &self.candidates[index].tuple;
                        if let Some(row) = doubt::weakest_pass(tuple, &self.evidence) {
                            return step(Purpose::Repeat, vec![row.clone()]);
                        }
                    }
                    Finding::Needless | Finding::Settled => {}
                }
            } else if let Some(&(fault, first)) = unexplained.first() {
                let alike = unexplained.iter().filter(|other| other.0 == fault);
                let alike = alike.map(|other| other.1);
                // A row comes up again when its tuple has passed. The guess was bad, or the search
                // strayed to another cause, and from the same row it would stray again.
                let is_retry = self.searched.contains(first);
                let latest = alike.clone().rfind(|row| !self.searched.contains(*row));
                let row = latest.filter(|_| is_retry).unwrap_or(first);
                if !self.evidence.was_repeated(row) {
                    return step(Purpose::Repeat, vec![row.clone()]);
                }
                let mut search = Search::new(fault, row, &self.candidates);
                if !is_retry {
                    search.keep_shared(alike, &self.evidence);
                }
                self.searched.insert(row.clone());
                self.search = Some(search);
            } else if let Some(rows) = self.new_pairs()? {
                return step(Purpose::Confirm, rows);
            } else {
                let causes: Vec<_> = self.candidates.iter().map(|c| c.tuple.clone()).collect();
                let rows = (self.unmasking).rows(&causes, &self.evidence, &mut self.space)?;
                let purpose = Purpose::Unmask;
                return Ok((!rows.is_empty()).then_some(Step { rows, purpose }));
            }
        }
        Ok(None)
    }

    /// The causes found so far. A flaky fault has none.
    pub fn causes(&self) -> Vec<Cause> {
        let found = self.candidates.iter().map(Candidate::cause);
        let guess = self.search.iter().map(|s| s.guess(&self.evidence));
        let causes = found.chain(guess);
        causes
            .filter(|cause| !self.evidence.is_flaky(cause.fault))
            .collect()
    }

    /// A row that failed with this fault in one run, and not in another.
    pub fn flaky_row(&self, fault: usize) -> Option<&Row> {
        self.evidence.flaky_row(fault)
    }

    /// The failing rows that hold no cause of their fault, in the order in which to take them up.
    fn unexplained(&self) -> Vec<(usize, &Row)> {
        let explains =
            |known: &Candidate, fault, row: &Row| known.fault == fault && holds(row, &known.tuple);
        let mut rows: Vec<_> = (self.evidence.failures())
            .filter(|&(fault, _)| !self.evidence.is_flaky(fault))
            .filter(|&(fault, row)| !self.candidates.iter().any(|c| explains(c, fault, row)))
            .collect();
        rows.sort_by_key(|&(fault, _)| fault);
        rows
    }

    /// The rows in which the next confirmed cause meets new pairs of values.
    fn new_pairs(&mut self) -> Result<Option<Vec<Row>>, TooHard> {
        let is_due = |c: &Candidate| c.awaits_pairs() && !self.evidence.is_flaky(c.fault);
        while let Some(index) = self.candidates.iter().position(is_due)
            && self.doubts
        {
            let mut candidate = self.candidates.remove(index);
            let rows = candidate.pair(&self.candidates, &self.evidence, &mut self.space);
            self.candidates.insert(index, candidate);
            if !matches!(rows.as_deref(), Ok([])) {
                return rows.map(Some);
            }
        }
        Ok(None)
    }

    /// Ends the search, and puts the tuple that it found up for review.
    fn adopt(&mut self, mut tuple: Tuple) {
        let Some(Search { fault, row, .. }) = self.search.take() else {
            return;
        };
        // The search saw only rows without the known causes. Where one value more makes the tuple
        // another fault's cause, what tells the two apart belongs to it.
        for other in self.candidates.iter().filter(|other| other.fault != fault) {
            let differs = |cell: &&Cell| row[cell.parameter] != cell.value;
            if other.is_sibling_of(&tuple)
                && let Some(&Cell { parameter, .. }) = other.tuple.iter().find(differs)
            {
                let value = row[parameter];
                tuple.push(Cell { parameter, value });
                tuple.sort_unstable();
            }
        }
        self.candidates
            .retain(|other| other.fault == fault || !is_within(&other.tuple, &tuple));
        self.candidates.push(Candidate::new(fault, tuple));
        self.reopen_around(self.candidates.len() - 1);
    }

    /// A new cause may be the real reason for failures that were taken to confirm another, or that
    /// made one of its values seem needed.
    fn reopen_around(&mut self, new: usize) {
        let tuple = self.candidates[new].tuple.clone();
        let failures = self.evidence.failures().map(|(_, row)| row);
        let shared: Vec<_> = failures.filter(|row| holds(row, &tuple)).collect();
        for other in &mut self.candidates {
            if shared.iter().any(|row| holds(row, &other.tuple))
                || !other.is_minimal(&self.evidence)
            {
                other.reopen();
            }
        }
    }
}

fn without(tuple: &[Cell], cell: Cell) -> Tuple {
    tuple.iter().copied().filter(|&c| c != cell).collect()
}

fn is_within(part: &[Cell], whole: &[Cell]) -> bool {
    part.iter().all(|cell| whole.contains(cell))
}
