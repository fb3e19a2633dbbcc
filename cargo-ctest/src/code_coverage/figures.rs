//! Turns the counts of a file's functions into its figures.
//!
//! As in llvm-cov's summary, the functions that start at one place are instantiations of one
//! definition, which earns the figures of the best of them. Two things are put right: llvm-cov
//! takes the unit-test build and the ordinary build of a function for two instantiations, and it
//! gives no branches to a function for which no code was generated.

use std::collections::{BTreeMap, HashMap};
use std::iter::Sum;

use rustc_demangle::demangle;
use serde::{Deserialize, Serialize};

use super::counts::{Branch, Function, Region, line_counts, sum_branches, sum_regions};
use super::sums::FunctionSums;

/// How many of some items ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub covered: u64,
    pub total: u64,
}

impl Tally {
    fn of(counts: impl Iterator<Item = u64>) -> Self {
        counts.fold(Self::default(), |tally, count| Self {
            covered: tally.covered + u64::from(count > 0),
            total: tally.total + 1,
        })
    }
}

/// The coverage of a function, a file or everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    /// The outcomes of conditions: two for each, unless the compiler ruled one out.
    pub branches: Tally,
    pub regions: Tally,
    pub lines: Tally,
}

impl Figures {
    fn of(function: &Function) -> Self {
        let outcomes = function.branches.iter().flat_map(|branch| branch.counts);
        Self {
            branches: Tally::of(outcomes.flatten()),
            regions: Tally::of(function.regions.iter().map(|region| region.count)),
            lines: Tally::of(line_counts(&function.regions).into_values()),
        }
    }

    fn combine(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        let tally = |a: Tally, b: Tally| Tally {
            covered: operation(a.covered, b.covered),
            total: operation(a.total, b.total),
        };
        Self {
            branches: tally(self.branches, other.branches),
            regions: tally(self.regions, other.regions),
            lines: tally(self.lines, other.lines),
        }
    }
}

impl Sum for Figures {
    fn sum<I: Iterator<Item = Self>>(figures: I) -> Self {
        figures.fold(Self::default(), |a, b| a.combine(b, |a, b| a + b))
    }
}

/// The coverage of one source file. Counts are summed over instantiations and builds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileCoverage {
    pub figures: Figures,
    pub regions: Vec<Region>,
    pub branches: Vec<Branch>,
    /// The count of each line that holds code.
    pub lines: BTreeMap<u32, u64>,
}

impl FileCoverage {
    /// The coverage of a file whose functions have these sums.
    pub fn of_sums(functions: &[FunctionSums]) -> Self {
        Self::of(functions.iter().map(|it| it.counts(&it.name)).collect())
    }

    /// Merges the functions of one file.
    pub fn of(functions: Vec<Function>) -> Self {
        let mut definitions: HashMap<_, Vec<Function>> = HashMap::new();
        for function in functions {
            let start = function.regions.first().map(|region| region.span.start);
            definitions.entry(start).or_default().push(function);
        }
        let definitions: Vec<Vec<Function>> = (definitions.into_values())
            .map(|copies| merge_builds(restore_branches(copies)))
            .collect();

        let best = |copies: &Vec<Function>| {
            let figures = copies.iter().map(Figures::of);
            figures.fold(Figures::default(), |a, b| a.combine(b, u64::max))
        };
        let all = || definitions.iter().flatten();
        let regions = sum_regions(all().flat_map(|function| &function.regions));
        Self {
            figures: definitions.iter().map(best).sum(),
            branches: sum_branches(all().flat_map(|function| &function.branches)),
            lines: line_counts(&regions),
            regions,
        }
    }
}

/// In a function with no machine code, every outcome looks as if the compiler had ruled it out.
/// Left so, code that no test uses would raise the share of branches covered.
fn restore_branches(mut copies: Vec<Function>) -> Vec<Function> {
    if !copies.iter().any(|copy| copy.is_compiled) {
        for branch in copies.iter_mut().flat_map(|copy| &mut copy.branches) {
            branch.counts = [Some(0); 2];
        }
    }
    copies
}

/// Sums the copies of an instantiation that ran in more than one build of its crate.
fn merge_builds(copies: Vec<Function>) -> Vec<Function> {
    let (ran, mut merged): (Vec<_>, Vec<_>) = copies.into_iter().partition(Function::ran);
    // The alternate form of a name leaves out the hashes that tell a crate's builds apart.
    let mut instantiations: HashMap<String, Vec<Function>> = HashMap::new();
    for copy in ran {
        let name = format!("{:#}", demangle(copy.name));
        instantiations.entry(name).or_default().push(copy);
    }
    for copies in instantiations.into_values() {
        let build = |copy: &Function| demangle(copy.name).to_string();
        let (first, others) = (&copies[0], &copies[1..]);
        let is_another_build =
            |copy: &Function| copy.name == first.name || build(copy) != build(first);
        if others.iter().any(is_another_build) {
            merged.push(Function {
                regions: sum_regions(copies.iter().flat_map(|copy| &copy.regions)),
                branches: sum_branches(copies.iter().flat_map(|copy| &copy.branches)),
                ..*first
            });
        } else {
            merged.extend(copies);
        }
    }
    merged
}
