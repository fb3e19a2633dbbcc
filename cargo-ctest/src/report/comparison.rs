//! The results of `compare`, as data and as text.

use std::fmt;

use ctest_core::generate::Strategy;
use ctest_core::statistics::{self, Tukey};
use indexmap::IndexMap;
use serde::Serialize;

use super::FORMAT;
use crate::execute::Test;
use crate::terminal::{BOLD, PLAIN, Table};

/// The significance level of Tukey's test.
const LEVEL: f64 = 0.05;

#[derive(Serialize)]
pub struct Comparison {
    format: u32,
    seed: u64,
    repeats: u64,
    pub tests: Vec<TestComparison>,
}

#[derive(Serialize)]
pub struct TestComparison {
    name: String,
    package: String,
    location: String,
    strength: usize,
    strategies: Vec<Entrant>,
    #[serde(skip)]
    has_negative_rows: bool,
}

#[derive(Serialize)]
struct Entrant {
    strategy: &'static str,
    /// By [`Measure::key`]. One that some run lacks is left out.
    measures: IndexMap<&'static str, Summary>,
    /// The mean share of a suite's cases that a suite of each strategy, from another seed, has too.
    overlap: IndexMap<&'static str, f64>,
    runs: Vec<Trial>,
}

#[derive(Serialize)]
struct Summary {
    mean: f64,
    deviation: f64,
    /// Strategies that share no letter differ, by Tukey's HSD. The best has `a`.
    group: String,
    /// The chance that a run does better than one of the first strategy, a tie counting half.
    a12: f64,
}

/// One suite, and what running it showed.
#[derive(Serialize)]
pub struct Trial {
    pub seed: u64,
    pub cases: u64,
    /// The location of each.
    pub faults: Vec<String>,
    /// How many cases had run when one first failed.
    pub first_failure: Option<u64>,
    pub tway: Option<f64>,
    pub next_tway: Option<f64>,
    pub branches: Option<f64>,
    pub generation_seconds: f64,
    /// A hash of each case, since all suites are kept.
    #[serde(skip)]
    pub digests: Vec<u64>,
}

struct Measure {
    key: &'static str,
    words: &'static str,
    of: fn(&Trial) -> Option<f64>,
    /// 1 where more is better, and -1 where less is.
    sign: f64,
    /// What it is multiplied by to be shown.
    scale: f64,
}

#[rustfmt::skip]
const MEASURES: [Measure; 6] = [
    Measure { key: "faults", words: "faults found", of: |t| Some(t.faults.len() as f64), sign: 1.0, scale: 1.0 },
    Measure { key: "f_measure", words: "cases to first failure", of: f_measure, sign: -1.0, scale: 1.0 },
    Measure { key: "tway", words: "t-way coverage, %", of: |t| t.tway, sign: 1.0, scale: 100.0 },
    Measure { key: "next_tway", words: "(t+1)-way coverage, %", of: |t| t.next_tway, sign: 1.0, scale: 100.0 },
    Measure { key: "branches", words: "branch coverage, %", of: |t| t.branches, sign: 1.0, scale: 100.0 },
    Measure { key: "generation_seconds", words: "generation, ms", of: |t| Some(t.generation_seconds), sign: -1.0, scale: 1e3 },
];

/// A suite without a failure would have needed one more case at least.
fn f_measure(trial: &Trial) -> Option<f64> {
    Some(trial.first_failure.unwrap_or(trial.cases + 1) as f64)
}

impl Comparison {
    pub fn new(seed: u64, repeats: u64, tests: Vec<TestComparison>) -> Self {
        Self {
            format: FORMAT,
            seed,
            repeats,
            tests,
        }
    }
}

impl TestComparison {
    /// Each strategy has the same number of trials, which is at least 2.
    pub fn new(test: &Test, trials: Vec<(Strategy, Vec<Trial>)>) -> Self {
        let overlaps = |own: &[Trial]| {
            let with = |(strategy, others): &(Strategy, Vec<Trial>)| {
                // Strategies share a source of numbers, so suites of one seed are too alike.
                let pairs = own.iter().zip(others.iter().cycle().skip(1));
                let shares = pairs.filter_map(|(a, b)| statistics::overlap(&a.digests, &b.digests));
                Some((
                    strategy.name(),
                    statistics::mean(&shares.collect::<Vec<_>>())?,
                ))
            };
            trials.iter().filter_map(with).collect()
        };
        let overlaps: Vec<_> = trials.iter().map(|(_, own)| overlaps(own)).collect();
        let entrant = |((strategy, runs), overlap): ((Strategy, _), _)| Entrant {
            strategy: strategy.name(),
            measures: IndexMap::new(),
            overlap,
            runs,
        };
        let mut strategies: Vec<_> = trials.into_iter().zip(overlaps).map(entrant).collect();
        let any_failed = (strategies.iter().flat_map(|s| &s.runs)).any(|t| !t.faults.is_empty());
        for measure in MEASURES
            .iter()
            .filter(|m| any_failed || m.key != "f_measure")
        {
            measure.summarise(&mut strategies);
        }
        let design = &test.declared.design;
        Self {
            name: test.name.clone(),
            package: test.binary.package.clone(),
            location: test.place.clone(),
            strength: (design.options.strength.t).min(design.model.parameters().len()),
            strategies,
            has_negative_rows: !design.invalid.rules.is_empty(),
        }
    }
}

impl Measure {
    /// Adds its summary to each entrant, if every run has it.
    fn summarise(&self, entrants: &mut [Entrant]) -> Option<()> {
        let merit = |trial: &Trial| Some((self.of)(trial)? * self.sign);
        let sample = |entrant: &Entrant| entrant.runs.iter().map(merit).collect();
        let samples: Vec<Vec<f64>> = entrants.iter().map(sample).collect::<Option<_>>()?;
        let groups = Tukey::new(&samples).groups(LEVEL);
        for ((entrant, sample), group) in entrants.iter_mut().zip(&samples).zip(groups) {
            let summary = Summary {
                mean: statistics::mean(sample)? * self.sign,
                deviation: statistics::standard_deviation(sample)?,
                group,
                a12: statistics::a12(sample, &samples[0])?,
            };
            entrant.measures.insert(self.key, summary);
        }
        Some(())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for test in &self.tests {
            let (name, place, t) = (&test.name, &test.location, test.strength);
            let note = test
                .has_negative_rows
                .then_some(", without its negative rows");
            let note = note.unwrap_or_default();
            writeln!(f, "\n{BOLD}{name}{BOLD:#} ({place}) at t = {t}{note}")?;
            write!(f, "{}", test.table().render("  ", usize::MAX))?;
        }
        writeln!(
            f,
            "\nMeans of {} suites each, from --seed {}. Strategies that share no letter differ \
             (Tukey's HSD at {LEVEL}); `a` is best.\nIn brackets, the chance of doing better than \
             the first strategy (A12).",
            self.repeats, self.seed
        )
    }
}

impl TestComparison {
    /// For each measure in the table: its name, and its value in each run of each strategy.
    pub fn samples(&self) -> Vec<(&'static str, Vec<Vec<f64>>)> {
        let of_measure = |measure: &Measure| {
            let of_entrant = |entrant: &Entrant| {
                entrant.measures.get(measure.key)?;
                let values = entrant.runs.iter().filter_map(measure.of);
                Some(values.map(|value| value * measure.scale).collect())
            };
            let samples: Option<_> = self.strategies.iter().map(of_entrant).collect();
            Some((measure.words, samples?))
        };
        MEASURES.iter().filter_map(of_measure).collect()
    }

    pub fn table(&self) -> Table {
        let names = self.strategies.iter().map(|entrant| entrant.strategy);
        let mut table = Table::new([""].into_iter().chain(names.clone()));
        let mut row = |words: &str, cell: &dyn Fn(usize, &Entrant) -> Option<String>| {
            let cells = self
                .strategies
                .iter()
                .enumerate()
                .map(|(at, e)| cell(at, e));
            if let Some(cells) = cells.collect::<Option<Vec<_>>>() {
                table.row(
                    [words.to_owned()]
                        .into_iter()
                        .chain(cells)
                        .map(|text| (PLAIN, text)),
                );
            }
        };
        row("cases", &|_, e| {
            Some(e.runs.iter().map(|t| t.cases).max()?.to_string())
        });
        row("suites that failed", &|_, e| {
            let failed = e
                .runs
                .iter()
                .filter(|trial| !trial.faults.is_empty())
                .count();
            Some(format!("{failed} of {}", e.runs.len()))
        });
        for measure in &MEASURES {
            row(measure.words, &|at, entrant| {
                let Summary {
                    mean, group, a12, ..
                } = entrant.measures.get(measure.key)?;
                // Rounded down, so that 100 means all.
                let mean = (mean * measure.scale * 100.0 + 1e-9).floor() / 100.0;
                let effect = (at > 0).then(|| format!(" ({a12:.2})"));
                Some(format!("{mean:.2} {group}{}", effect.unwrap_or_default()))
            });
        }
        for name in names {
            row(&format!("cases shared with {name}, %"), &|_, entrant| {
                Some(format!("{:.1}", entrant.overlap.get(name)? * 100.0))
            });
        }
        table
    }
}
