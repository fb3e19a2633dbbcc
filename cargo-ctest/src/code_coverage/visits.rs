//! Notes which places each case reached, as the cases end.
//!
//! A case of a large crate reaches tens of thousands of places, so the work for one is a look-up
//! for each function that ran, and a bit for each place in it.

use std::collections::{BTreeSet, HashMap};

use super::code_map::CodeMap;
use super::counts::Span;
use super::formats::FunctionKey;
use super::formats::raw_profile::Counters;
use super::reach::{self, Place, Reach, Visitors};

/// Finds the places of the functions that a case ran, with no look at the others.
pub(super) struct Index {
    by_key: HashMap<FunctionKey, Vec<usize>>,
    /// The places of each of the map's functions, in the order of its terms.
    places: Vec<Vec<Place>>,
    /// The index of the first function of each file.
    starts: Vec<usize>,
}

/// What one case reached.
#[derive(Default)]
pub(super) struct Visit {
    functions: Vec<usize>,
    /// For each place of each of those in turn.
    is_reached: Vec<bool>,
}

/// What the cases of one test reached: for a function and a block of 64 cases, a word for each
/// place, with a bit for each case.
#[derive(Default)]
pub(super) struct Visits(HashMap<(usize, usize), Vec<u64>>);

impl Index {
    pub(super) fn new(map: &CodeMap) -> Self {
        fn ranks(spans: impl Iterator<Item = Span>) -> HashMap<Span, usize> {
            BTreeSet::from_iter(spans).into_iter().zip(0..).collect()
        }
        let (mut by_key, mut places) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        let mut starts = Vec::new();
        for (file, measured) in map.files.values().enumerate() {
            starts.push(places.len());
            let all = || measured.mappings.iter();
            let regions = ranks(all().flat_map(|it| &it.regions).map(|it| it.0));
            let conditions = ranks(all().flat_map(|it| &it.branches).map(|it| it.0));
            for mapping in all() {
                let regions = (mapping.regions.iter().map(|it| regions[&it.0]))
                    .map(|index| Place::Region { file, index });
                let branches = (mapping.branches.iter().map(|it| 2 * conditions[&it.0]))
                    .flat_map(|first| [first, first + 1])
                    .map(|index| Place::Branch { file, index });
                by_key.entry(mapping.key).or_default().push(places.len());
                places.push(regions.chain(branches).collect());
            }
        }
        Self {
            by_key,
            places,
            starts,
        }
    }

    pub(super) fn visit(&self, map: &CodeMap, counters: &Counters) -> Visit {
        let mut ran = Vec::new();
        for (key, counts) in counters.functions() {
            ran.extend((self.by_key.get(key).into_iter().flatten()).map(|&it| (it, counts)));
        }
        // In the order in which they lie in memory.
        ran.sort_unstable_by_key(|&(function, _)| function);
        let (files, mut visit) = (Vec::from_iter(map.files.values()), Visit::default());
        for (function, counts) in ran {
            let file = self.starts.partition_point(|&start| start <= function) - 1;
            let mapping = &files[file].mappings[function - self.starts[file]];
            let count = mapping.counter(counts);
            visit.functions.push(function);
            (visit.is_reached).extend(mapping.terms().map(|term| count(term) > 0));
        }
        visit
    }
}

impl Visits {
    pub(super) fn add(&mut self, index: &Index, case: usize, visit: &Visit) {
        let mut is_reached = visit.is_reached.iter();
        for &function in &visit.functions {
            let words = self.0.entry((function, case / 64));
            let words = words.or_insert_with(|| vec![0; index.places[function].len()]);
            for (word, &is_reached) in words.iter_mut().zip(&mut is_reached) {
                *word |= u64::from(is_reached) << (case % 64);
            }
        }
    }

    /// `paths` holds each file's.
    pub(super) fn into_reach(self, index: &Index, paths: &[&String]) -> Vec<Reach> {
        let mut visitors = Visitors::new();
        for ((function, block), words) in self.0 {
            for (&place, word) in index.places[function].iter().zip(words) {
                if word != 0 {
                    visitors.entry(place).or_default().add(block, word);
                }
            }
        }
        reach::group(visitors, paths)
    }
}
