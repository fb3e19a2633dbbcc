//! The files that the peers read and write.

use ctest_core::condition::{Node, NodeId};
use ctest_core::{Cell, Model, PartialRow, Row};

use crate::Result;

/// A cell that a row holds (`true`) or doesn't.
type Term = (Cell, bool);

/// The model's constraints as lists of alternatives, if each of them is one.
pub fn clauses(model: &Model) -> Option<Vec<Vec<Term>>> {
    let clause = |nodes: &[Node]| terms(model, nodes, nodes.len() - 1);
    model
        .constraints()
        .iter()
        .map(|c| clause(c.condition.nodes()))
        .collect()
}

fn terms(model: &Model, nodes: &[Node], id: NodeId) -> Option<Vec<Term>> {
    match &nodes[id] {
        &Node::OneOf {
            parameter,
            ref values,
        } => {
            let held = values.len() + 1 < model.size(parameter);
            let named = (0..model.size(parameter)).filter(|value| values.contains(value) == held);
            Some(
                named
                    .map(|value| (Cell { parameter, value }, held))
                    .collect(),
            )
        }
        Node::Any(inputs) => {
            let parts = inputs.iter().map(|&input| terms(model, nodes, input));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

fn join<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    text: impl Fn(T) -> String,
) -> String {
    items
        .into_iter()
        .map(text)
        .collect::<Vec<_>>()
        .join(separator)
}

/// LibreCA's model, with parameters and values named by their indexes.
pub fn cocoa(model: &Model, clauses: &[Vec<Term>]) -> String {
    let parameter = |(index, size)| {
        format!(
            "p{index}: {};\n",
            join(0..size, ", ", |v: usize| v.to_string())
        )
    };
    let term = |&(Cell { parameter, value }, held): &Term| {
        format!("({}(p{parameter} = {value}))", if held { "" } else { "!" })
    };
    let clause = |terms: &Vec<Term>| format!("$assert {};\n", join(terms, " || ", term));
    join(model.sizes().into_iter().enumerate(), "", parameter) + &join(clauses, "", clause)
}

/// LibreCA's suite, whose columns come in an order of its own and whose open cells are `*`.
pub fn read_libreca(text: &str) -> Result<Vec<PartialRow>> {
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let names = lines.next().unwrap_or_default().split(',');
    let indexes = names.map(|name| Ok(name.trim_start_matches('p').parse()?));
    let indexes = indexes.collect::<Result<Vec<usize>>>()?;
    let row = |line: &str| {
        let mut row = vec![None; indexes.len()];
        for (&index, cell) in indexes.iter().zip(line.split(',')) {
            row[index] = cell.parse().ok();
        }
        row
    };
    Ok(lines.map(row).collect())
}

/// FastCA numbers values through the whole model.
fn first_symbol(model: &Model, parameter: usize) -> usize {
    (0..parameter).map(|earlier| model.size(earlier)).sum()
}

/// FastCA's two files, in the format of CASA: the sizes, and the constraints.
pub fn casa(model: &Model, t: usize, clauses: &[Vec<Term>]) -> (String, String) {
    let sizes = join(model.sizes(), " ", |size| size.to_string());
    let term = |&(cell, held): &Term| {
        let symbol = first_symbol(model, cell.parameter) + cell.value;
        format!("{} {symbol}", if held { '+' } else { '-' })
    };
    let clause = |terms: &Vec<Term>| format!("{}\n{}\n", terms.len(), join(terms, " ", term));
    (
        format!("{t}\n{}\n{sizes}\n", model.parameters().len()),
        format!("{}\n{}", clauses.len(), join(clauses, "", clause)),
    )
}

/// A suite as ACTS prints it, which is what FastCA starts from.
pub fn acts(rows: &[Row]) -> String {
    let cell = |Cell { parameter, value }| format!("{} = p{parameter}={value}\n", parameter + 1);
    "Test Cases\n".to_owned() + &join(rows, "\n", |row| join(Cell::of_row(row), "", cell)) + "\n"
}

/// FastCA's suite: its lines of `row` and then symbols.
pub fn read_fastca(text: &str, model: &Model) -> Vec<PartialRow> {
    let value = |(parameter, symbol): (usize, &str)| {
        symbol
            .parse::<usize>()
            .ok()?
            .checked_sub(first_symbol(model, parameter))
    };
    let lines = text.lines().filter_map(|line| line.strip_prefix("row "));
    lines
        .map(|line| line.split(' ').enumerate().map(value).collect())
        .collect()
}
