//! What a compiled test says of itself: lines of tab-separated fields, each led by a keyword.

use std::fmt;

use crate::design::Design;
use crate::generate::Effort;
use crate::generate::sample::Exclusion;
use crate::range::{Domain, Number, Point, Range};
use crate::{Cell, Row, label};

/// One annotated function, as it was compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// The function's name.
    pub name: String,
    /// What it asks for.
    pub design: Design,
    /// Its rows, one for each case.
    pub rows: Vec<Row>,
    /// Empty, or for each row the numbers that make it a [`Point`].
    pub drawn: Vec<Vec<(usize, Number)>>,
    /// The `rows` option as written.
    pub rows_file: Option<String>,
    /// It has `#[ignore]`.
    pub ignored: bool,
    /// It has `#[should_panic]`.
    pub should_panic: bool,
    /// `#[cfg]` has left some of its parameters or values out of this build.
    pub partial: bool,
    /// Its cases must run one at a time.
    pub serial: bool,
    /// More rows may be run to find the cause of a failure.
    pub follow_ups: bool,
}

impl Description {
    /// What each case is given.
    pub fn points(&self) -> Vec<Point> {
        let point = |(index, row): (usize, &Row)| Point {
            row: row.clone(),
            drawn: self.drawn.get(index).cloned().unwrap_or_default(),
        };
        self.rows.iter().enumerate().map(point).collect()
    }

    /// The test with `points` as its cases, and their drawn numbers as
    /// [further values](Design::widened).
    pub fn with_points(&self, points: &[Point]) -> Self {
        let (design, rows) = self.design.widened(points);
        Self {
            design,
            rows,
            drawn: Vec::new(),
            ..self.clone()
        }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Design { model, options, .. } = &self.design;
        let field = label::write;
        writeln!(f, "name\t{}", field(&self.name))?;
        for parameter in model.parameters() {
            write!(f, "parameter\t{}", field(&parameter.name))?;
            for value in &parameter.values {
                write!(f, "\t{}\t{}", field(&value.label), field(&value.source))?;
            }
            writeln!(f)?;
        }
        for (index, parameter) in model.parameters().iter().enumerate() {
            match parameter.domain {
                Domain::Listed => {}
                Domain::Call(place) => write_numbers(f, "call", [index, place])?,
                Domain::Range(Range { kind, low, high }) => {
                    writeln!(f, "range\t{index}\t{}\t{low}\t{high}", kind as usize)?;
                }
            }
        }
        for cell in &self.design.absent {
            write_numbers(f, "absent", [cell.parameter, cell.value])?;
        }
        for constraint in model.constraints() {
            writeln!(f, "constraint\t{}", field(&constraint.text))?;
        }
        for known in &self.design.known_failures {
            writeln!(
                f,
                "known_failure\t{}\t{}",
                field(&known.when.text),
                field(&known.reason)
            )?;
        }
        for rule in &self.design.invalid.rules {
            match rule.value {
                Some(cell) => write_numbers(f, "invalid", [cell.parameter, cell.value])?,
                None => writeln!(
                    f,
                    "invalid_when\t{}\t{}",
                    field(&rule.name),
                    field(&rule.when.text)
                )?,
            }
        }
        writeln!(f, "t\t{}\nseed\t{}", options.strength.t, options.seed)?;
        writeln!(f, "strategy\t{}", options.strategy)?;
        if let Some(cases) = options.cases {
            write_numbers(f, "cases", [cases])?;
        }
        let Exclusion {
            shape,
            percent,
            compactness,
        } = options.exclusion;
        if options.exclusion != Exclusion::default() {
            writeln!(f, "exclusion\t{}\t{percent}\t{compactness}", shape.name())?;
        }
        for drawn in &self.drawn {
            f.write_str("drawn")?;
            for (parameter, number) in drawn {
                write!(f, "\t{parameter}\t{number}")?;
            }
            writeln!(f)?;
        }
        for group in &options.strength.groups {
            write_numbers(
                f,
                "group",
                [group.t].into_iter().chain(group.parameters.clone()),
            )?;
        }
        for given in &options.given {
            let cells = Cell::of_partial_row(given).into_iter();
            write_numbers(
                f,
                "include",
                cells.flat_map(|cell| [cell.parameter, cell.value]),
            )?;
        }
        if let Some(path) = &self.rows_file {
            writeln!(f, "rows_file\t{}", field(path))?;
        }
        let flags = [
            ("fast", options.effort == Effort::Fast),
            ("invalid_once", self.design.invalid.once),
            ("ignored", self.ignored),
            ("should_panic", self.should_panic),
            ("partial", self.partial),
            ("serial", self.serial),
            ("no_follow_ups", !self.follow_ups),
        ];
        for (flag, _) in flags.iter().filter(|(_, set)| *set) {
            writeln!(f, "{flag}")?;
        }
        self.rows
            .iter()
            .try_for_each(|row| write_numbers(f, "row", row.iter().copied()))
    }
}

fn write_numbers(
    f: &mut fmt::Formatter<'_>,
    keyword: &str,
    numbers: impl IntoIterator<Item = usize>,
) -> fmt::Result {
    f.write_str(keyword)?;
    numbers
        .into_iter()
        .try_for_each(|number| write!(f, "\t{number}"))?;
    writeln!(f)
}
