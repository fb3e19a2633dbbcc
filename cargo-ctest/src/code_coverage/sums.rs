//! A function's counts in the form that adds up over runs.
//!
//! A file's figures don't add up, since a generic function earns those of its best instantiation.
//! Nor do counts that were cut off at zero. These are linear in the counters, so the sums of
//! several runs are exactly those of one run of all their cases.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use indexmap::map::Entry;
use serde::{Deserialize, Serialize};

use super::counts::{Branch, Function, Region};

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

    /// The functions of several runs, with the sums of each added up.
    pub fn union(functions: impl IntoIterator<Item = Self>) -> Result<Vec<Self>> {
        let mut union = IndexMap::<_, Self>::new();
        for function in functions {
            match union.entry((function.name.clone(), function.hash.clone())) {
                Entry::Occupied(mut known) => known.get_mut().add(&function)?,
                Entry::Vacant(place) => _ = place.insert(function),
            }
        }
        Ok(union.into_values().collect())
    }

    fn add(&mut self, other: &Self) -> Result<()> {
        let spans = |of: &Self| -> Vec<_> {
            let regions = of.regions.iter().map(|region| region.span);
            (regions.chain(of.branches.iter().map(|branch| branch.span))).collect()
        };
        ensure!(
            spans(self) == spans(other),
            "`{:#}` has other regions",
            rustc_demangle::demangle(&self.name)
        );
        for (region, other) in self.regions.iter_mut().zip(&other.regions) {
            region.count = region.count.wrapping_add(other.count);
        }
        for (branch, other) in self.branches.iter_mut().zip(&other.branches) {
            for (sum, other) in branch.counts.iter_mut().zip(other.counts) {
                *sum = sum.map(|sum| sum.wrapping_add(other.unwrap_or(0)));
            }
        }
        Ok(())
    }
}
