//! What a compiled test says of itself: lines of tab-separated fields, each led by a keyword.

use std::fmt;
use std::str::FromStr;

use crate::design::{Design, Invalid, KnownFailure, Rule};
use crate::generate::sample::{Exclusion, Shape};
use crate::generate::{Effort, Options};
use crate::range::{Domain, Kind, Number, Point, Range};
use crate::{Cell, Group, Model, Parameter, PartialRow, Row, Value, label, language};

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

/// The text is not a description that this version wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnreadableDescription;

impl fmt::Display for UnreadableDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the description of the test can't be read")
    }
}

impl std::error::Error for UnreadableDescription {}

impl FromStr for Description {
    type Err = UnreadableDescription;

    fn from_str(text: &str) -> Result<Self, UnreadableDescription> {
        read(text).ok_or(UnreadableDescription)
    }
}

fn read(text: &str) -> Option<Description> {
    let fields = |line: &str| {
        line.split('\t')
            .map(|f| label::read(f).into_owned())
            .collect()
    };
    let lines: Vec<Vec<String>> = text.lines().map(fields).collect();
    let all = |keyword: &'static str| {
        lines
            .iter()
            .filter(move |line| line[0] == keyword)
            .map(|line| &line[1..])
    };
    let first = |keyword| all(keyword).next()?.first();
    let flag = |keyword| all(keyword).next().is_some();
    let numbers = |keyword| {
        let parse = |line: &[String]| line.iter().map(|number| number.parse().ok()).collect();
        all(keyword).map(parse).collect::<Option<Vec<Vec<usize>>>>()
    };

    let parameter = |line: &[String]| {
        let (name, values) = line.split_first()?;
        let value = |[label, source]: &[String; 2]| Value {
            label: label.clone(),
            source: source.clone(),
        };
        Some(Parameter::new(name, values.as_chunks().0.iter().map(value)))
    };
    let mut parameters: Vec<_> = all("parameter").map(parameter).collect::<Option<_>>()?;
    for line in numbers("call")? {
        parameters.get_mut(*line.first()?)?.domain = Domain::Call(*line.get(1)?);
    }
    for line in all("range") {
        let [index, kind, low, high] = line else {
            return None;
        };
        parameters.get_mut(index.parse::<usize>().ok()?)?.domain = Domain::Range(Range {
            kind: *Kind::ALL.get(kind.parse::<usize>().ok()?)?,
            low: low.parse().ok()?,
            high: high.parse().ok()?,
        });
    }
    let mut model = Model::new(parameters).ok()?;
    let constraints: Vec<String> = all("constraint").map(<[String]>::concat).collect();
    model.constrain(&constraints.join(";")).ok()?;
    let known_failure = |line: &[String]| {
        Some(KnownFailure {
            when: language::parse(&model, line.first()?).ok()?.pop()?,
            reason: line.get(1)?.clone(),
        })
    };

    let sizes = model.sizes();
    let cell = |&[parameter, value]: &[usize; 2]| {
        (value < *sizes.get(parameter)?).then_some(Cell { parameter, value })
    };
    let mut options = Options::new(first("t")?.parse::<usize>().ok()?);
    options.seed = first("seed")?.parse().ok()?;
    options.strategy = first("strategy")?.parse().ok()?;
    options.effort = if flag("fast") {
        Effort::Fast
    } else {
        Effort::Default
    };
    options.cases = numbers("cases")?.concat().pop();
    if let Some([shape, percent, compactness]) = all("exclusion").next() {
        options.exclusion = Exclusion {
            shape: Shape::ALL.into_iter().find(|known| known.name() == shape)?,
            percent: percent.parse().ok()?,
            compactness: compactness.parse().ok()?,
        };
    }
    let mut drawn = Vec::new();
    for line in all("drawn") {
        let mut numbers = Vec::new();
        for [parameter, number] in line.as_chunks().0 {
            numbers.push((parameter.parse().ok()?, number.parse().ok()?));
        }
        drawn.push(numbers);
    }
    for line in numbers("group")? {
        let (&t, parameters) = line.split_first()?;
        let parameters = parameters.to_vec();
        options.strength.groups.push(Group { t, parameters });
    }
    for line in numbers("include")? {
        let mut row: PartialRow = vec![None; sizes.len()];
        for pair in line.as_chunks().0 {
            let cell = cell(pair)?;
            row[cell.parameter] = Some(cell.value);
        }
        options.given.push(row);
    }
    let mut rules = Vec::new();
    for pair in numbers("invalid")?.concat().as_chunks().0 {
        rules.push(Rule::value(&model, cell(pair)?));
    }
    for line in all("invalid_when") {
        let when = language::parse(&model, line.get(1)?).ok()?.pop()?;
        rules.push(Rule::condition(&line[0], when));
    }
    let once = flag("invalid_once");
    let absent = numbers("absent")?.concat();
    Some(Description {
        name: first("name")?.clone(),
        drawn,
        rows: numbers("row").filter(|rows| rows.iter().all(|row| model.allows(row)))?,
        design: Design {
            absent: absent
                .as_chunks()
                .0
                .iter()
                .map(cell)
                .collect::<Option<_>>()?,
            known_failures: all("known_failure")
                .map(known_failure)
                .collect::<Option<_>>()?,
            invalid: Invalid { rules, once },
            model,
            options,
        },
        rows_file: first("rows_file").cloned(),
        ignored: flag("ignored"),
        should_panic: flag("should_panic"),
        serial: flag("serial"),
        follow_ups: !flag("no_follow_ups"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_reads_back_whatever_its_text_holds() {
        let odd = Value {
            label: "a\tb\n".into(),
            source: "\"a\\tb\\n\"".into(),
        };
        let text = Parameter::new("text", [odd, "".into(), "\"".into()]);
        let mut model = Model::new(vec![text, Parameter::new("on", ["false", "true"])]).unwrap();
        model
            .constrain("on // why\n => text != \"\"; text != \"\\\"\" || on")
            .unwrap();
        let mut options = Options::new(1);
        (options.seed, options.effort) = (u64::MAX, Effort::Fast);
        (options.cases, options.exclusion.shape) = (Some(9), Shape::Cube);
        options.given = vec![vec![None, Some(1)]];
        options.strength.groups = vec![Group {
            t: 2,
            parameters: vec![1, 0],
        }];
        let description = Description {
            name: "é".into(),
            design: Design {
                known_failures: vec![KnownFailure {
                    when: language::parse(&model, "!on").unwrap().remove(0),
                    reason: String::new(),
                }],
                absent: vec![Cell {
                    parameter: 0,
                    value: 2,
                }],
                invalid: Invalid {
                    rules: vec![
                        Rule::value(
                            &model,
                            Cell {
                                parameter: 0,
                                value: 0,
                            },
                        ),
                        Rule::condition("off", language::parse(&model, "!on").unwrap().remove(0)),
                    ],
                    once: true,
                },
                model,
                options,
            },
            rows: vec![vec![0, 1], vec![1, 0]],
            drawn: vec![vec![], vec![(0, i128::MIN)]],
            rows_file: Some(" rows.tsv".into()),
            ignored: true,
            should_panic: false,
            serial: true,
            follow_ups: false,
        };
        assert_eq!(description.to_string().parse(), Ok(description));
    }
}
