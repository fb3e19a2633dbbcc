//! Code coverage in the report, as data and as a table.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use anstyle::Style;
use ctest_core::label;
use serde::{Deserialize, Serialize};

use super::text::some_of;
use crate::code_coverage::{
    Branch, CodeCoverage, Figures, FileCoverage, FileSums, FunctionSums, Reader, Region, Tally,
};
use crate::percent::Share;
use crate::terminal::{BOLD, PLAIN, Table, counted};

/// Past this, the table keeps the files that miss the most. The JSON report has all.
const FILES_SHOWN: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Code {
    #[serde(flatten)]
    pub total: Figures,
    /// By path from the workspace root.
    pub files: BTreeMap<String, CodeFile>,
    pub reader: Reader,
    pub unlinked_packages: Vec<String>,
    pub unbuilt_targets: Vec<String>,
    /// Cases that passed by panicking, and so earned nothing.
    pub should_panic_cases: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct CodeFile {
    #[serde(flatten)]
    pub figures: Figures,
    pub package: Option<String>,
    /// The fingerprint of the text that was compiled.
    pub source: String,
    pub counts: Counts,
    /// What the rest follows from, in the form that adds up over shards.
    pub functions: Vec<FunctionSums>,
}

/// How often each place in a file ran, summed over instantiations and builds, in source order.
#[derive(Default, Serialize, Deserialize)]
pub struct Counts {
    pub regions: Vec<Region>,
    pub branches: Vec<Branch>,
    /// Each line that holds code, with its count.
    pub lines: Vec<(u32, u64)>,
}

impl CodeFile {
    fn new(sums: FileSums) -> Self {
        let mut functions = sums.functions;
        // Cargo reports its artifacts in no fixed order.
        functions.sort_by(|a, b| (&a.name, &a.hash).cmp(&(&b.name, &b.hash)));
        let coverage = FileCoverage::of_sums(&functions);
        Self {
            figures: coverage.figures,
            package: sums.package,
            source: sums.source,
            counts: Counts {
                regions: coverage.regions,
                branches: coverage.branches,
                lines: coverage.lines.into_iter().collect(),
            },
            functions,
        }
    }
}

impl From<CodeCoverage> for Code {
    fn from(coverage: CodeCoverage) -> Self {
        let files = coverage.files.into_iter();
        let files: BTreeMap<_, _> =
            (files.map(|(path, sums)| (path, CodeFile::new(sums)))).collect();
        Self {
            total: files.values().map(|file| file.figures).sum(),
            files,
            reader: coverage.reader,
            unlinked_packages: coverage.unlinked_packages,
            unbuilt_targets: coverage.unbuilt_targets,
            should_panic_cases: coverage.should_panic_cases,
        }
    }
}

impl From<Tally> for Share {
    fn from(tally: Tally) -> Self {
        Self {
            part: tally.covered,
            whole: tally.total,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files.is_empty() {
            writeln!(
                f,
                "no code coverage: the workspace code that was built is all test code"
            )?;
        } else {
            f.write_str(&self.table().render("", 1))?;
        }
        (self.notes().iter()).try_for_each(|note| writeln!(f, "{note}"))
    }
}

impl Code {
    /// What a reader must know of the figures.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.should_panic_cases > 0 {
            let cases = counted(self.should_panic_cases, "#[should_panic] case");
            notes.push(format!(
                "not counted, as a panic marks code that never ran: {cases}"
            ));
        }
        for (heading, names) in [
            (
                "in the total, but linked by no case",
                &self.unlinked_packages,
            ),
            (
                "not in the total, as this run did not build them",
                &self.unbuilt_targets,
            ),
        ] {
            if !names.is_empty() {
                notes.push(format!("{heading}: {}", some_of(names.iter().cloned())));
            }
        }
        notes
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(["file", "branches", "regions", "lines"]);
        let mut row = |style: Style, name: &str, figures: Figures| {
            let tallies = [figures.branches, figures.regions, figures.lines];
            let cells = tallies.map(|tally| {
                let Tally { covered, total } = tally;
                format!("  {covered}/{total} {:>6}", Share::from(tally))
            });
            let cells = [name.to_owned()].into_iter().chain(cells);
            table.row(cells.map(|text| (style, text)));
        };
        let mut files: Vec<_> = (self.files.iter())
            .map(|(path, file)| (path, &file.figures))
            .collect();
        let mut others = Vec::new();
        if files.len() > FILES_SHOWN + 1 {
            let missed = |tally: Tally| tally.total - tally.covered;
            files.sort_by_key(|(_, file)| Reverse(missed(file.branches) + missed(file.regions)));
            others = files.split_off(FILES_SHOWN);
        }
        for (path, figures) in files {
            row(PLAIN, &label::write(path), *figures);
        }
        if !others.is_empty() {
            let name = format!("... {} more files (see --json)", others.len());
            row(PLAIN, &name, others.iter().map(|(_, file)| **file).sum());
        }
        row(BOLD, "total", self.total);
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_keeps_the_files_that_miss_most_and_sums_the_rest() {
        let file = |missed| {
            let mut file = CodeFile::default();
            file.figures.regions.total = missed;
            (format!("src/m{missed}.rs"), file)
        };
        let files: BTreeMap<_, _> = (1..=500).map(file).collect();
        let code = Code {
            total: files.values().map(|file| file.figures).sum(),
            files,
            reader: Reader::BuiltIn,
            unlinked_packages: Vec::new(),
            unbuilt_targets: Vec::new(),
            should_panic_cases: 0,
        };
        let text = anstream::adapter::strip_str(&code.to_string()).to_string();
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(lines.len(), FILES_SHOWN + 3);
        assert!(lines[1].starts_with("src/m500.rs") && lines[20].starts_with("src/m481.rs"));
        assert!(lines[21].starts_with("... 480 ") && lines[21].contains(" 0/115440 "));
        assert!(lines[22].starts_with("total") && lines[22].contains(" 0/125250 "));
    }
}
