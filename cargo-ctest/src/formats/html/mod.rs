//! One page that needs no other file. It holds the data as JSON, and its scripts draw only the view
//! that is open, so that its size costs little. They set users' text as text nodes alone.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::code_coverage::Figures;
use crate::exit::Exit;
use crate::files;
use crate::report::{
    Case, Code, Comparison, Counts, Exploration, GateResult, Report, TestComparison, TestReport,
    Untaken,
};
use crate::terminal::Table;

const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = concat!(
    include_str!("elements.js"),
    include_str!("plot.js"),
    include_str!("faults.js"),
    include_str!("overview.js"),
    include_str!("cases.js"),
    include_str!("tuples.js"),
    include_str!("heat_map.js"),
    include_str!("test.js"),
    include_str!("source.js"),
    include_str!("sampling.js"),
);

#[derive(Serialize)]
struct Run<'a> {
    ok: bool,
    tallies: String,
    gates: Vec<(String, &'a GateResult)>,
    /// The terminal's: the headings, then a row for each test, which starts with its title.
    table: Vec<Vec<String>>,
    tests: &'a [TestReport],
    /// The ordinary tests that failed.
    ordinary: Vec<&'a Case>,
    /// The indexes of the tests whose inert parameters are worth a word, and that word.
    inert: Vec<usize>,
    inert_words: &'static str,
    untaken: Vec<Untaken>,
    untaken_count: String,
    code: Option<Figures>,
    /// What the code's figures leave out.
    notes: Vec<String>,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    figures: Figures,
    counts: &'a Counts,
    /// `None` unless the file still holds what was compiled.
    text: Option<String>,
}

/// The page of a run, with the sources that lie under `root`.
pub fn of_run(report: &Report, root: &Path) -> Result<String> {
    let untaken = report.untaken();
    let run = Run {
        ok: report.exit() == Exit::Success,
        tallies: report.tallies(),
        gates: report.gates.iter().map(|it| (it.title(), it)).collect(),
        table: cells(&report.table()),
        tests: &report.tests,
        ordinary: report.ordinary_failures().map(|(case, _)| case).collect(),
        inert: report.inert_tests().map(|(index, _)| index).collect(),
        inert_words: Report::INERT,
        untaken_count: Untaken::count(&untaken),
        untaken,
        code: report.code.as_ref().map(|code| code.total),
        notes: report.code.iter().flat_map(Code::notes).collect(),
        files: (report.code.iter().flat_map(|code| sources(code, root))).collect(),
    };
    page("showRun", &run)
}

/// The page of `explore`.
pub fn of_exploration(report: &Exploration) -> Result<String> {
    let ok = report.exit() == Exit::Success;
    page("showExploration", &json!({ "report": report, "ok": ok }))
}

/// The page of `compare`.
pub fn of_comparison(report: &Comparison) -> Result<String> {
    let tests = || report.tests.iter();
    let tables = Vec::from_iter(tests().map(|test| cells(&test.table())));
    let samples = Vec::from_iter(tests().map(TestComparison::samples));
    let data = json!({ "report": report, "tables": tables, "samples": samples });
    page("showComparison", &data)
}

fn sources<'a>(code: &'a Code, root: &Path) -> impl Iterator<Item = File<'a>> {
    code.files.iter().map(move |(path, file)| {
        let on_disk = root.join(path);
        let is_same =
            on_disk.is_file() && files::fingerprint(&on_disk).is_ok_and(|it| it == file.source);
        File {
            path,
            figures: file.figures,
            counts: &file.counts,
            text: is_same.then(|| files::read_text(&on_disk).ok()).flatten(),
        }
    })
}

fn cells(table: &Table) -> Vec<Vec<String>> {
    let rows = table.rows().iter();
    (rows.map(|row| row.iter().map(|(_, text)| text.clone()).collect())).collect()
}

/// A page that calls the script's function `show` with `data`.
fn page(show: &str, data: &impl Serialize) -> Result<String> {
    // With no `<`, nothing in the data can end its element or open a comment.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        style = STYLE,
        script = SCRIPT,
        data = data,
        show = show
    ))
}
