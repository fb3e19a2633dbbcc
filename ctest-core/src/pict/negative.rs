//! Values marked with `~`, as the rules of a [`Design`].

use std::collections::HashSet;

use super::ModelFile;
use crate::Model;
use crate::design::{Design, Invalid, Rule};
use crate::excerpt::{listed, quoted};
use crate::generate::Options;
use crate::sat::{TooHard, unreachable_values};
use crate::suite_file::Aliases;

impl ModelFile {
    /// The design whose rows are the valid ones that `options` asks for, and negative ones for
    /// each value marked with `~`.
    pub fn design(&self, options: Options) -> Design {
        Design {
            invalid: self.invalid(),
            ..Design::new(self.written(), options)
        }
    }

    /// The aliases for reading a suite, in which a negative value may lack its mark unless another
    /// value is then meant.
    pub fn aliases_to_read(&self) -> Aliases {
        let mut aliases = self.aliases.clone();
        for cells in self.negative.chunk_by(|a, b| a.parameter == b.parameter) {
            let values = &self.model.parameters()[cells[0].parameter].values;
            let taken: HashSet<String> = values.iter().map(|v| v.label.to_lowercase()).collect();
            for &cell in cells {
                let bare: String = self.model.label(cell).chars().skip(1).collect();
                if !bare.is_empty() && !taken.contains(&bare.to_lowercase()) {
                    aliases.entry(cell).or_default().push(bare);
                }
            }
        }
        aliases
    }

    fn invalid(&self) -> Invalid {
        let rule = |&cell| Rule::value(&self.model, cell);
        Invalid {
            rules: self.negative.iter().map(rule).collect(),
            once: false,
        }
    }

    /// How many of the model's constraints stand in the file.
    pub(super) fn own_constraints(&self) -> usize {
        let added = self.negative.chunk_by(|a, b| a.parameter == b.parameter);
        self.model.constraints().len() - added.count()
    }

    /// The model with those alone.
    fn written(&self) -> Model {
        let own = self.own_constraints();
        self.model.keeping(|index| index < own)
    }

    /// Warns of the negative values that no row can hold alone, with the reason for the first
    /// `explained`.
    pub(super) fn check_negative_values(&mut self, explained: usize) -> Result<(), TooHard> {
        if self.negative.is_empty() {
            return Ok(());
        }
        let (model, invalid) = (self.written(), self.invalid());
        let unreachable = unreachable_values(&invalid.at_most_one(&model))?;
        let lost = |(cell, _): &(_, _)| unreachable.binary_search(*cell).is_ok();
        let lost = self.negative.iter().zip(&invalid.rules).filter(lost);
        for (count, (cell, rule)) in lost.enumerate() {
            let value = quoted(&rule.when.text);
            let mut message =
                format!("{value} is not tested: it can never be a row's only negative value");
            if count < explained {
                let conflict = invalid
                    .conflict(&model, Some(rule), &[])?
                    .unwrap_or_default();
                let texts: Vec<String> =
                    conflict.iter().map(|text| text.replace('`', "")).collect();
                message += &format!(", because of {}", listed(texts.iter().map(String::as_str)));
            }
            let place = self.parameter_places[cell.parameter];
            self.warnings.push(place.says(message));
        }
        Ok(())
    }
}
