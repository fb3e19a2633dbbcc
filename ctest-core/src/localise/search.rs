//! Narrows a failing row to a tuple that no passing row holds.
//!
//! A row without the fault lacks some value of the cause, so that value is among its differences
//! from the failing row. Changing half of the smallest such set halves it, whichever way the run
//! goes, until one value is left: that value is needed. This is the isolation of delta debugging
//! (Zeller and Hildebrandt, 2002), once for each value, with every earlier run as a start.

use super::evidence::Evidence;
use super::review::Candidate;
use super::space::Space;
use super::{Cause, Outcome};
use crate::sat::TooHard;
use crate::{Cell, Row, Tuple, holds};

/// Failing rows to compare for a first guess.
const COMPARED: usize = 64;

pub(super) enum Progress {
    Run(Row),
    Narrowed,
    Found(Tuple),
}

pub(super) struct Search {
    pub(super) fault: usize,
    /// The latest row to fail. If it does so for another cause than the first, that one is found.
    pub(super) row: Row,
    /// The cells of it among which a cause is thought to be.
    suspects: Tuple,
    /// Suspects that constraints don't let change alone, and that stand for those tied to them.
    tied: Tuple,
    avoided: Vec<Tuple>,
    probe: Option<Row>,
}

/// The suspects that a row without the fault lacks.
struct Difference<'a> {
    cells: Tuple,
    row: &'a Row,
}

impl Search {
    pub(super) fn new(fault: usize, row: &Row, known: &[Candidate]) -> Self {
        Self {
            fault,
            row: row.clone(),
            suspects: Cell::of_row(row).collect(),
            tied: Vec::new(),
            avoided: Candidate::absent_from(known, row).cloned().collect(),
            probe: None,
        }
    }

    /// Guesses that other rows with the fault have the same cause, as far as the evidence allows.
    pub(super) fn keep_shared<'a>(
        &mut self,
        alike: impl Iterator<Item = &'a Row>,
        evidence: &Evidence,
    ) {
        let contrasts: Vec<_> = self.contrasts(evidence).collect();
        for other in alike.take(COMPARED) {
            let shared = held(&self.suspects, other, true);
            if !contrasts.iter().any(|row| holds(row, &shared)) {
                self.suspects = shared;
            }
        }
    }

    pub(super) fn advance(
        &mut self,
        evidence: &Evidence,
        space: &mut Space,
    ) -> Result<Progress, TooHard> {
        if let Some(probe) = self.probe.take()
            && evidence.outcome(&probe) == Some(Outcome::Failed(self.fault))
        {
            self.suspects = held(&self.suspects, &probe, true);
            self.row = probe;
        }
        let mut differences = self.differences(evidence);
        if differences.iter().any(|other| other.cells.is_empty()) {
            // The failures that narrowed the suspects had more than one cause.
            self.suspects = Cell::of_row(&self.row).collect();
            self.tied.clear();
            differences = self.differences(evidence);
        }
        let needed = self.needed(&differences);
        differences.retain(|other| holds(other.row, &needed));
        let Some(nearest) = differences.iter().min_by_key(|other| other.cells.len()) else {
            return Ok(Progress::Found(needed));
        };
        space.avoid(&self.avoided);
        let halves = nearest.cells.chunks(nearest.cells.len().div_ceil(2));
        for part in halves.chain(nearest.cells.chunks(1)) {
            let Some(probe) = self.without(part, nearest, &needed, space)? else {
                continue;
            };
            let is_foregone = |other: &Difference| held(&other.cells, &probe, true).is_empty();
            if !differences.iter().any(is_foregone) {
                self.probe = Some(probe.clone());
                return Ok(match evidence.outcome(&probe) {
                    None => Progress::Run(probe),
                    Some(_) => Progress::Narrowed,
                });
            }
        }
        self.tied.extend(commonest(&nearest.cells, &differences));
        Ok(Progress::Narrowed)
    }

    /// A small tuple that fits all runs so far, for when there are to be no more.
    pub(super) fn guess(&self, evidence: &Evidence) -> Cause {
        let mut differences = self.differences(evidence);
        let mut tuple = self.needed(&differences);
        let whole_row: Tuple = Cell::of_row(&self.row).collect();
        for other in differences.iter_mut().filter(|d| d.cells.is_empty()) {
            other.cells = held(&whole_row, other.row, false);
        }
        loop {
            differences.retain(|other| holds(other.row, &tuple));
            let nearest = differences.iter().min_by_key(|other| other.cells.len());
            match nearest.and_then(|nearest| commonest(&nearest.cells, &differences)) {
                Some(cell) => tuple.push(cell),
                None => break,
            }
        }
        tuple.sort_unstable();
        Cause {
            fault: self.fault,
            tuple,
            confirmed: false,
        }
    }

    /// The rows that lack the fault, unless a known cause could have hidden it.
    fn contrasts<'a>(&self, evidence: &'a Evidence) -> impl Iterator<Item = &'a Row> {
        let contrasts = evidence.all().filter(|&(row, outcome)| match outcome {
            Outcome::Passed => true,
            Outcome::Failed(fault) if fault == self.fault => false,
            _ => !self.avoided.iter().any(|cause| holds(row, cause)),
        });
        contrasts.map(|(row, _)| row)
    }

    fn differences<'a>(&self, evidence: &'a Evidence) -> Vec<Difference<'a>> {
        let difference = |row| Difference {
            row,
            cells: held(&self.suspects, row, false),
        };
        self.contrasts(evidence).map(difference).collect()
    }

    fn needed(&self, differences: &[Difference]) -> Tuple {
        let mut needed = self.tied.clone();
        for other in differences.iter().filter(|other| other.cells.len() == 1) {
            needed.push(other.cells[0]);
        }
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// The failing row with the values of `nearest` in place of `part`, and as little else changed
    /// as constraints allow. Those values have been seen not to fail.
    fn without(
        &self,
        part: &[Cell],
        nearest: &Difference,
        needed: &[Cell],
        space: &mut Space,
    ) -> Result<Option<Row>, TooHard> {
        let Some(mut draft) = space.draft(needed)? else {
            return Ok(None);
        };
        for cell in part {
            space.choose(&mut draft, cell.parameter, [nearest.row[cell.parameter]])?;
        }
        for &cell in nearest.cells.iter().chain(&self.suspects) {
            space.extend(&mut draft, &[cell])?;
        }
        let probe = space.finish(draft, &self.row)?;
        Ok((!holds(&probe, part)).then_some(probe))
    }
}

/// The cells that `row` holds, or those that it doesn't.
fn held(cells: &[Cell], row: &[usize], wanted: bool) -> Tuple {
    let is_wanted = |cell: &&Cell| (row[cell.parameter] == cell.value) == wanted;
    cells.iter().filter(is_wanted).copied().collect()
}

/// The one of `cells` that the most rows without the fault lack.
fn commonest(cells: &[Cell], differences: &[Difference]) -> Option<Cell> {
    let lacking = |cell: &Cell| {
        differences
            .iter()
            .filter(|d| !holds(d.row, &[*cell]))
            .count()
    };
    cells.iter().copied().max_by_key(lacking)
}
