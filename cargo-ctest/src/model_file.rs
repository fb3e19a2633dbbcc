//! The model and suite files that `generate` and `measure` are given, and the words for their faults.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use ctest_core::design::Design;
use ctest_core::pict::{self, Diagnostic, ModelFile, Order, Syntax};
use ctest_core::suite_file::{self, FileRow};
use ctest_core::{Cell, label};

use crate::{files, terminal};

const SYNTAX: &str = "Model syntax";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A model in the language of PICT
    model: PathBuf,
    /// How many parameters to combine at a time, or `max` for every valid row [default: 2]
    #[arg(short = 't', long, value_name = "N|max", value_parser = order)]
    strength: Option<Order>,
    /// Ask for each negative value once, and not with every (t-1)-tuple of the other parameters
    #[arg(long)]
    invalid_once: bool,
    /// Stands between values: one character, `space` or `tab`
    #[arg(long, value_name = "C", value_parser = character, help_heading = SYNTAX)]
    #[arg(default_value_t = Syntax::default().value_separator)]
    value_separator: char,
    /// Stands between the names of one value
    #[arg(long, value_name = "C", value_parser = character, help_heading = SYNTAX)]
    #[arg(default_value_t = Syntax::default().alias_separator)]
    alias_separator: char,
    /// Marks a negative value
    #[arg(long, value_name = "C", value_parser = character, help_heading = SYNTAX)]
    #[arg(default_value_t = Syntax::default().negative_prefix)]
    negative_prefix: char,
    /// Tell names and values apart by letter case
    #[arg(long, help_heading = SYNTAX)]
    case_sensitive: bool,
}

fn order(text: &str) -> Result<Order, &'static str> {
    match text.parse::<NonZeroUsize>() {
        Ok(t) => Ok(Order::Exactly(t.get())),
        Err(_) if text.eq_ignore_ascii_case("max") => Ok(Order::Max),
        Err(_) => Err("expected a strength of 1 or more, or `max`"),
    }
}

fn character(text: &str) -> Result<char, &'static str> {
    match text {
        "space" => Ok(' '),
        "tab" => Ok('\t'),
        _ => (text.parse()).map_err(|_| "expected one character, `space` or `tab`"),
    }
}

/// A model file that has been read, with its warnings told.
pub struct Loaded<'a> {
    pub path: &'a Path,
    pub file: ModelFile,
    /// The strength, weights and negative rows that the file and the flags ask for.
    pub design: Design,
    pub t: usize,
}

impl Arguments {
    pub fn load(&self) -> Result<Loaded<'_>> {
        let syntax = Syntax {
            value_separator: self.value_separator,
            alias_separator: self.alias_separator,
            negative_prefix: self.negative_prefix,
            case_sensitive: self.case_sensitive,
        };
        let path = &self.model;
        let placed = |diagnostic: Diagnostic| anyhow!("{}:{diagnostic}", path.display());
        let file = pict::parse(&files::read_text(path)?, syntax).map_err(placed)?;
        for warning in &file.warnings {
            terminal::warning(placed(warning.clone()));
        }
        let order = self.strength.unwrap_or_default();
        let mut design = file.design(file.options(order).map_err(placed)?);
        design.invalid.once = self.invalid_once;
        Ok(Loaded {
            path,
            design,
            t: order.t(file.model.parameters().len()),
            file,
        })
    }
}

impl Loaded<'_> {
    /// The rows of a suite file, after a warning of each column that doesn't fit the model.
    pub fn read_suite(&self, path: &Path) -> Result<Vec<FileRow>> {
        let (model, name) = (&self.file.model, path.display());
        let suite = suite_file::read(
            &files::read_text(path)?,
            model,
            &self.file.aliases_to_read(),
        )
        .map_err(|error| anyhow!("{name}:{error}"))?;
        if suite.rows.is_empty() {
            terminal::warning(format_args!("{name}: the file has no rows"));
            return Ok(suite.rows);
        }
        let missing = suite.missing_columns.iter();
        let missing = missing.map(|&parameter| &model.parameters()[parameter].name);
        for (names, fault) in [
            (
                Vec::from_iter(&suite.extra_columns),
                "ignoring columns that name no parameter",
            ),
            (
                Vec::from_iter(missing),
                "every row leaves open the parameters with no column",
            ),
        ] {
            if !names.is_empty() {
                let names = Vec::from_iter(names.iter().map(|n| format!("`{}`", label::write(n))));
                let line = suite.header_line;
                terminal::warning(format_args!("{name}:{line}: {fault}: {}", names.join(", ")));
            }
        }
        Ok(suite.rows)
    }

    /// Why no valid or negative row holds these cells.
    pub fn objections(&self, row: &[Option<usize>]) -> Result<Vec<String>> {
        let (file, model) = (&self.file, &self.file.model);
        let mut negative = Cell::of_partial_row(row);
        negative.retain(|cell| file.negative.binary_search(cell).is_ok());
        if negative.len() > 1 {
            return Ok(vec![format!(
                "holds more than one negative value: {}",
                model.spell(negative)
            )]);
        }
        let broken = file.broken_by(row)?;
        // One solver found the row invalid, and the other one is asked why.
        ensure!(
            !broken.is_empty(),
            "the solvers disagree on a row, which is a bug"
        );
        let together = broken.len() > 1 && row.contains(&None);
        let rules = broken.into_iter().map(|index| {
            let text = model.constraints()[index]
                .text
                .replace(char::is_control, " ");
            let line = file.constraint_places[index].line;
            format!("`{text}` ({}:{line})", self.path.display())
        });
        Ok(if together {
            let rules = Vec::from_iter(rules).join(" or ");
            vec![format!("breaks {rules}, however it is completed")]
        } else {
            rules.map(|rule| format!("breaks {rule}")).collect()
        })
    }
}
