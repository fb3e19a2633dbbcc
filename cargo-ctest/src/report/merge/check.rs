//! Refuses a report that contradicts itself, as one does that was damaged or edited.

use anyhow::{Context, Result, ensure};
use ctest_core::protocol::Description;

use crate::execute::Outcome;
use crate::report::code::CodeFile;
use crate::report::{Case, Progress, Report, Status, TestReport};

/// All but the descriptions, which most reports of a merge share.
pub(super) fn report(report: &Report) -> Result<()> {
    report
        .cases()
        .chain(report.ordinary_cases())
        .try_for_each(case)?;
    for test in &report.tests {
        let is_left_out = test.cases.iter().all(|it| it.progress == Progress::LeftOut);
        ensure!(
            is_left_out == (test.status != Status::Selected),
            "the status of `{}` doesn't fit its cases",
            test.name
        );
    }
    for (path, file) in report.code.iter().flat_map(|code| &code.files) {
        ensure!(is_whole(file), "the counts of `{path}` don't add up");
    }
    Ok(())
}

pub(super) fn description(test: &TestReport) -> Result<()> {
    let name = &test.name;
    let Description { design, rows, .. } = test.description.parse().with_context(|| {
        format!("can't read the description of `{name}`: use one cargo-ctest for all jobs")
    })?;
    let parameters = design.model.parameters();
    ensure!(
        rows.len() == test.cases.len()
            && !rows.is_empty()
            && test.parameters.len() == parameters.len()
            && test.strength == design.options.strength.t.min(parameters.len()),
        "the cases, the parameters or the strength of `{name}` are not those of its description"
    );
    Ok(())
}

fn case(case: &Case) -> Result<()> {
    let fits = match case.outcome {
        Outcome::Skipped => true,
        Outcome::Passed => case.progress == Progress::Ran && case.failure.is_none(),
        _ => case.progress == Progress::Ran,
    };
    ensure!(
        fits,
        "the outcome of `{}` doesn't fit the rest of it",
        case.name
    );
    Ok(())
}

/// A file's counts are there twice, by function and by place, so each is a check on the other.
fn is_whole(
    CodeFile {
        counts, functions, ..
    }: &CodeFile,
) -> bool {
    let regions = || functions.iter().flat_map(|it| &it.regions);
    let branches = functions.iter().flat_map(|it| &it.branches);
    let sums = regions()
        .map(|it| it.count)
        .chain(branches.flat_map(|it| it.counts).flatten());
    let stated = counts.branches.iter().flat_map(|it| it.counts).flatten();
    let stated = stated.chain(counts.regions.iter().map(|it| it.count));
    // Every line of a region is listed, which bounds the work of counting them again.
    let lines = 0..counts.lines.len() as i64;
    regions()
        .all(|it| lines.contains(&(i64::from(it.span.end.line) - i64::from(it.span.start.line))))
        && sums.map(|sum| i128::from(sum.max(0))).sum::<i128>() == stated.map(i128::from).sum()
}
