//! The model of one package's features, and the rows to build.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::Package;
use ctest_core::design::Design;
use ctest_core::generate::{GenerateError, Options, generate};
use ctest_core::protocol::Description;
use ctest_core::{Cell, Model, Parameter, Row, sat};

use super::Invocation;
use super::graph::Graph;
use crate::configuration::{self, Features};
use crate::terminal;

/// The name of the test, and the kind of its target.
pub const NAME: &str = configuration::FEATURES;

/// The value of a feature that is on.
pub const ON: usize = 1;

const STRENGTH: usize = 2;

pub struct Plan<'a> {
    pub package: &'a Package,
    pub invocation: Invocation,
    pub description: Description,
    /// For each run of cargo, unless a flag gives another.
    pub timeout: Option<Duration>,
}

impl<'a> Plan<'a> {
    pub fn new(
        package: &'a Package,
        invocation: Invocation,
        settings: &Features,
        strength: Option<usize>,
    ) -> Result<Self> {
        let graph = Graph::of(package, |feature| invocation.resolve(&[feature], false))?;
        let cant_plan = || format!("can't plan the features of `{}`", package.name);
        let mut model = model(&graph).with_context(cant_plan)?;
        model.constrain(&required(package, &invocation, &graph).join(";"))?;
        let place = || {
            format!(
                "{}: [package.metadata.ctest.features]",
                package.manifest_path
            )
        };
        restrict(&mut model, &graph, settings).with_context(place)?;
        let strength = strength.or(settings.strength).unwrap_or(STRENGTH);
        let options = Options::new(strength.min(model.parameters().len()));
        let rows = match generate(&model, &options) {
            Err(GenerateError::NoValidRow) => return Err(conflict(&model)?.context(place())),
            rows => rows.with_context(cant_plan)?,
        };
        warn_of_unreachable(package, &graph, settings, &rows);
        let description = Description {
            name: NAME.to_owned(),
            design: Design::new(model, options),
            rows: order(rows, &graph),
            drawn: Vec::new(),
            rows_file: None,
            ignored: false,
            should_panic: false,
            partial: false,
            serial: true,
            follow_ups: !settings.no_follow_ups,
        };
        Ok(Self {
            package,
            invocation,
            description,
            timeout: settings.timeout,
        })
    }

    pub fn model(&self) -> &Model {
        &self.description.design.model
    }

    /// The features that `row` has on.
    pub fn features(&self, row: &[usize]) -> Vec<&str> {
        let on = self.model().parameters().iter().zip(row);
        let on = on.filter(|(_, value)| **value == ON);
        on.map(|(feature, _)| feature.name.as_str()).collect()
    }

    /// The name of a row's case.
    pub fn name(&self, row: &[usize]) -> String {
        format!("[{}]", self.features(row).join(","))
    }

    /// A shell command that runs `row`.
    pub fn command(&self, row: &[usize]) -> String {
        self.invocation.written(&self.features(row))
    }
}

/// That a feature is on or off, in the constraint language.
pub fn condition(name: &str, on: bool) -> String {
    let is_raw = matches!(name, "true" | "false" | "in" | "if" | "IF" | "as")
        || name.starts_with(char::is_numeric);
    let (not, raw) = (if on { "" } else { "!" }, if is_raw { "r#" } else { "" });
    format!("{not}{raw}{name}")
}

/// Its valid rows are the sets of features that cargo can have on.
fn model(graph: &Graph) -> Result<Model> {
    let switch = |name: &str| Parameter::new(name, ["false", "true"]);
    if graph.names.is_empty() {
        // A model needs a parameter, and this one leaves the single row that such a package has.
        let mut model = Model::new(vec![switch("default")])?;
        model.constrain("!default")?;
        return Ok(model);
    }
    let mut model = Model::new(graph.names.iter().map(|name| switch(name)).collect())?;
    let on = |feature: usize| condition(&graph.names[feature], true);
    let mut rules = Vec::new();
    for (feature, enabled) in graph.enables.iter().enumerate() {
        rules.extend((enabled.iter()).map(|&other| format!("{} => {}", on(feature), on(other))));
    }
    model.constrain(&rules.join(";"))?;
    Ok(model)
}

/// Constraints from `required-features`. Cargo refuses a named target without its features, and
/// builds nothing where a package has only binaries that lack theirs.
fn required(package: &Package, invocation: &Invocation, graph: &Graph) -> Vec<String> {
    let needs = |target: &cargo_metadata::Target| {
        let own = (target.required_features.iter()).filter(|name| graph.index(name).is_some());
        let all: Vec<_> = own.map(|name| condition(name, true)).collect();
        (!all.is_empty()).then(|| all.join(" && "))
    };
    let targets = package.targets.iter();
    let named: Vec<_> = (targets.clone().filter(|it| invocation.names(it))).collect();
    if !named.is_empty() {
        return named.into_iter().filter_map(needs).collect();
    }
    let main = targets
        .filter(|it| !(it.is_test() || it.is_bench() || it.is_example() || it.is_custom_build()));
    let each: Option<Vec<_>> = main.map(needs).collect();
    Vec::from_iter(each.map(|each| each.join(" || ")))
}

/// Adds what the user's metadata says.
fn restrict(model: &mut Model, graph: &Graph, settings: &Features) -> Result<()> {
    for (key, names, on) in [
        ("exclude", &settings.exclude, false),
        ("pin", &settings.pin, true),
    ] {
        if let Some(name) = names.iter().find(|name| graph.index(name).is_none()) {
            let hint = configuration::hint(name, graph.names.iter().map(String::as_str));
            bail!("`{key}`: there is no feature {name:?}{hint}");
        }
        let rules: Vec<_> = names.iter().map(|name| condition(name, on)).collect();
        model.constrain(&rules.join(";"))?;
    }
    (settings.constraints.iter())
        .try_for_each(|text| model.constrain(text).context("`constraints`"))
}

fn conflict(model: &Model) -> Result<anyhow::Error> {
    let rules = sat::smallest_conflict(model, &[])?.unwrap_or_default();
    let text = |&rule: &usize| format!("`{}`", model.constraints()[rule].text);
    let rules: Vec<_> = rules.iter().map(text).collect();
    Ok(anyhow!("no set of features obeys {}", rules.join(" and ")))
}

/// The rows hold every value that is possible, so they tell which are not.
fn warn_of_unreachable(package: &Package, graph: &Graph, settings: &Features, rows: &[Row]) {
    let names = graph.names.iter().enumerate();
    let lost: Vec<_> = names
        .filter(|(feature, _)| rows.iter().all(|row| row[*feature] != ON))
        .filter(|(_, name)| !settings.exclude.contains(name))
        .map(|(_, name)| format!("`{name}`"))
        .collect();
    if !lost.is_empty() {
        terminal::warning(format_args!(
            "`{}`: the exclusions and constraints leave no row with {}",
            package.name,
            lost.join(", ")
        ));
    }
}

/// From no features on, each time to the row that changes the fewest dependencies, and then the
/// fewest features. The rows of one shard then share much of what they build.
fn order(mut rows: Vec<Row>, graph: &Graph) -> Vec<Row> {
    let mut ordered: Vec<Row> = Vec::with_capacity(rows.len());
    let distance = |from: Option<&Row>, to: &Row| {
        let differs = |cell: &Cell| cell.value != from.map_or(0, |row| row[cell.parameter]);
        let changed = Cell::of_row(to).filter(differs);
        changed.fold((0, 0), |(dependencies, all), cell| {
            let touches = graph.touches_dependency[cell.parameter];
            (dependencies + usize::from(touches), all + 1)
        })
    };
    // Looking at no more than this many keeps the time linear for the largest suites.
    const CANDIDATES: usize = 500;
    while let Some(next) =
        (0..rows.len().min(CANDIDATES)).min_by_key(|&row| distance(ordered.last(), &rows[row]))
    {
        ordered.push(rows.swap_remove(next));
    }
    ordered
}
