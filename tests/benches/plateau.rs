//! Wei, Meyer and Oriol's study of branch coverage and faults under random testing, on the editor
//! example: `cargo bench -p ctest-tests --bench plateau`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use ctest_core::statistics::{median, pearson};
use serde_json::Value;

const RUNS: u64 = 30;
const CASES: u64 = 20_000;

/// The report on the example's one test, from one seed.
fn explore(seed: u64) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.json");
    let arguments = format!(
        "explore -p editor --ignored --strategy random --no-follow-ups --cases {CASES} --seed {seed} --json"
    );
    let output = Command::new(env!("CARGO_BIN_EXE_cargo-ctest-under-test"))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
        .args(arguments.split(' '))
        .arg(&report)
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    let json = std::fs::read(report).unwrap_or_else(|_| panic!("no report:\n{complaint}"));
    serde_json::from_slice::<Value>(&json).unwrap()["tests"][0].take()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The paper's similarity: over all pairs of runs, the median share of the things that some run has
/// on which the two agree.
fn similarity(runs: &[BTreeSet<String>]) -> f64 {
    let all: BTreeSet<_> = runs.iter().flatten().collect();
    let agreement = |a: &BTreeSet<_>, b| {
        1.0 - a.symmetric_difference(b).count() as f64 / all.len().max(1) as f64
    };
    let pairs = (0..runs.len()).flat_map(|a| (0..a).map(move |b| agreement(&runs[a], &runs[b])));
    median(&pairs.collect::<Vec<_>>()).unwrap()
}

fn main() {
    let runs: Vec<Value> = (0..RUNS).map(explore).collect();
    let faults_by = |cases: f64| -> Vec<BTreeSet<String>> {
        let of_run = |run: &Value| {
            let found = items(&run["faults"]).iter();
            let found = found.filter(|fault| number(&fault["first_case"]) <= cases);
            found.map(|fault| fault["location"].to_string()).collect()
        };
        runs.iter().map(of_run).collect()
    };
    let known = BTreeSet::from_iter(faults_by(CASES as f64).into_iter().flatten()).len() as f64;
    println!("{RUNS} runs of {CASES} cases found {known} faults. Medians:\n");
    println!("| cases | branch coverage | share of faults | fault similarity |\n|---|---|---|---|");
    let (mut all_branches, mut all_faults) = (Vec::new(), Vec::new());
    for (index, moment) in items(&runs[0]["curve"]).iter().enumerate() {
        let share = |of: &dyn Fn(&Value) -> f64| -> Vec<f64> {
            runs.iter().map(|run| of(&run["curve"][index])).collect()
        };
        let branches =
            share(&|m| number(&m["branches"]["covered"]) / number(&m["branches"]["total"]));
        let faults = share(&|m| number(&m["faults"]) / known);
        let cases = number(&moment["cases"]);
        let [b, f] = [&branches, &faults].map(|sample| median(sample).unwrap());
        let alike = similarity(&faults_by(cases));
        println!("| {cases} | {b:.2} | {f:.2} | {alike:.2} |");
        all_branches.extend(branches);
        all_faults.extend(faults);
    }
    let missed = |run: &Value| {
        items(&run["missed_branches"])
            .iter()
            .map(Value::to_string)
            .collect()
    };
    let missed: Vec<_> = runs.iter().map(missed).collect();
    println!(
        "\nsimilarity of missed branches: {:.2}",
        similarity(&missed)
    );
    let r = pearson(&all_branches, &all_faults).unwrap();
    println!("correlation of branch coverage and faults: {r:.2}");
}
