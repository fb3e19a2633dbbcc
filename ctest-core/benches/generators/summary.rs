//! The table that sums up a run.

use std::collections::{BTreeMap, HashMap};

use crate::tools::Tool;

pub struct Outcome {
    pub case: String,
    pub group: String,
    pub t: usize,
    pub best_known: Option<usize>,
    pub tool: Tool,
    pub rows: usize,
    pub seconds: f64,
    pub megabytes: u64,
}

/// The peer that one of our efforts is set against.
fn rival(tool: Tool) -> Option<Tool> {
    match tool {
        Tool::Fast => Some(Tool::LibreCa),
        Tool::Default => Some(Tool::Pict),
        Tool::Best => Some(Tool::FastCa),
        _ => None,
    }
}

fn geometric_mean(ratios: impl Iterator<Item = f64>) -> String {
    let logarithms: Vec<f64> = ratios.map(f64::ln).collect();
    match logarithms.len() {
        0 => String::new(),
        count => format!(
            "{:.3}",
            (logarithms.iter().sum::<f64>() / count as f64).exp()
        ),
    }
}

/// Prints a Markdown line for each group and tool.
pub fn print(outcomes: &[Outcome]) {
    let mut lines: BTreeMap<(String, usize), Vec<&Outcome>> = BTreeMap::new();
    let mut by_case = HashMap::new();
    for outcome in outcomes {
        let group = match outcome.group.as_str() {
            "constrained" => format!("constrained, t = {}", outcome.t),
            group => group.to_owned(),
        };
        lines
            .entry((group, outcome.tool as usize))
            .or_default()
            .push(outcome);
        by_case.insert((&outcome.case, outcome.tool as usize), outcome);
    }
    println!(
        "\n| group | tool | cases | mean rows | rows / best known | CPU s | peak MB | rows / peer | more rows than peer |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for ((group, _), line) in lines {
        let (tool, cases) = (line[0].tool, line.len());
        let mean = line.iter().map(|o| o.rows).sum::<usize>() as f64 / cases as f64;
        let known = line
            .iter()
            .filter_map(|o| Some(o.rows as f64 / o.best_known? as f64));
        let seconds: f64 = line.iter().map(|o| o.seconds).sum();
        let peak = line.iter().map(|o| o.megabytes).max().unwrap_or(0);
        let to_rival = |o: &&Outcome| {
            let theirs = by_case.get(&(&o.case, rival(tool)? as usize))?;
            Some(o.rows as f64 / theirs.rows as f64)
        };
        let ratios: Vec<f64> = line.iter().filter_map(to_rival).collect();
        let lost = match ratios.len() {
            0 => String::new(),
            _ => ratios
                .iter()
                .filter(|&&ratio| ratio > 1.0)
                .count()
                .to_string(),
        };
        let (known, relative) = (geometric_mean(known), geometric_mean(ratios.into_iter()));
        println!(
            "| {group} | {tool:?} | {cases} | {mean:.1} | {known} | {seconds:.2} | {peak} | {relative} | {lost} |"
        );
    }
}
