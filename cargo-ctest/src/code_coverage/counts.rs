//! Places in the source and how often they ran: what both readers produce.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A place in a file. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const fn new(line: u32, column: u32) -> Self {
        Self { line, column }
    }
}

/// The text from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// A stretch of code that runs as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region<Count = u64> {
    pub span: Span,
    pub count: Count,
}

/// A condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch<Count = u64> {
    pub span: Span,
    /// How often it was true, and false. `None` is an outcome that the compiler ruled out.
    pub counts: [Option<Count>; 2],
}

impl Span {
    fn new(line: u32, column: u32, end_line: u32, end_column: u32) -> Self {
        Self {
            start: Position::new(line, column),
            end: Position::new(end_line, end_column),
        }
    }
}

// Reports hold many thousands of these, so each is one short array.
impl<Count: Serialize> Serialize for Region<Count> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Span { start, end } = self.span;
        (start.line, start.column, end.line, end.column, &self.count).serialize(to)
    }
}

impl<'de, Count: Deserialize<'de>> Deserialize<'de> for Region<Count> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (line, column, end_line, end_column, count) = Deserialize::deserialize(from)?;
        let span = Span::new(line, column, end_line, end_column);
        Ok(Self { span, count })
    }
}

impl<Count: Serialize> Serialize for Branch<Count> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (Span { start, end }, [yes, no]) = (self.span, &self.counts);
        (start.line, start.column, end.line, end.column, yes, no).serialize(to)
    }
}

impl<'de, Count: Deserialize<'de>> Deserialize<'de> for Branch<Count> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (line, column, end_line, end_column, yes, no) = Deserialize::deserialize(from)?;
        let (span, counts) = (Span::new(line, column, end_line, end_column), [yes, no]);
        Ok(Self { span, counts })
    }
}

/// One function, or one instantiation of a generic function, in one build of its crate.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// The mangled name.
    pub name: &'a str,
    pub is_compiled: bool,
    pub regions: Vec<Region>,
    pub branches: Vec<Branch>,
}

impl Function<'_> {
    pub fn ran(&self) -> bool {
        self.regions.iter().any(|region| region.count > 0)
    }
}

/// One region for each span, in order, with the sum of its counts.
pub fn sum_regions<'a>(regions: impl IntoIterator<Item = &'a Region>) -> Vec<Region> {
    let mut sums = BTreeMap::new();
    for region in regions {
        let sum: &mut u64 = sums.entry(region.span).or_default();
        *sum = sum.saturating_add(region.count);
    }
    let region = |(span, count)| Region { span, count };
    sums.into_iter().map(region).collect()
}

/// One branch for each span, in order, with the sums of its counts.
pub fn sum_branches<'a>(branches: impl IntoIterator<Item = &'a Branch>) -> Vec<Branch> {
    let mut sums = BTreeMap::new();
    for branch in branches {
        let sums: &mut [Option<u64>; 2] = sums.entry(branch.span).or_default();
        for (sum, count) in sums.iter_mut().zip(branch.counts) {
            if let Some(count) = count {
                *sum = Some(sum.unwrap_or(0).saturating_add(count));
            }
        }
    }
    let branch = |(span, counts)| Branch { span, counts };
    sums.into_iter().map(branch).collect()
}

/// The count of each line that the regions touch, by llvm-cov's rule: the highest among the
/// regions that start on the line and the innermost one that runs into it from above.
pub fn line_counts(regions: &[Region]) -> BTreeMap<u32, u64> {
    let mut regions = sum_regions(regions);
    regions.sort_by_key(|region| (region.span.start, Reverse(region.span.end)));
    let mut waiting = regions.iter().peekable();
    let mut open: Vec<&Region> = Vec::new();
    let mut lines = BTreeMap::new();
    let mut line = 0;
    loop {
        open.retain(|region| region.span.end.line >= line);
        let mut count = open.last().map(|region| region.count);
        if count.is_none() {
            let Some(next) = waiting.peek() else {
                return lines;
            };
            line = next.span.start.line;
        }
        while let Some(region) = waiting.next_if(|region| region.span.start.line == line) {
            // Of the regions that start at one place, only the innermost shows.
            if waiting.peek().map(|next| next.span.start) != Some(region.span.start) {
                count = count.max(Some(region.count));
            }
            open.push(region);
        }
        lines.extend(count.map(|count| (line, count)));
        let Some(next) = line.checked_add(1) else {
            return lines;
        };
        line = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn region(start: (u32, u32), end: (u32, u32), count: u64) -> Region {
        let [start, end] = [start, end].map(|(line, column)| Position::new(line, column));
        let span = Span { start, end };
        Region { span, count }
    }

    #[test]
    fn a_line_takes_the_innermost_region_from_above_and_all_that_start_on_it() {
        let regions = [
            region((1, 1), (5, 2), 3),
            region((2, 5), (4, 6), 0),
            region((9, 1), (9, 4), 0),
            region((9, 6), (9, 8), 2),
        ];
        let expected = [(1, 3), (2, 3), (3, 0), (4, 0), (5, 3), (9, 2)];
        assert_eq!(line_counts(&regions), expected.into());
    }
}
