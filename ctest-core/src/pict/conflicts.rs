//! What a file's constraints rule out, told by the lines that do it.

use super::constraints::kept_values;
use super::{Diagnostic, ModelFile};
use crate::excerpt::{listed, quoted};
use crate::sat::{TooHard, smallest_conflict, unreachable_values};
use crate::{Cell, Constraint, Row};

/// Each explanation takes a solver of its own, so further unreachable values are only named.
const EXPLAINED: u64 = 20;

/// The size of the constraints that those solvers get together. Large models explain fewer.
const EXPLAINED_SIZE: u64 = 500_000;

/// A message gives this many lines at most.
const LINES: usize = 10;

impl ModelFile {
    /// The indexes of the constraints that a row breaks, apart from those against the negative
    /// values in it. A partial row breaks the fewest constraints that together allow no way to
    /// complete it.
    pub fn broken_by(&self, row: &[Option<usize>]) -> Result<Vec<usize>, TooHard> {
        let constraints = self.model.constraints();
        let mut counted: Vec<usize> = (0..self.own_constraints()).collect();
        let by_parameter = self.negative.chunk_by(|a, b| a.parameter == b.parameter);
        for (index, cells) in (counted.len()..).zip(by_parameter) {
            let is_held = |cell: &Cell| row[cell.parameter] == Some(cell.value);
            counted.extend((!cells.iter().any(is_held)).then_some(index));
        }
        let filled: Row = row.iter().map(|cell| cell.unwrap_or(0)).collect();
        let mut broken = counted.iter().copied().filter(|&index| {
            let condition = &constraints[index].condition;
            !condition.holds(&filled) && condition.parameters().iter().all(|&p| row[p].is_some())
        });
        if !row.contains(&None) {
            return Ok(broken.collect());
        } else if let Some(index) = broken.next() {
            return Ok(vec![index]);
        }
        let model = self
            .model
            .keeping(|index| counted.binary_search(&index).is_ok());
        let conflict = smallest_conflict(&model, &Cell::of_partial_row(row))?.unwrap_or_default();
        Ok(conflict.into_iter().map(|index| counted[index]).collect())
    }

    /// Refuses constraints that leave no row, and warns of the values that they leave in none.
    pub(super) fn check_constraints(&mut self) -> Result<(), Diagnostic> {
        let Some(&first) = self.constraint_places.first() else {
            return Ok(());
        };
        let too_hard = |error: TooHard| first.says(error.to_string());
        let mut unreachable = unreachable_values(&self.model).map_err(too_hard)?;
        if unreachable.len() == self.model.sizes().iter().sum() {
            let mut error = self.blame(&[], "no row is valid").map_err(too_hard)?;
            // The cause is often a misspelt value.
            for warning in &self.warnings {
                error.message += &format!("\n  line {}: {}", warning.place.line, warning.message);
            }
            return Err(error);
        }
        unreachable.retain(|cell| self.negative.binary_search(cell).is_err());
        // A solver takes in a run of values almost at once.
        let size = |c: &Constraint| c.condition.size() + kept_values(&c.condition) as u64 / 32;
        let size: u64 = self.model.constraints().iter().map(size).sum();
        let most = (EXPLAINED_SIZE / size).min(EXPLAINED) as usize;
        let (explained, others) = unreachable.split_at(unreachable.len().min(most));
        for &cell in explained {
            let effect = format!("no valid row has {}", quoted(&self.model.spell([cell])));
            let warning = self.blame(&[cell], &effect).map_err(too_hard)?;
            self.warnings.push(warning);
        }
        if let Some(cell) = others.first() {
            let names: Vec<String> = others
                .iter()
                .map(|&cell| self.model.spell([cell]))
                .collect();
            let names = listed(names.iter().map(String::as_str));
            let place = self.parameter_places[cell.parameter];
            let either = if most == 0 { "" } else { " either" };
            let warning = place.says(format!("no valid row has these{either}: {names}"));
            self.warnings.push(warning);
        }
        self.check_negative_values(most).map_err(too_hard)?;
        self.warnings.sort_by_key(|warning| warning.place);
        Ok(())
    }

    /// States `effect` at the last of the fewest constraints that forbid `tuple`.
    fn blame(&self, tuple: &[Cell], effect: &str) -> Result<Diagnostic, TooHard> {
        let mut conflict = smallest_conflict(&self.model, tuple)?.unwrap_or_default();
        conflict.sort_by_key(|&index| self.constraint_places[index]);
        let last = conflict.pop().unwrap_or_default();
        let mut message = format!("{effect}, because of this constraint");
        for &index in conflict.iter().take(LINES) {
            let line = self.constraint_places[index].line;
            let text = quoted(&self.model.constraints()[index].text);
            message += &format!(" and {text} on line {line}");
        }
        if conflict.len() > LINES {
            message += &format!(" and {} more", conflict.len() - LINES);
        }
        Ok(self.constraint_places[last].says(message))
    }
}
