//! Rows that a test was not compiled with.

use anyhow::{Context, Result};
use ctest_core::generate::{self, Strategy};
use ctest_core::range::Point;
use ctest_core::sat::{Checker, TooHard};
use ctest_core::{Cell, PartialRow, Row, protocol};
use indexmap::IndexSet;

use super::Test;

impl Test<'_> {
    /// Adds cases until the test has strength `t`, if it has less.
    pub fn raise_strength(&mut self, t: usize) -> Result<()> {
        let declared = &mut self.declared;
        let options = &mut declared.design.options;
        if t <= options.strength.t {
            return Ok(());
        }
        (options.strength.t, options.strategy, options.cases) = (t, Strategy::Auto, None);
        // A case with a drawn number doesn't hold the boundary value that stands for it.
        let points = declared.points().into_iter().filter(|p| p.drawn.is_empty());
        let compiled: IndexSet<Row> = points.map(|point| point.row).collect();
        let whole = |row: &Row| row.iter().copied().map(Some).collect();
        let given: Vec<PartialRow> = compiled.iter().map(whole).collect();
        let mut added = (declared.design.rows(&given, generate::generate))
            .with_context(|| format!("can't raise `{}` to t = {t}", self.name))?;
        added.retain(|row| !compiled.contains(row));
        self.add_cases(added.into_iter().map(Point::from));
        Ok(())
    }

    /// Adds cases that the binary doesn't have.
    pub fn add_cases(&mut self, points: impl IntoIterator<Item = Point>) {
        let declared = &mut self.declared;
        declared.drawn.resize(declared.rows.len(), Vec::new());
        for Point { row, drawn } in points {
            declared.rows.push(row);
            declared.drawn.push(drawn);
        }
        self.widen([]);
        let names = protocol::case_names(&self.description.design, &self.description.rows);
        let module = self.cases[0].rsplit_once("::").unwrap_or_default().0;
        let added = names[self.cases.len()..].iter();
        let added: Vec<_> = added.map(|name| format!("{module}::{name}")).collect();
        self.cases.extend(added);
    }

    /// Gives the description the numbers of the cases and of `others`, whose rows it returns.
    pub fn widen(&mut self, others: impl IntoIterator<Item = Point>) -> Vec<Row> {
        let mut points = self.declared.points();
        points.extend(others);
        self.description = self.declared.with_points(&points);
        self.description.rows.split_off(self.declared.rows.len())
    }

    /// A row that holds `tuple`: a compiled one if there is one, and one that is negative or a
    /// known failure only if it must be.
    pub fn complete(&self, tuple: &[Cell]) -> Result<Option<Row>, TooHard> {
        let design = &self.description.design;
        let holds = |row: &&Row| ctest_core::holds(row, tuple);
        let compiled = &self.description.rows[..self.compiled];
        for model in [design.passing(), design.valid(), design.runnable()] {
            if let Some(row) = compiled.iter().filter(holds).find(|row| model.allows(row)) {
                return Ok(Some(row.clone()));
            } else if let Some(row) = Checker::new(&model).first_row(tuple)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}
