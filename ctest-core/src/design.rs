//! All that decides the rows of one test: its model, what to cover, and what is known to fail.

use crate::condition::Builder;
use crate::generate::{GenerateError, Options};
use crate::sat::Checker;
use crate::{Cell, Constraint, Model, PartialRow, Row};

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
        format!("the known failure `{when}`{reason} did not fail: if it is fixed, remove it")
    }
}

/// What a test asks for.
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
}

impl Design {
    /// The model whose valid rows are those that this build can run.
    pub fn runnable(&self) -> Model {
        self.model.restricted(self.absent.iter().map(|&cell| {
            let mut builder = Builder::new(self.model.parameters());
            let present = builder.is(cell);
            Constraint {
                text: format!("#[cfg] on {}", self.model.spell([cell])),
                condition: builder.finish(present).negated(),
            }
        }))
    }

    /// The model whose valid rows are those that are expected to pass.
    pub fn passing(&self) -> Model {
        self.runnable()
            .restricted(self.known_failures.iter().map(avoid))
    }

    /// The first known failure that takes in `row`.
    pub fn known_failure(&self, row: &[usize]) -> Option<&KnownFailure> {
        self.known_failures
            .iter()
            .find(|known| known.when.condition.holds(row))
    }

    /// The rows of the test: those of `stored` that are still valid, the included ones, passing
    /// rows from `generate` for every tuple that can have one, and a row for each known failure.
    pub fn rows(
        &self,
        stored: &[PartialRow],
        generate: impl FnOnce(&Model, &Options) -> Result<Vec<Row>, GenerateError>,
    ) -> Result<Vec<Row>, GenerateError> {
        let (runnable, passing) = (self.runnable(), self.passing());
        let (mut can_run, mut can_pass) = (Checker::new(&runnable), Checker::new(&passing));
        let mut options = self.options.clone();
        options.given.clear();
        let mut failing: Vec<Row> = Vec::new();
        for given in stored.iter().chain(&self.options.given) {
            let cells = Cell::of_partial_row(given);
            let holds_it = |row: &Row| cells.iter().all(|cell| row[cell.parameter] == cell.value);
            if can_pass.allows(&cells)? {
                options.given.push(given.clone());
            } else if !failing.iter().any(holds_it) {
                failing.extend(can_run.first_row(&cells)?);
            }
        }
        for (index, known) in self.known_failures.iter().enumerate() {
            let possible = runnable.restricted([known.when.clone()]);
            let mut others: Vec<_> = self.known_failures.iter().map(avoid).collect();
            others.remove(index);
            // A row that two known failures share stays red after one of them is mended.
            for model in [possible.restricted(others), possible] {
                if failing.iter().any(|row| model.allows(row)) {
                    break;
                } else if let Some(row) = Checker::new(&model).first_row(&[])? {
                    failing.push(row);
                    break;
                }
            }
        }
        let mut rows = match generate(&passing, &options) {
            Err(GenerateError::NoValidRow) if !failing.is_empty() => Vec::new(),
            rows => rows?,
        };
        rows.append(&mut failing);
        Ok(rows)
    }
}

fn avoid(known: &KnownFailure) -> Constraint {
    Constraint {
        text: format!("!({})", known.when.text),
        condition: known.when.condition.clone().negated(),
    }
}
