//! Finds the parameters that never change which code runs.
//!
//! Two rows of a covering array seldom differ in one parameter alone, so the evidence is indirect.
//! For each place in the code, the cases are split by other parameters' values, as in a decision
//! tree, until all of a part reach the place or none does. A parameter is inert only if every part
//! holds each of its values, and if it can't explain any place together with a second parameter:
//! in a small array, `a == b` may look just like `c`.

use std::collections::{HashMap, HashSet};

use super::TestReport;
use crate::execute::Outcome;

/// The labels of one parameter, as an index for each case.
struct Column {
    size: usize,
    values: Vec<usize>,
}

/// The parameters that a test's cases show to be inert.
pub(super) fn parameters(test: &TestReport) -> Vec<String> {
    // Any other case has no coverage, and may well have run other code.
    let all_passed = test
        .cases
        .iter()
        .all(|case| case.outcome == Outcome::Passed);
    if !all_passed || test.reach.is_empty() {
        return Vec::new();
    }
    let column = |(name, labels): (&String, &Vec<String>)| {
        let mut indexes: HashMap<_, _> = labels.iter().map(Some).zip(0..).collect();
        let values = test.cases.iter().map(|case| {
            let next = indexes.len();
            *indexes.entry(case.values.get(name)).or_insert(next)
        });
        let values = values.collect();
        let size = indexes.len().max(labels.len());
        Column { size, values }
    };
    let columns: Vec<Column> = test.parameters.iter().map(column).collect();
    let cases = 0..test.cases.len();
    let places = (test.reach.iter())
        .map(|reach| (cases.clone().map(|case| reach.cases.contains(case))).collect());
    let names: Vec<&String> = test.parameters.keys().collect();
    let inert = inert(&columns, places).into_iter();
    inert.map(|index| names[index].clone()).collect()
}

/// `places` tells, for each place, which cases reached it.
fn inert(columns: &[Column], places: impl Iterator<Item = Vec<bool>>) -> Vec<usize> {
    let mut inert: Vec<usize> = (0..columns.len())
        .filter(|&p| columns[p].size > 1)
        .collect();
    for reached in places {
        let mut parts = vec![Vec::from_iter(0..reached.len())];
        while let Some(part) = parts.pop() {
            inert.retain(|&p| columns[p].has_all_in(&part));
            if inert.is_empty() {
                return inert;
            }
            if part.iter().any(|&case| reached[case] != reached[part[0]]) {
                let Some((column, value)) = best_split(columns, &part, &reached) else {
                    // Equal rows ran different code.
                    return Vec::new();
                };
                let (with, without) = part.iter().partition(|&&case| column.values[case] == value);
                parts.extend([with, without]);
            }
        }
        let sides = Sides::new(&reached);
        let partners = Vec::from_iter(columns.iter().filter(|q| !sides.follow_from(q, q)));
        inert.retain(|&p| !partners.iter().any(|q| sides.follow_from(&columns[p], q)));
    }
    inert
}

impl Column {
    fn has_all_in(&self, cases: &[usize]) -> bool {
        let mut seen = vec![false; self.size];
        let is_new = |case: &&usize| !std::mem::replace(&mut seen[self.values[**case]], true);
        cases.iter().filter(is_new).nth(self.size - 1).is_some()
    }
}

/// The cases that reach a place and those that don't, the fewer first.
struct Sides([Vec<usize>; 2]);

impl Sides {
    fn new(reached: &[bool]) -> Self {
        let (hits, misses) = (0..reached.len()).partition(|&case| reached[case]);
        let mut sides = [hits, misses];
        sides.sort_by_key(Vec::len);
        Self(sides)
    }

    /// Whether cases that agree on both parameters are always on one side.
    fn follow_from(&self, p: &Column, q: &Column) -> bool {
        let ([few, many], pair) = (&self.0, |&case: &usize| (p.values[case], q.values[case]));
        // Nearly every two parameters are ruled out by one case, which needs no table.
        if (few.first()).is_some_and(|one| many.iter().any(|other| pair(other) == pair(one))) {
            return false;
        }
        let pairs: HashSet<_> = few.iter().map(pair).collect();
        !many.iter().any(|case| pairs.contains(&pair(case)))
    }
}

/// The value that best parts the cases that reached a place from the rest, by Gini impurity.
/// One that settles a whole side comes first, as a condition in the code does.
fn best_split<'a>(
    columns: &'a [Column],
    cases: &[usize],
    reached: &[bool],
) -> Option<(&'a Column, usize)> {
    let impurity = |hits: usize, all: usize| (hits * (all - hits)) as f64 / all as f64;
    let all_hits = cases.iter().filter(|&&case| reached[case]).count();
    let mut splits = Vec::new();
    for column in columns {
        let mut counts = vec![(0, 0); column.size];
        for &case in cases {
            let (hits, all) = &mut counts[column.values[case]];
            (*hits, *all) = (*hits + usize::from(reached[case]), *all + 1);
        }
        for (value, (hits, all)) in counts.into_iter().enumerate() {
            if 0 < all && all < cases.len() {
                let rest = impurity(all_hits - hits, cases.len() - all);
                let own = impurity(hits, all);
                splits.push(((own > 0.0 && rest > 0.0, own + rest), (column, value)));
            }
        }
    }
    let best = splits
        .into_iter()
        .min_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
    best.map(|(_, split)| split)
}

#[cfg(test)]
mod tests {
    use ctest_core::generate::{Options, generate};
    use ctest_core::{Model, Parameter, Row};

    use super::*;

    /// A place is reached if all of its conditions hold: a value, or two parameters being equal.
    type Place = Vec<(usize, Result<usize, usize>)>;

    fn reaches(row: &Row, place: &Place) -> bool {
        (place.iter()).all(|&(p, other)| row[p] == other.unwrap_or_else(|q| row[q]))
    }

    /// On random nested conditions over all parameters but the last: how often that one is found,
    /// and how often one is named although changing it in some case changes what that case reaches.
    fn trial(t: usize, depth: usize, programs: u64) -> (u64, u64) {
        let (mut found, mut wrong) = (0, 0);
        for seed in 0..programs {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut below = |bound: usize| random.u32(..bound as u32) as usize;
            let sizes: Vec<usize> = (0..3 + below(4)).map(|_| 2 + below(2)).collect();
            let parameter = |(p, &size): (usize, &usize)| {
                Parameter::new(format!("p{p}"), (0..size).map(|value| value.to_string()))
            };
            let model = Model::new(sizes.iter().enumerate().map(parameter).collect()).unwrap();
            let rows = generate(&model, &Options::new(t)).unwrap();
            let (last, mut places) = (sizes.len() - 1, vec![Place::new()]);
            for _ in 0..3 {
                let mut place = Place::new();
                for _ in 0..=below(depth) {
                    let other = [Ok(0), Ok(1), Err(below(last))][below(3)];
                    place.push((below(last), other));
                    places.push(place.clone());
                }
            }
            let column = |(p, &size): (usize, &usize)| Column {
                size,
                values: rows.iter().map(|row| row[p]).collect(),
            };
            let columns: Vec<_> = sizes.iter().enumerate().map(column).collect();
            let reached = |place| rows.iter().map(|row| reaches(row, place)).collect();
            let named = inert(&columns, places.iter().map(reached));
            let changes = |p: usize, row: &Row, value| {
                let mut other = row.clone();
                other[p] = value;
                (places.iter()).any(|place| reaches(row, place) != reaches(&other, place))
            };
            let matters =
                |&p: &usize| (rows.iter()).any(|row| (0..sizes[p]).any(|v| changes(p, row, v)));
            found += u64::from(named.contains(&last));
            wrong += u64::from(named.iter().any(matters));
        }
        (found, wrong)
    }

    #[test]
    fn a_named_parameter_is_inert_and_stronger_suites_find_more() {
        for depth in [1, 3] {
            let [pairs, triples, all] = [2, 3, 6].map(|t| trial(t, depth, 200));
            println!("depth {depth}: {pairs:?} {triples:?} {all:?}");
            // Only a combination that no case holds can hide an effect, and that takes nesting.
            assert!(all.1 == 0 && pairs.1 + triples.1 <= if depth == 1 { 0 } else { 2 });
            assert!(0 < pairs.0 && pairs.0 < triples.0 && all.0 > 180);
        }
    }
}
