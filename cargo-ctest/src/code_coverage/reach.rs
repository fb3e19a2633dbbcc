//! Which cases ran each region, and took each branch.
//!
//! Most places in the code are reached by the same cases as many others, so a test keeps each set
//! of cases once, with all its places.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

/// Some cases of one test, by their indexes. Written as hexadecimal digits: case `i` is bit
/// `i % 4` of digit `i / 4`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct CaseSet(Vec<u64>);

impl CaseSet {
    pub fn contains(&self, case: usize) -> bool {
        (self.0.get(case / 64)).is_some_and(|word| word >> (case % 64) & 1 == 1)
    }

    /// Adds the cases that `word` has a bit for, in that block of 64.
    pub(super) fn add(&mut self, block: usize, word: u64) {
        if word != 0 {
            self.0.resize(self.0.len().max(block + 1), 0);
            self.0[block] |= word;
        }
    }
}

impl FromIterator<usize> for CaseSet {
    fn from_iter<I: IntoIterator<Item = usize>>(cases: I) -> Self {
        let mut set = Self::default();
        for case in cases {
            set.add(case / 64, 1 << (case % 64));
        }
        set
    }
}

impl From<CaseSet> for String {
    fn from(cases: CaseSet) -> Self {
        let digits = |word: u64| (0..16).map(move |digit| (word >> (4 * digit)) as u32 & 15);
        let digits = cases.0.into_iter().flat_map(digits);
        let text: String = digits.filter_map(|it| char::from_digit(it, 16)).collect();
        text.trim_end_matches('0').to_owned()
    }
}

impl TryFrom<String> for CaseSet {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut set = Self::default();
        for (index, digit) in text.chars().enumerate() {
            let digit = digit.to_digit(16).ok_or("expected hexadecimal digits")?;
            set.add(index / 16, u64::from(digit) << (index % 16 * 4));
        }
        Ok(set)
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
    /// What several runs of one test reached, by those of its cases that are `counted`.
    pub fn union(parts: &[Self], counted: &CaseSet) -> Vec<Self> {
        let paths = BTreeSet::from_iter(parts.iter().flat_map(|part| part.files.keys()));
        let paths = Vec::from_iter(paths);
        let mut visitors = Visitors::new();
        for part in parts {
            let words = part.cases.0.iter().zip(&counted.0).map(|(a, b)| a & b);
            let words = Vec::from_iter(words.enumerate().filter(|&(_, word)| word != 0));
            for (path, places) in &part.files {
                let file = paths.partition_point(|other| *other < path);
                let regions = (places.regions.iter()).map(|&index| Place::Region { file, index });
                let branches = (places.branches.iter()).map(|&index| Place::Branch { file, index });
                for place in regions.chain(branches).filter(|_| !words.is_empty()) {
                    let set = visitors.entry(place).or_default();
                    words.iter().for_each(|&(block, word)| set.add(block, word));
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

/// Each set of cases once, in a fixed order. `paths` holds each file's.
pub(super) fn group(visitors: Visitors, paths: &[&String]) -> Vec<Reach> {
    let mut visitors = Vec::from_iter(visitors);
    visitors.sort_unstable_by_key(|&(place, _)| place);
    let mut groups: BTreeMap<CaseSet, BTreeMap<usize, Places>> = BTreeMap::new();
    for (place, cases) in visitors {
        let (Place::Region { file, index } | Place::Branch { file, index }) = place;
        let places = groups.entry(cases).or_default().entry(file).or_default();
        match place {
            Place::Region { .. } => places.regions.push(index),
            Place::Branch { .. } => places.branches.push(index),
        }
    }
    let named = |(file, places): (usize, _)| (paths[file].clone(), places);
    let reach = |(cases, files): (_, BTreeMap<_, _>)| Reach {
        cases,
        files: files.into_iter().map(named).collect(),
    };
    groups.into_iter().map(reach).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_written_four_cases_to_a_digit_across_words() {
        let set = CaseSet::from_iter([0, 1, 7, 63, 64, 70]);
        let text = String::from(set.clone());
        assert_eq!(text, "380000000000000814");
        assert_eq!(CaseSet::try_from(text + "000"), Ok(set));
    }
}
