//! Models with known faults: `NAME.pict`, `NAME.json` and `published.csv` in one folder.

use std::path::Path;

use ctest_core::sat::Checker;
use ctest_core::{Cell, Model, Row, Tuple, holds, pict};

use crate::Result;

pub struct Subject {
    pub name: String,
    pub model: Model,
    /// For each fault, the tuples that trigger it.
    faults: Vec<Vec<Tuple>>,
    /// The values of the parameters that a partial model leaves out.
    default: Tuple,
    pub published: Vec<Published>,
}

/// Means over the authors' runs at one strength.
pub struct Published {
    pub t: usize,
    pub rows: f64,
    /// The shares of faults that CT, RT and ART found.
    pub shares: [f64; 3],
}

pub fn read(folder: &Path) -> Result<Vec<Subject>> {
    let text = |name: &str| {
        let path = folder.join(name);
        std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))
    };
    let mut subjects: Vec<Subject> = Vec::new();
    for line in text("published.csv")?.lines().skip(1) {
        let [name, t, _, _, rows, _, ct, rt, art] = Vec::from_iter(line.split(','))[..] else {
            return Err(format!("published.csv: `{line}` should have 9 cells").into());
        };
        let published = Published {
            t: t.parse()?,
            rows: rows.parse()?,
            shares: [ct.parse()?, rt.parse()?, art.parse()?],
        };
        if let Some(subject) = subjects.iter_mut().find(|subject| subject.name == name) {
            subject.published.push(published);
            continue;
        }
        let model = pict::parse(&text(&format!("{name}.pict"))?, pict::Syntax::default());
        let mut json: serde_json::Value = serde_json::from_str(&text(&format!("{name}.json"))?)?;
        let faults: Vec<Vec<String>> = serde_json::from_value(json["faults"].take())?;
        let tuples = |patterns: &Vec<String>| patterns.iter().map(|p| tuple(p)).collect();
        subjects.push(Subject {
            name: name.to_owned(),
            model: model.map_err(|error| format!("{name}: {error}"))?.model,
            faults: faults.iter().map(tuples).collect(),
            default: tuple(json["default"].as_str().ok_or("no default row")?),
            published: vec![published],
        });
    }
    Ok(subjects)
}

/// A pattern has a digit or a dash for each parameter.
fn tuple(pattern: &str) -> Tuple {
    let cells = pattern.chars().map(|c| Some(c.to_digit(10)? as usize));
    Cell::of_partial_row(&Vec::from_iter(cells))
}

impl Subject {
    pub fn fault_count(&self) -> usize {
        self.faults.len()
    }

    /// How many faults some rows trigger. Short rows are completed, and invalid ones find nothing.
    pub fn found_by(&self, rows: &[Row]) -> usize {
        let complete = |row: &Row| {
            let rest = self.default[row.len()..].iter().map(|cell| cell.value);
            row.iter().copied().chain(rest).collect::<Row>()
        };
        let mut rows: Vec<Row> = rows.iter().map(complete).collect();
        rows.retain(|row| self.model.allows(row));
        self.count_faults(|tuple| rows.iter().any(|row| holds(row, tuple)))
    }

    /// How many faults can be found by varying only the first `parameters`.
    pub fn within_reach(&self, parameters: usize) -> usize {
        let (mut checker, fixed) = (Checker::new(&self.model), &self.default[parameters..]);
        self.count_faults(|tuple| {
            let (varied, rest) =
                tuple.split_at(tuple.partition_point(|c| c.parameter < parameters));
            rest.iter().all(|cell| fixed.contains(cell))
                && checker.allows(&[varied, fixed].concat()) == Ok(true)
        })
    }

    fn count_faults(&self, mut is_hit: impl FnMut(&Tuple) -> bool) -> usize {
        let hit = |tuples: &&Vec<Tuple>| tuples.iter().any(&mut is_hit);
        self.faults.iter().filter(hit).count()
    }

    /// The model of the first parameters, with the first of the constraints on those alone.
    pub fn partial(&self, parameter_percent: usize, constraint_percent: usize) -> Result<Model> {
        let count = (self.default.len() * parameter_percent).div_ceil(100);
        let mut model = Model::new(self.model.parameters()[..count].to_vec())?;
        let mut constraints = self.model.constraints().to_vec();
        constraints.retain(|c| c.condition.parameters().iter().all(|&p| p < count));
        constraints.truncate((constraints.len() * constraint_percent).div_ceil(100));
        for constraint in constraints {
            model.add_constraint(constraint)?;
        }
        Ok(model)
    }
}
