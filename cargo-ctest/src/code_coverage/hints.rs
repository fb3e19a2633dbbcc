//! The code that failing cases reach and no passing case does: a hint to where a bug is.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::code_map::{CodeMap, MeasuredFile};
use super::counts::Span;
use super::formats::raw_profile::Counters;

/// The lines of one region, or of several that touch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lines {
    /// From the workspace root.
    pub file: String,
    pub first: u32,
    pub last: u32,
}

/// For each fault, by the key that its cases were added under.
#[derive(Default)]
pub struct Hints(HashMap<String, Vec<Lines>>);

impl Hints {
    pub(super) fn new(
        map: &CodeMap,
        passed: &Counters,
        failed: &HashMap<String, Counters>,
    ) -> Self {
        let mut hints: HashMap<String, Vec<Lines>> = HashMap::new();
        for (path, file) in map.files.iter().filter(|_| !failed.is_empty()) {
            let cleared: HashSet<Span> = reached(file, passed).collect();
            for (fault, counters) in failed {
                let spans = reached(file, counters).filter(|span| !cleared.contains(span));
                let lines = merged(path, spans.collect());
                if !lines.is_empty() {
                    hints.entry(fault.clone()).or_default().extend(lines);
                }
            }
        }
        Self(hints)
    }

    pub fn of(&self, fault: &str) -> &[Lines] {
        self.0.get(fault).map_or(&[], Vec::as_slice)
    }
}

fn reached(file: &MeasuredFile, counters: &Counters) -> impl Iterator<Item = Span> {
    (file.mappings.iter())
        .filter(|mapping| !counters.of(mapping.key).is_empty())
        .flat_map(|mapping| mapping.evaluate(counters.of(mapping.key)).regions)
        .filter_map(|region| (region.count > 0).then_some(region.span))
}

fn merged(path: &str, mut spans: Vec<Span>) -> Vec<Lines> {
    spans.sort_unstable();
    let mut merged: Vec<Lines> = Vec::new();
    for Span { start, end } in spans {
        match merged.last_mut() {
            Some(lines) if start.line <= lines.last + 1 => lines.last = lines.last.max(end.line),
            _ => merged.push(Lines {
                file: path.to_owned(),
                first: start.line,
                last: end.line,
            }),
        }
    }
    merged
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.first)?;
        if self.last > self.first {
            write!(f, "-{}", self.last)?;
        }
        Ok(())
    }
}
