//! A function's counts in the form that adds up over runs.
//!
//! A file's figures don't add up, since a generic function earns those of its best instantiation.
//! Nor do counts that were cut off at zero. These are linear in the counters, so the sums of
//! several runs are exactly those of one run of all their cases.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::counts::{Branch, Function, Region, Span};

/// The sums of one source file.
#[derive(Debug)]
pub struct FileSums {
    pub package: Option<String>,
    /// The fingerprint of its text.
    pub source: String,
    pub functions: Vec<FunctionSums>,
}

/// One function, or one instantiation of a generic function, in one build of its crate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionSums {
    /// The mangled name.
    pub name: String,
    /// The compiler's hash of its body, which tells functions of one name apart.
    pub hash: String,
    /// False if no machine code exists for it.
    pub compiled: bool,
    pub regions: Vec<Region<i64>>,
    pub branches: Vec<Branch<i64>>,
}

impl FunctionSums {
    /// Its counts, under a name that outlives the sums.
    pub(super) fn counts<'a>(&self, name: &'a str) -> Function<'a> {
        // A panic or an exit leaves a function half way, which can make a difference negative.
        let count = |sum| u64::try_from(sum).unwrap_or(0);
        let region = |region: &Region<i64>| Region {
            span: region.span,
            count: count(region.count),
        };
        let branch = |branch: &Branch<i64>| Branch {
            span: branch.span,
            counts: branch.counts.map(|sum| sum.map(count)),
        };
        Function {
            name,
            is_compiled: self.compiled,
            regions: self.regions.iter().map(region).collect(),
            branches: self.branches.iter().map(branch).collect(),
        }
    }

    pub fn ran(&self) -> bool {
        let outcomes = self.branches.iter().flat_map(|it| it.counts).flatten();
        (self.regions.iter().map(|it| it.count).chain(outcomes)).any(|sum| sum != 0)
    }

    fn spans(&self) -> impl Iterator<Item = Span> {
        let regions = self.regions.iter().map(|region| region.span);
        regions.chain(self.branches.iter().map(|branch| branch.span))
    }
}

/// The functions of one file in several runs, by name and hash.
#[derive(Default)]
pub struct Totals(HashMap<(String, String), FunctionSums>);

impl Totals {
    /// Adds a function's sums `times` times. With 0, it only becomes part of the code.
    pub fn add(&mut self, function: &FunctionSums, times: i64) -> Result<()> {
        let known = self.0.entry((function.name.clone(), function.hash.clone()));
        let known = known.or_insert_with(|| {
            let mut idle = function.clone();
            idle.regions.iter_mut().for_each(|it| it.count = 0);
            (idle.branches.iter_mut()).for_each(|it| it.counts = [None; 2]);
            idle
        });
        ensure!(
            known.regions.len() == function.regions.len() && known.spans().eq(function.spans()),
            "`{:#}` has other regions",
            rustc_demangle::demangle(&function.name)
        );
        let add = |total: &mut i64, sum: i64| *total = total.wrapping_add(sum.wrapping_mul(times));
        known.compiled |= function.compiled;
        for (region, other) in known.regions.iter_mut().zip(&function.regions) {
            add(&mut region.count, other.count);
        }
        for (branch, other) in known.branches.iter_mut().zip(&function.branches) {
            for (total, sum) in branch.counts.iter_mut().zip(other.counts) {
                sum.inspect(|&sum| add(total.get_or_insert(0), sum));
            }
        }
        Ok(())
    }
}

impl From<Totals> for Vec<FunctionSums> {
    fn from(totals: Totals) -> Self {
        totals.0.into_values().collect()
    }
}
