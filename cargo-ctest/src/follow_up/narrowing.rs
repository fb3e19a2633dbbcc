//! The follow-ups of a test with ranges or sequences, whose causes are regions and not tuples.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use ctest_core::localise::{self, Region};
use ctest_core::range::{Domain, Point, Scale};
use ctest_core::{Cell, Row};

use super::{Ending, Findings, Found, Schedule};
use crate::execute::{Failure, Outcome, Test, Verdict};
use crate::interrupt;

/// Times the usual runs that such a test gets: each end of an interval may take 128.
const MORE_RUNS: usize = 10;

/// Causes to look for in each fault. A region that is no block would have no end of them.
const CAUSES: usize = 3;

/// What a cause has besides its tuple.
pub struct Extent {
    pub region: Region,
    /// The failing rows that it accounts for.
    pub rows: HashSet<Row>,
    /// No failure was seen beside it, or outside the causes of its fault.
    pub is_whole: bool,
}

/// Whether the failures of `test` are narrowed here.
pub(super) fn applies(test: &Test) -> bool {
    let mut parameters = test.declared.design.model.parameters().iter();
    parameters.any(|parameter| parameter.domain != Domain::Listed)
}

struct Fault {
    failure: Failure,
    regions: Vec<Region>,
    /// The points that were narrowed, whatever came of it.
    tried: Vec<Point>,
    flaky: bool,
}

struct Narrower<'a> {
    schedule: &'a Schedule<'a>,
    /// Its description changes with each point.
    test: Test<'a>,
    limit: Duration,
    /// When its share of the schedule's time ends.
    until: Duration,
    scales: Vec<Scale>,
    /// The cases that failed, and then every follow-up.
    results: Vec<(Point, Verdict)>,
    cases: usize,
    ending: Ending,
    error: Option<anyhow::Error>,
}

impl Schedule<'_> {
    /// Finds the causes, and adds the numbers that it tried to the values of `test`.
    pub(super) fn narrow(
        &self,
        test: &mut Test,
        verdicts: &[Option<Verdict>],
        until: Duration,
    ) -> Result<Findings> {
        let design = &test.declared.design;
        let cases = test.declared.points().into_iter().zip(verdicts);
        let cases = cases.filter_map(|(point, verdict)| Some((point, verdict.clone()?)));
        let results: Vec<_> = cases
            .filter(|(p, v)| v.outcome.is_failure() && design.known_failure(&p.row).is_none())
            .collect();
        let mut narrower = Narrower {
            schedule: self,
            test: test.clone(),
            limit: self.limit(test, verdicts),
            until,
            scales: Scale::all(design.model.parameters()),
            cases: results.len(),
            results,
            ending: Ending::Finished,
            error: None,
        };
        narrower.test.declared.rows.clear();
        narrower.test.declared.drawn.clear();
        let mut faults = Vec::new();
        while narrower.ending == Ending::Finished && narrower.take_up_next(&mut faults) {}
        match narrower.error.take() {
            Some(error) => Err(error),
            None => Ok(narrower.findings(test, faults)),
        }
    }
}

impl Narrower<'_> {
    /// Narrows a failure of the fault that has had the fewest turns, if one is left.
    fn take_up_next(&mut self, faults: &mut Vec<Fault>) -> bool {
        for failure in self.results.iter().filter_map(|(_, v)| v.failure.as_ref()) {
            if !faults.iter().any(|f| f.failure.is_same_fault(failure)) {
                faults.push(Fault {
                    failure: failure.clone(),
                    regions: Vec::new(),
                    tried: Vec::new(),
                    flaky: false,
                });
            }
        }
        // So many sequences lead to one state that a second would tell nothing new.
        let has_calls = |fault: &Fault| fault.regions.iter().any(|r| !r.sequences.is_empty());
        let is_open = |f: &&mut Fault| !f.flaky && f.tried.len() < CAUSES && !has_calls(f);
        let open = faults.iter_mut().filter(is_open);
        let open = open.filter_map(|fault| Some((self.unexplained(fault)?, fault)));
        // Time-outs are slow, and so go last.
        let turn = |(_, f): &(_, &mut Fault)| (f.tried.len(), f.failure.is_time_out());
        let Some((point, fault)) = open.min_by_key(turn) else {
            return false;
        };
        fault.tried.push(point.clone());
        match self.run(&point, &fault.failure, true) {
            Some(localise::Outcome::Failed(0)) => {}
            other => {
                fault.flaky = other.is_some();
                return true;
            }
        }
        let design = &self.test.declared.design;
        let mut model = design.peers(&point.row);
        if let Some(rule) = design.invalid.broken_by(&point.row) {
            // At the limit on constraints, follow-ups may stray to valid rows.
            let _ = model.add_constraint(rule.when.clone());
        }
        let mut run = |point: &Point| self.run(point, &fault.failure, false);
        match localise::narrow(&model, point, &fault.regions, &mut run) {
            Ok(region) if fault.regions.contains(&region) => {}
            Ok(region) => fault.regions.push(region),
            Err(_) => self.ending = Ending::TooHard,
        }
        true
    }

    /// A failure of `fault` that no region accounts for. A follow-up counts only if none is known.
    fn unexplained(&self, fault: &Fault) -> Option<Point> {
        let count = if fault.tried.is_empty() {
            self.results.len()
        } else {
            self.cases
        };
        let mut points = self.failures(&fault.failure).take_while(|&at| at < count);
        let is_open = |point: &Point| {
            let explains = |region| self.accounts_for(region, point);
            !fault.tried.contains(point) && !fault.regions.iter().any(explains)
        };
        let at = points.find(|&at| is_open(&self.results[at].0))?;
        Some(self.results[at].0.clone())
    }

    /// The places in `results` of the failures like `failure`.
    fn failures(&self, failure: &Failure) -> impl Iterator<Item = usize> {
        let is_alike = move |other: &Failure| other.is_same_fault(failure);
        (0..self.results.len())
            .filter(move |&at| self.results[at].1.failure.as_ref().is_some_and(is_alike))
    }

    /// A region of negative points says nothing of those that break another rule, or none.
    fn accounts_for(&self, region: &Region, point: &Point) -> bool {
        let invalid = &self.test.declared.design.invalid;
        let rule = invalid.broken_by(&region.example.row);
        rule.is_none_or(|rule| rule.is_broken_by(&point.row))
            && region.accounts_for(point, &self.scales)
    }

    /// The outcome of a point, in which `fault` has the number 0, unless the budget is spent.
    fn run(&mut self, point: &Point, fault: &Failure, alone: bool) -> Option<localise::Outcome> {
        let runs = MORE_RUNS.saturating_mul(self.schedule.budget.runs());
        if self.results.len() - self.cases == runs {
            self.ending = Ending::OutOfRuns;
        } else if self.schedule.elapsed() > self.until {
            self.ending = Ending::OutOfTime;
        }
        if self.ending != Ending::Finished {
            return None;
        }
        let test = &mut self.test;
        test.description = test.declared.with_points(std::slice::from_ref(point));
        let (row, alone) = (&test.description.rows[0], alone || test.description.serial);
        let verdict = self.schedule.run_row(test, row, self.limit, alone);
        let verdict = verdict.map_err(|error| self.error = Some(error));
        let Some(verdict) = verdict.ok().flatten().filter(|_| !interrupt::happened()) else {
            self.ending = Ending::OutOfTime;
            return None;
        };
        let outcome = match &verdict.failure {
            Some(failure) => localise::Outcome::Failed(usize::from(!failure.is_same_fault(fault))),
            None if verdict.outcome == Outcome::Passed => localise::Outcome::Passed,
            None => localise::Outcome::Inconclusive,
        };
        self.results.push((point.clone(), verdict));
        Some(outcome)
    }

    /// All that was found, in rows of the description of `test`.
    fn findings(self, test: &mut Test, faults: Vec<Fault>) -> Findings {
        let rows = test.widen(self.results.iter().map(|(point, _)| point.clone()));
        let mut findings = Findings::default();
        for fault in faults {
            let failures: Vec<usize> = self.failures(&fault.failure).collect();
            let place = |point: &Point| failures.iter().find(|&&at| self.results[at].0 == *point);
            if let Some(&at) = fault.tried.last().filter(|_| fault.flaky).and_then(place) {
                findings
                    .flaky
                    .push((rows[at].clone(), fault.failure.clone()));
                continue;
            }
            let all_explained = failures.iter().all(|&at| {
                (fault.regions.iter()).any(|region| self.accounts_for(region, &self.results[at].0))
            });
            for region in fault.regions {
                let Some(&at) = place(&region.example) else {
                    continue;
                };
                let inside = failures.iter();
                let inside = inside.filter(|&&at| self.accounts_for(&region, &self.results[at].0));
                let (row, failure) = (&rows[at], self.results[at].1.failure.clone());
                findings.causes.push(Found {
                    tuple: tuple(&region, row),
                    rule: test.description.design.invalid.broken_by(row).cloned(),
                    confirmed: region.confirmed,
                    row: row.clone(),
                    failure: failure.unwrap_or_else(|| fault.failure.clone()),
                    extent: Some(Extent {
                        rows: inside.map(|&at| rows[at].clone()).collect(),
                        is_whole: region.enclosed && all_explained,
                        region,
                    }),
                });
            }
        }
        let verdicts = self.results.into_iter().map(|(_, verdict)| verdict);
        findings.runs = rows.into_iter().zip(verdicts).skip(self.cases).collect();
        findings.ending = self.ending;
        findings
    }
}

/// The cells of the region's example, `row`, that matter: of a sequence, up to its first empty one.
fn tuple(region: &Region, row: &[usize]) -> Vec<Cell> {
    let matters = |cell: &Cell| {
        let at = cell.parameter;
        let is_call = |places: &std::ops::Range<usize>| {
            places.contains(&at) && (at == places.start || row[at - 1] != 0)
        };
        region.tuple.contains(cell)
            || region
                .intervals
                .iter()
                .any(|(parameter, _)| *parameter == at)
            || region.sequences.iter().any(is_call)
    };
    Cell::of_row(row).filter(matters).collect()
}
