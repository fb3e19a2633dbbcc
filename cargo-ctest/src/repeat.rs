//! Shell commands that run a case or a row again.

use std::borrow::Cow;

use ctest_core::{Cell, Tuple, label};

use crate::cargo::{Binary, Selection};
use crate::execute::Test;

/// How the run was built, so that a command needn't build again.
pub struct Repeat<'a> {
    pub selection: &'a Selection,
    pub no_coverage: bool,
}

impl Repeat<'_> {
    /// Runs one compiled case, with all its output.
    pub fn case(&self, test: &Test, case: &str) -> String {
        let ignored = if test.description.ignored {
            " --ignored"
        } else {
            ""
        };
        let (flags, case) = (self.flags(test.binary), quote(case));
        format!("cargo test {flags} -- --exact {case}{ignored}")
    }

    /// Runs one ordinary test.
    pub fn ordinary(&self, binary: &Binary, name: &str) -> String {
        let (flags, name) = (self.flags(binary), quote(name));
        format!("cargo test {flags} -- --exact {name} --include-ignored")
    }

    /// Runs any row. It names only the values of `enough` if `replay` completes those to the row.
    pub fn row(&self, test: &Test, row: &[usize], enough: &[Cell]) -> String {
        let cells: Tuple = match test.complete(enough) {
            Ok(Some(completed)) if completed == row => enough.to_vec(),
            _ => Cell::of_row(row).collect(),
        };
        self.values(test, cells)
    }

    /// Runs a row with these values.
    pub fn values(&self, test: &Test, cells: impl IntoIterator<Item = Cell>) -> String {
        let model = &test.description.design.model;
        let plain = if self.no_coverage {
            " --no-coverage"
        } else {
            ""
        };
        let (flags, name) = (self.flags(test.binary), quote(&test.name));
        let mut command = format!("cargo ctest replay {flags}{plain} {name}");
        for cell in cells {
            let name = quote(&model.parameters()[cell.parameter].name);
            command += &format!(" {name}={}", quote(&label::write(model.label(cell))));
        }
        command
    }

    fn flags(&self, binary: &Binary) -> String {
        let flags = self.selection.flags_for(binary);
        let quoted = flags
            .iter()
            .map(|f| quote(&f.to_string_lossy()).into_owned());
        quoted.collect::<Vec<_>>().join(" ")
    }
}

pub fn quote(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).expect("arguments and written labels hold no NUL")
}
