//! Puts a tuple to the two tests of a cause: it fails whatever else the row holds, and each of its
//! values is needed.

use super::evidence::Evidence;
use super::space::Space;
use super::{Cause, Outcome, doubt, is_within, without};
use crate::sat::TooHard;
use crate::{Cell, Row, Tuple, holds};

/// Failures, in the suite or in rows made to differ, that a confirmed cause has at least.
const FAILURES: usize = 4;

/// Rows to spend on meeting every value of the other parameters.
const ROWS: usize = 8;

/// Rows to spend on a value whose change leads to neither a pass nor the fault.
const TRIES: usize = 3;

/// A tuple that a search has found, and that no passing row holds.
pub(super) struct Candidate {
    pub(super) fault: usize,
    pub(super) tuple: Tuple,
    stage: Stage,
    /// The rows that were run to vary the rest, with any repeats.
    varied: Vec<Row>,
    /// The values that were changed to see whether they are needed, once for each run.
    changed: Vec<Cell>,
    /// It has met the pairs of values that it is to meet.
    paired: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Varying,
    /// It remains to see that it is minimal.
    Varied {
        confirmed: bool,
    },
    Settled {
        confirmed: bool,
    },
}

#[derive(PartialEq, Eq)]
pub(super) enum Finding {
    Run(Vec<Row>),
    /// It has lost a value.
    Shrunk,
    /// Other causes explain all its failures.
    Needless,
    /// It has finished a stage.
    Settled,
}

impl Candidate {
    pub(super) fn new(fault: usize, tuple: Tuple) -> Self {
        Self {
            fault,
            tuple,
            stage: Stage::Varying,
            varied: Vec::new(),
            changed: Vec::new(),
            paired: false,
        }
    }

    /// The causes to avoid near `row`. One that it holds is known not to hide its fault.
    pub(super) fn absent_from<'a>(
        known: &'a [Self],
        row: &[usize],
    ) -> impl Iterator<Item = &'a Tuple> {
        let tuples = known.iter().map(|known| &known.tuple);
        tuples.filter(|tuple| !holds(row, tuple))
    }

    pub(super) fn cause(&self) -> Cause {
        Cause {
            fault: self.fault,
            tuple: self.tuple.clone(),
            confirmed: self.is_confirmed(),
        }
    }

    pub(super) fn is_confirmed(&self) -> bool {
        self.stage == Stage::Settled { confirmed: true }
    }

    pub(super) fn awaits_pairs(&self) -> bool {
        self.is_confirmed() && !self.paired
    }

    /// Rows in which it meets new pairs of values, and no other cause.
    pub(super) fn pair(
        &mut self,
        others: &[Self],
        evidence: &Evidence,
        space: &mut Space,
    ) -> Result<Vec<Row>, TooHard> {
        self.paired = true;
        space.avoid(others.iter().map(|other| &other.tuple));
        let witnesses = self.witnesses(&self.tuple, others, evidence);
        doubt::new_pairs(&self.tuple, &witnesses, space)
    }

    /// Whether it is `tuple` with at most one value more.
    pub(super) fn is_sibling_of(&self, tuple: &[Cell]) -> bool {
        self.tuple.len() <= tuple.len() + 1 && is_within(tuple, &self.tuple)
    }

    /// Whether passing rows show each of its values to be needed.
    pub(super) fn is_minimal(&self, evidence: &Evidence) -> bool {
        (self.tuple.iter()).all(|&cell| evidence.clears(&without(&self.tuple, cell)))
    }

    pub(super) fn reopen(&mut self) {
        self.changed.clear();
        self.stage = Stage::Varying;
    }

    /// Whether to review it now, given whether every failure has a cause.
    pub(super) fn is_due(&self, evidence: &Evidence, all_explained: bool) -> bool {
        let failed = |row: &Row| evidence.outcome(row) == Some(Outcome::Failed(self.fault));
        match self.stage {
            Stage::Varying => all_explained || self.varied.last().is_none_or(failed),
            Stage::Varied { .. } => all_explained || self.is_minimal(evidence),
            Stage::Settled { .. } => false,
        }
    }

    pub(super) fn review(
        &mut self,
        others: &[Self],
        evidence: &Evidence,
        space: &mut Space,
        all_explained: bool,
    ) -> Result<Finding, TooHard> {
        let witnesses = self.witnesses(&self.tuple, others, evidence);
        let Some(first) = witnesses.first() else {
            return Ok(Finding::Needless);
        };
        match self.stage {
            Stage::Varied { confirmed } => {
                space.avoid(Self::absent_from(others, first));
                let finding = self.shrink(first, others, evidence, space)?;
                if finding == Finding::Settled {
                    self.stage = Stage::Settled { confirmed };
                }
                Ok(finding)
            }
            _ => {
                // Another fault would stand in for the pass that could refute the tuple.
                space.avoid(others.iter().map(|other| &other.tuple));
                if space.draft(&self.tuple)?.is_none() {
                    space.avoid(Self::absent_from(others, first));
                }
                self.vary(&witnesses, evidence, space, all_explained)
            }
        }
    }

    /// The rows that hold `tuple` and have the fault for no other known cause.
    fn witnesses<'a>(&self, tuple: &[Cell], others: &[Self], all: &'a Evidence) -> Vec<&'a Row> {
        let rivals: Vec<_> = others.iter().filter(|o| o.fault == self.fault).collect();
        (all.failures())
            .filter(|&(fault, row)| fault == self.fault && holds(row, tuple))
            .map(|(_, row)| row)
            .filter(|row| !rivals.iter().any(|rival| holds(row, &rival.tuple)))
            .collect()
    }

    /// Asks for rows with the values that the tuple has not yet failed with.
    fn vary(
        &mut self,
        witnesses: &[&Row],
        evidence: &Evidence,
        space: &mut Space,
        all_explained: bool,
    ) -> Result<Finding, TooHard> {
        let mut met = Met::new(&space.model.sizes());
        witnesses.iter().for_each(|row| met.add(row));
        let in_suite = evidence.suite().filter(|&(row, outcome)| {
            outcome == Outcome::Failed(self.fault) && holds(row, &self.tuple)
        });
        let own = self.varied.iter().filter(|row| witnesses.contains(row));
        let failures = in_suite.count() + own.count();
        // Runs that something else decided are made up for, though not for ever.
        let wasted = self.varied.iter().filter(|row| !witnesses.contains(row));
        let allowed = (ROWS + wasted.count().min(ROWS)).saturating_sub(self.varied.len());
        // A wrong tuple mostly falls at the first row, so the rest wait for that one.
        let at_once = match self.varied.len() {
            0 => 1,
            _ if all_explained => allowed,
            _ => allowed.min(2),
        };
        let mut rows = Vec::new();
        while rows.len() < at_once {
            match met.freshest_row(&self.tuple, space)? {
                Some((row, is_new)) if is_new || failures + rows.len() < FAILURES => {
                    met.add(&row);
                    rows.push(row);
                }
                _ => break,
            }
        }
        if rows.is_empty() {
            let confirmed = failures >= FAILURES && met.all_varied(&self.tuple, space)?;
            self.stage = Stage::Varied { confirmed };
            return Ok(Finding::Settled);
        }
        self.varied.extend_from_slice(&rows);
        Ok(Finding::Run(rows))
    }

    /// Looks at the values that no passing row shows to be needed. The search takes one in where
    /// changing it leads to another fault, which may only have hidden this one.
    fn shrink(
        &mut self,
        witness: &Row,
        others: &[Self],
        evidence: &Evidence,
        space: &mut Space,
    ) -> Result<Finding, TooHard> {
        for cell in self.tuple.clone() {
            let rest = without(&self.tuple, cell);
            let is_rival = |o: &Self| o.fault != self.fault && o.is_sibling_of(&rest);
            if evidence.clears(&rest) || others.iter().any(is_rival) {
                continue;
            }
            let failures = self.witnesses(&rest, others, evidence);
            let tries = self.changed.iter().filter(|&&c| c == cell).count();
            if failures.iter().all(|row| holds(row, &[cell]))
                && let Some(mut draft) = space.draft(&rest)?
            {
                let mut values = space.shuffled(space.model.size(cell.parameter));
                values.retain(|&value| value != cell.value);
                if space.choose(&mut draft, cell.parameter, values)?.is_some() {
                    if tries == TRIES {
                        continue;
                    }
                    self.changed.push(cell);
                    let passing = tries.checked_sub(1).and_then(|n| evidence.passes().nth(n));
                    let row = space.finish(draft, passing.unwrap_or(witness))?;
                    return Ok(Finding::Run(vec![row]));
                }
            }
            *self = Self::new(self.fault, rest);
            return Ok(Finding::Shrunk);
        }
        Ok(Finding::Settled)
    }
}

/// How often a tuple has met each value of each parameter.
struct Met(Vec<Vec<usize>>);

impl Met {
    fn new(sizes: &[usize]) -> Self {
        Self(sizes.iter().map(|&size| vec![0; size]).collect())
    }

    fn add(&mut self, row: &[usize]) {
        Cell::of_row(row).for_each(|cell| self.0[cell.parameter][cell.value] += 1);
    }

    fn variety(&self, parameter: usize) -> usize {
        self.0[parameter].iter().filter(|&&count| count > 0).count()
    }

    /// A row with `tuple` and the values that it has met least, and whether any is new to it.
    fn freshest_row(
        &self,
        tuple: &[Cell],
        space: &mut Space,
    ) -> Result<Option<(Row, bool)>, TooHard> {
        let Some(mut draft) = space.draft(tuple)? else {
            return Ok(None);
        };
        let mut parameters = space.shuffled(self.0.len());
        parameters.sort_by_cached_key(|&parameter| self.variety(parameter));
        let mut is_new = false;
        for only_new in [true, false] {
            for &parameter in &parameters {
                if !draft.is_open(parameter) {
                    continue;
                }
                let counts = &self.0[parameter];
                let mut values = space.shuffled(counts.len());
                values.retain(|&value| (counts[value] == 0) == only_new);
                values.sort_by_key(|&value| counts[value]);
                is_new |= space.choose(&mut draft, parameter, values)?.is_some() && only_new;
            }
        }
        let row = space.finish(draft, &vec![0; parameters.len()])?;
        Ok(Some((row, is_new)))
    }

    /// Whether every parameter that can take two values beside `tuple` has done so.
    fn all_varied(&self, tuple: &[Cell], space: &mut Space) -> Result<bool, TooHard> {
        for (parameter, counts) in self.0.iter().enumerate() {
            let unmet = (0..counts.len()).filter(|&value| counts[value] == 0);
            if self.variety(parameter) < 2
                && let Some(mut draft) = space.draft(tuple)?
                && space.choose(&mut draft, parameter, unmet)?.is_some()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
