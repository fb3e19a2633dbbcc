//! Model files in the language of PICT, lowered to a [`Model`].
//!
//! ```
//! use ctest_core::pict::{self, Syntax};
//!
//! let text = r#"
//! OS:      Linux, Windows
//! Browser: Firefox, Edge
//!
//! IF [Browser] = "Edge" THEN [OS] = "Windows";
//! "#;
//! let file = pict::parse(text, Syntax::default())?;
//! assert!(file.model.allows(&[1, 1]) && !file.model.allows(&[0, 1]));
//! # Ok::<(), pict::Diagnostic>(())
//! ```

mod comparison;
mod conflicts;
mod constraints;
mod key;
mod negative;
mod parameters;
mod scanner;
mod source;
mod spreadsheet;
mod strength;
mod sub_models;

use crate::condition::Builder;
use crate::generate::Options;
use crate::suite_file::Aliases;
use crate::{Cell, Constraint, Model, limits};
use parameters::Definitions;
use source::Source;
pub use source::{Diagnostic, Place};
pub use strength::Order;
use sub_models::SubModel;

/// The separators and the case rule that a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax {
    /// Stands between values. PICT's `/d`; a comma by default.
    pub value_separator: char,
    /// Stands between the names of one value. PICT's `/a`; `|` by default.
    pub alias_separator: char,
    /// Marks a negative value. PICT's `/n`; `~` by default.
    pub negative_prefix: char,
    /// Whether names and values that differ in letter case are different. PICT's `/c`.
    pub case_sensitive: bool,
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            value_separator: ',',
            alias_separator: '|',
            negative_prefix: '~',
            case_sensitive: false,
        }
    }
}

/// All that a model file says.
#[derive(Clone, Debug)]
pub struct ModelFile {
    /// The parameters and the file's constraints, followed by one constraint for each parameter
    /// with negative values, which keeps them out of valid rows. [`Self::design`] tests them.
    pub model: Model,
    /// The weight of each value of each parameter: 1 unless the file gives another.
    pub weights: Vec<Vec<u32>>,
    /// The further names of the values that have some. A value's first name is its label.
    pub aliases: Aliases,
    /// The values marked with `~`, in ascending order. Their names keep the mark.
    pub negative: Vec<Cell>,
    /// What is allowed but likely a mistake, such as a misspelt value in a constraint.
    pub warnings: Vec<Diagnostic>,
    /// Where each parameter is defined.
    pub parameter_places: Vec<Place>,
    /// Where each of the model's constraints starts.
    pub constraint_places: Vec<Place>,
    /// The strength that a parameter asks for itself, as `name @ 3: ...`.
    own_orders: Vec<Option<usize>>,
    sub_models: Vec<SubModel>,
}

/// Reads the text of a model file. Constraints that no row can obey are an error.
pub fn parse(text: &str, syntax: Syntax) -> Result<ModelFile, Diagnostic> {
    let text = spreadsheet::restore(text, syntax.value_separator);
    let mut source = Source::new(&text, syntax);
    let mut definitions = Definitions::default();
    let mut sub_models = Vec::new();
    let mut past_parameters = false;
    let mut constraints = "";
    for line in source.statements() {
        if constraints::starts_in(line, syntax) {
            constraints = source.onward_from(line);
            break;
        }
        past_parameters |= sub_models::starts_in(line);
        if past_parameters {
            sub_models.extend(sub_models::read(line, &definitions, &mut source)?);
            if sub_models.len() > limits::SUB_MODELS {
                let message = format!("a model is limited to {} sub-models", limits::SUB_MODELS);
                return Err(source.error(line, message));
            }
        } else {
            definitions.read(line, &mut source)?;
        }
    }
    let model = definitions.model(constraints, &source)?;
    let rules = constraints::read(constraints, &definitions, &model, &mut source)?;

    let defined = &definitions.parameters;
    let mut file = ModelFile {
        model,
        weights: Vec::new(),
        aliases: Aliases::new(),
        negative: Vec::new(),
        warnings: Vec::new(),
        parameter_places: defined.iter().map(|p| source.place(p.name)).collect(),
        constraint_places: Vec::new(),
        own_orders: defined.iter().map(|p| p.order).collect(),
        sub_models,
    };
    for (place, constraint) in rules {
        file.add_constraint(place, constraint)?;
    }
    file.add_value_details(&definitions)?;
    file.warnings = source.into_warnings();
    file.check_constraints()?;
    Ok(file)
}

impl ModelFile {
    /// The generator's options for this file: its strength at some order, and its weights.
    pub fn options(&self, order: Order) -> Result<Options, Diagnostic> {
        let mut options = Options::new(self.strength(order)?);
        options.weights.clone_from(&self.weights);
        Ok(options)
    }

    fn add_constraint(&mut self, place: Place, constraint: Constraint) -> Result<(), Diagnostic> {
        self.constraint_places.push(place);
        let added = self.model.add_constraint(constraint);
        added.map_err(|error| place.says(error.to_string()))
    }

    fn add_value_details(&mut self, definitions: &Definitions) -> Result<(), Diagnostic> {
        for (parameter, definition) in definitions.parameters.iter().enumerate() {
            let values = &definition.values;
            self.weights.push(values.iter().map(|v| v.weight).collect());
            for (value, defined) in values.iter().enumerate() {
                if !defined.aliases.is_empty() {
                    let cell = Cell { parameter, value };
                    self.aliases.insert(cell, defined.aliases.clone());
                }
            }
            let negative = definition.negative_values();
            if negative.is_empty() {
                continue;
            }
            let cells = negative.iter().map(|&value| Cell { parameter, value });
            self.negative.extend(cells);
            let mut builder = Builder::new(self.model.parameters());
            let is_negative = builder.one_of(parameter, negative);
            let is_positive = builder.not(is_negative);
            let constraint = Constraint {
                text: format!("IsPositive({})", definition.name),
                condition: builder.finish(is_positive),
            };
            self.add_constraint(self.parameter_places[parameter], constraint)?;
        }
        Ok(())
    }
}
