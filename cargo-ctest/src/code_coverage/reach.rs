//! Which cases ran each region, and took each branch.
//!
//! Most places in the code are reached by the same cases as many others, so a test keeps each set
//! of cases once, with all its places.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::code_map::CodeMap;
use super::counts::Span;
use super::formats::FunctionKey;
use super::formats::raw_profile::Counters;

/// Some cases of one test, by their indexes. Written as hexadecimal digits: case `i` is bit
/// `i % 4` of digit `i / 4`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CaseSet(Vec<u8>);

impl CaseSet {
    pub fn contains(&self, case: usize) -> bool {
        (self.0.get(case / 4)).is_some_and(|digit| digit >> (case % 4) & 1 == 1)
    }

    pub fn insert(&mut self, case: usize) {
        self.0.resize(self.0.len().max(case / 4 + 1), 0);
        self.0[case / 4] |= 1 << (case % 4);
    }
}

impl From<CaseSet> for String {
    fn from(cases: CaseSet) -> Self {
        let digits = cases.0.into_iter();
        (digits.filter_map(|digit| char::from_digit(digit.into(), 16))).collect()
    }
}

impl TryFrom<String> for CaseSet {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.chars().map(|digit| Some(digit.to_digit(16)? as u8));
        let digits: Option<_> = digits.collect();
        digits.map(Self).ok_or("expected hexadecimal digits")
    }
}

/// The places that exactly these passing cases reached.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    pub cases: CaseSet,
    /// By path from the workspace root.
    pub files: BTreeMap<String, Places>,
}

impl Reach {
    /// What several runs of one test reached, by those of its cases that `count`.
    pub fn union(parts: &[Self], count: impl Fn(usize) -> bool) -> Vec<Self> {
        let paths = BTreeSet::from_iter(parts.iter().flat_map(|part| part.files.keys()));
        let paths = Vec::from_iter(paths);
        let mut visitors = Visitors::new();
        for part in parts {
            let cases = (0..part.cases.0.len() * 4).filter(|&it| part.cases.contains(it));
            let cases = Vec::from_iter(cases.filter(|&case| count(case)));
            for (path, places) in &part.files {
                let file = paths.partition_point(|other| *other < path);
                let regions = (places.regions.iter()).map(|&index| Place::Region { file, index });
                let branches = (places.branches.iter()).map(|&index| Place::Branch { file, index });
                for place in regions.chain(branches).filter(|_| !cases.is_empty()) {
                    let set = visitors.entry(place).or_default();
                    cases.iter().for_each(|&case| set.insert(case));
                }
            }
        }
        group(visitors, &paths)
    }
}

/// Places in one file, by their indexes in its counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Places {
    pub regions: Vec<usize>,
    /// Twice the index of a condition, plus one for its being false.
    pub branches: Vec<usize>,
}

/// A region or a branch, in the file with that index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place {
    Region { file: usize, index: usize },
    Branch { file: usize, index: usize },
}

/// The cases of one test that reached each place.
pub(super) type Visitors = HashMap<Place, CaseSet>;

/// Finds the places of the functions that a case ran, with no look at the others.
pub(super) struct Index(HashMap<FunctionKey, Vec<Entry>>);

struct Entry {
    path: String,
    file: usize,
    mapping: usize,
    /// The index in the file of each of the mapping's regions, and conditions.
    regions: Vec<usize>,
    conditions: Vec<usize>,
}

impl Index {
    pub(super) fn new(map: &CodeMap) -> Self {
        fn ranks(spans: impl Iterator<Item = Span>) -> HashMap<Span, usize> {
            BTreeSet::from_iter(spans).into_iter().zip(0..).collect()
        }
        let mut entries: HashMap<_, Vec<_>> = HashMap::new();
        for (file, (path, measured)) in map.files.iter().enumerate() {
            let all = || measured.mappings.iter();
            let regions = ranks(all().flat_map(|it| &it.regions).map(|it| it.0));
            let conditions = ranks(all().flat_map(|it| &it.branches).map(|it| it.0));
            for (index, mapping) in all().enumerate() {
                entries.entry(mapping.key).or_default().push(Entry {
                    path: path.clone(),
                    file,
                    mapping: index,
                    regions: mapping.regions.iter().map(|it| regions[&it.0]).collect(),
                    conditions: (mapping.branches.iter().map(|it| conditions[&it.0])).collect(),
                });
            }
        }
        Self(entries)
    }

    /// What one case reached.
    pub(super) fn places(&self, map: &CodeMap, counters: &Counters) -> Vec<Place> {
        let mut places = Vec::new();
        for key in counters.functions() {
            for entry in self.0.get(&key).into_iter().flatten() {
                let file = entry.file;
                let sums = map.files[&entry.path].mappings[entry.mapping].sums(counters.of(key));
                for (region, &index) in sums.regions.iter().zip(&entry.regions) {
                    places.extend((region.count > 0).then_some(Place::Region { file, index }));
                }
                for (branch, condition) in sums.branches.iter().zip(&entry.conditions) {
                    for (count, index) in branch.counts.into_iter().zip(2 * condition..) {
                        places.extend((count > Some(0)).then_some(Place::Branch { file, index }));
                    }
                }
            }
        }
        places
    }
}

/// Each set of cases once, in a fixed order. `paths` holds each file's.
pub(super) fn group(visitors: Visitors, paths: &[&String]) -> Vec<Reach> {
    let mut groups: BTreeMap<CaseSet, BTreeMap<String, Places>> = BTreeMap::new();
    for (place, cases) in BTreeMap::from_iter(visitors) {
        let (Place::Region { file, index } | Place::Branch { file, index }) = place;
        let files = groups.entry(cases).or_default();
        let places = files.entry(paths[file].clone()).or_default();
        match place {
            Place::Region { .. } => places.regions.push(index),
            Place::Branch { .. } => places.branches.push(index),
        }
    }
    let reach = |(cases, files)| Reach { cases, files };
    groups.into_iter().map(reach).collect()
}
