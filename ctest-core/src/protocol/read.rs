//! Reads a description back from the text that a compiled test gave.

use std::fmt;
use std::str::FromStr;

use super::Description;
use crate::design::{Design, Invalid, KnownFailure, Rule};
use crate::generate::sample::{Exclusion, Shape};
use crate::generate::{Effort, Options};
use crate::range::{Domain, Kind, Range};
use crate::{Cell, Group, Model, Parameter, PartialRow, Value, label, language};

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
        partial: flag("partial"),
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
            partial: true,
            serial: true,
            follow_ups: false,
        };
        assert_eq!(description.to_string().parse(), Ok(description));
    }
}
