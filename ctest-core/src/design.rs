//! All that decides the rows of one test: its model, what to cover, what is invalid, and what is
//! known to fail.

#[cfg(feature = "best")]
mod best;
pub(crate) mod negative;
mod rules;

use crate::condition::Builder;
use crate::generate::{GenerateError, Options, generate_after};
use crate::sat::{Checker, TooHard};
use crate::{Cell, Constraint, Model, PartialRow, Row};
pub use rules::{Invalid, Rule};

/// Rows that are expected to fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownFailure {
    /// True of those rows.
    pub when: Constraint,
    /// Why they fail.
    pub reason: String,
}

impl KnownFailure {
    /// What to tell the user when its case does not fail.
    pub fn did_not_fail(&self) -> String {
        let reason = match &self.reason[..] {
            "" => String::new(),
            reason => format!(" ({reason})"),
        };
        let when = &self.when.text;
        format!(
            "the known failure `{when}`{reason} did not fail: remove it if it is fixed, or else narrow `when`"
        )
    }
}

/// What a test asks for. Its cells and conditions must be those of its model, or its methods may
/// panic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    /// The parameters and constraints as written.
    pub model: Model,
    /// Values that this build lacks. Constraints may still name them.
    pub absent: Vec<Cell>,
    /// What to cover, and the rows to include.
    pub options: Options,
    /// Each gets a row of its own, and the other rows avoid them all.
    pub known_failures: Vec<KnownFailure>,
    /// What is invalid, and gets negative rows.
    pub invalid: Invalid,
}

impl Design {
    /// A design with nothing absent, invalid or known to fail.
    pub fn new(model: Model, options: Options) -> Self {
        Self {
            model,
            absent: Vec::new(),
            options,
            known_failures: Vec::new(),
            invalid: Invalid::default(),
        }
    }

    /// The model whose valid rows are those that this build can run, negative ones included.
    pub fn runnable(&self) -> Model {
        self.invalid.at_most_one(&self.present())
    }

    /// The model whose valid rows are those that this build can run and that hold nothing invalid.
    pub fn valid(&self) -> Model {
        self.invalid.obeying(&self.present(), None)
    }

    /// The model without the values that this build lacks.
    pub(crate) fn present(&self) -> Model {
        self.model.restricted(self.absent.iter().map(|&cell| {
            let mut builder = Builder::new(self.model.parameters());
            let present = builder.is(cell);
            Constraint {
                text: format!("#[cfg] on {}", self.model.spell([cell])),
                condition: builder.finish(present).negated(),
            }
        }))
    }

    /// The model whose valid rows are those that hold nothing invalid and are expected to pass.
    pub fn passing(&self) -> Model {
        self.avoiding_known_failures(self.valid())
    }

    /// The model whose valid rows are those that a follow-up of `row` may use: they break no rule
    /// but the one that `row` does, and are no known failure.
    pub fn peers(&self, row: &[usize]) -> Model {
        let spared = self.invalid.broken_by(row);
        self.avoiding_known_failures(self.invalid.obeying(&self.present(), spared))
    }

    pub(crate) fn avoiding_known_failures(&self, model: Model) -> Model {
        model.and(self.known_failures.iter().map(avoid))
    }

    /// The first known failure that takes in `row`.
    pub fn known_failure(&self, row: &[usize]) -> Option<&KnownFailure> {
        self.known_failures
            .iter()
            .find(|known| known.when.condition.holds(row))
    }

    /// The rows of the test: those of `stored` that are still allowed, the included ones, passing
    /// rows from `generate` for every valid tuple that can have one, the negative rows, and a row
    /// for each known failure. A stored or included row that nothing can hold is left out.
    pub fn rows(
        &self,
        stored: &[PartialRow],
        generate: impl FnOnce(&Model, &Options) -> Result<Vec<Row>, GenerateError>,
    ) -> Result<Vec<Row>, GenerateError> {
        let steps = &mut 0;
        self.rows_from(stored, generate, &mut |model, options| {
            generate_after(steps, model, options)
        })
    }

    /// The same, with a generator for the rows of each invalid value or combination too.
    fn rows_from(
        &self,
        stored: &[PartialRow],
        generate: impl FnOnce(&Model, &Options) -> Result<Vec<Row>, GenerateError>,
        negative: negative::Generator,
    ) -> Result<Vec<Row>, GenerateError> {
        let passing = self.passing();
        let fits = |row: &&PartialRow| row.len() == passing.parameters().len();
        if let Some(index) = self.options.given.iter().position(|row| !fits(&row)) {
            return Err(GenerateError::ImpossibleGiven { index });
        }
        let mut can_pass = None;
        let mut options = self.options.clone();
        options.given.clear();
        let mut others = Vec::new();
        for given in stored.iter().filter(fits).chain(&self.options.given) {
            let can_pass = can_pass.get_or_insert_with(|| self.checker(&passing));
            if can_pass.allows(&Cell::of_partial_row(given))? {
                options.given.push(given.clone());
            } else {
                others.push(given);
            }
        }
        let valid = match generate(&passing, &options) {
            Err(GenerateError::NoValidRow) => Vec::new(),
            rows => rows?,
        };
        let negative = self.negative_rows(&mut others, negative)?;
        let rows = [valid, negative, self.failing_rows(&others)?].concat();
        if rows.is_empty() {
            return Err(GenerateError::NoValidRow);
        } else if !self.invalid.rules.is_empty() {
            self.check_size(&rows)?;
        }
        Ok(rows)
    }

    /// Rows that hold what can be run of `given`, and one for each known failure.
    fn failing_rows(&self, given: &[&PartialRow]) -> Result<Vec<Row>, TooHard> {
        let mut failing = Vec::new();
        if self.known_failures.is_empty() {
            return Ok(failing);
        }
        let (valid, runnable) = (self.valid(), self.runnable());
        let (mut is_valid, mut can_run) = (self.checker(&valid), self.checker(&runnable));
        for row in given {
            if !hold(&mut failing, row, &mut is_valid)? {
                hold(&mut failing, row, &mut can_run)?;
            }
        }
        let avoided = Vec::from_iter(self.known_failures.iter().map(avoid));
        for (index, known) in self.known_failures.iter().enumerate() {
            let mut others = avoided.clone();
            others.remove(index);
            // A negative row may be turned away before it gets to fail, and a row that two known
            // failures share stays red after one of them is mended.
            let (alone, shared) = (&others[..], &[][..]);
            for (model, avoided) in [
                (&valid, alone),
                (&valid, shared),
                (&runnable, alone),
                (&runnable, shared),
            ] {
                let model = model.restricted(avoided.iter().chain([&known.when]).cloned());
                let fails = |row: &Row| known.when.condition.holds(row) && model.allows(row);
                if failing.iter().any(fails) {
                    break;
                } else if let Some(row) = self.checker(&model).first_row(&[])? {
                    failing.push(row);
                    break;
                }
            }
        }
        Ok(failing)
    }

    fn checker(&self, model: &Model) -> Checker {
        Checker::within(model, self.options.max_steps)
    }

    fn check_size(&self, rows: &[Row]) -> Result<(), GenerateError> {
        let (rows, limit) = (rows.len() as u128, self.options.max_rows);
        match rows > limit as u128 {
            true => Err(GenerateError::TooManyRows { rows, limit }),
            false => Ok(()),
        }
    }
}

/// Adds the first row that `checker` has for `given`, unless one of `rows` holds it already.
/// Returns whether one does now.
fn hold(rows: &mut Vec<Row>, given: &PartialRow, checker: &mut Checker) -> Result<bool, TooHard> {
    let cells = Cell::of_partial_row(given);
    let holds_it = |row: &Row| crate::holds(row, &cells);
    if !rows.iter().any(holds_it) {
        rows.extend(checker.first_row(&cells)?);
    }
    Ok(rows.iter().any(holds_it))
}

fn avoid(known: &KnownFailure) -> Constraint {
    Constraint {
        text: format!("!({})", known.when.text),
        condition: known.when.condition.clone().negated(),
    }
}
