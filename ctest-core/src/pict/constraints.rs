//! The grammar of constraints, lowered to conditions while it is read.
//!
//! ```text
//! constraint = ("IF" either "THEN" either ["ELSE" either] | either) ";"
//! either     = both {"OR" both}
//! both       = clause {"AND" clause}
//! clause     = {"NOT"} ("(" either ")" | function | comparison)
//! ```

use super::comparison::{Comparison, Literal, Operand, Relation};
use super::key::Key;
use super::parameters::{Definitions, split_name};
use super::scanner::{Scanner, strip_word};
use super::source::{Source, is_line_break, statements};
use super::{Diagnostic, Place, Syntax};
use crate::condition::{Builder, Condition, Node, NodeId};
use crate::{Constraint, Model, limits};

/// What each value that a constraint keeps will cost its solvers, in the steps of
/// [`Source::spend`].
const KEEP_STEPS: usize = 8;

/// Whether the constraints start on this line, if it comes where a parameter could.
pub(super) fn starts_in(line: &str, syntax: Syntax) -> bool {
    let line = line.trim();
    let opens = |text: &str| text.trim_start().starts_with(['[', '(']);
    let after_if = strip_word(line, "IF");
    let after_not = strip_word(line, "NOT").map(str::trim_start);
    let negates = |text| opens(text) || strip_word(text, "NOT").is_some();
    if !(opens(line) || after_if.is_some() || after_not.is_some_and(negates)) {
        return false;
    }
    // `Iface: eth[0], eth[1]` is a parameter.
    let head = line.split(':').next().unwrap_or_default();
    let upper = head.to_ascii_uppercase();
    head.contains('[') && line.contains(']')
        || upper.contains("ISNEGATIVE")
        || upper.contains("ISPOSITIVE")
        || after_if == Some("")
        || split_name(line, syntax).is_none()
}

/// The constraints in `text`, each with the place where it starts.
pub(super) fn read(
    text: &str,
    definitions: &Definitions,
    model: &Model,
    source: &mut Source,
) -> Result<Vec<(Place, Constraint)>, Diagnostic> {
    let mut scanner = Scanner::new(text);
    let mut constraints = Vec::new();
    // One more than a model takes is enough to have it refused.
    while !scanner.rest().is_empty() && constraints.len() <= limits::CONSTRAINTS {
        let start = scanner.rest();
        let place = source.place(start);
        let mut reader = Reader {
            scanner: &mut scanner,
            source,
            definitions,
            builder: Builder::new(model.parameters()),
            depth: 0,
            most_values: 0,
        };
        if let Some(root) = reader.constraint()? {
            let condition = reader.builder.finish(root);
            source.spend(start, kept_values(&condition) * KEEP_STEPS)?;
            let lines: Vec<&str> = statements(scanner.since(start)).map(str::trim).collect();
            let text = lines.join(" ").trim_end_matches([';', ' ']).to_owned();
            constraints.push((place, Constraint { text, condition }));
        }
    }
    Ok(constraints)
}

/// How many values the leaves of a condition list.
pub(super) fn kept_values(condition: &Condition) -> usize {
    let kept = |node: &Node| match node {
        Node::OneOf { values, .. } => values.len(),
        _ => 0,
    };
    condition.nodes().iter().map(kept).sum()
}

/// A statement about a row, or nothing if it names an unknown parameter.
type Read = Result<Option<NodeId>, Diagnostic>;

struct Reader<'r, 'a, 's> {
    scanner: &'r mut Scanner<'a>,
    source: &'r mut Source<'s>,
    definitions: &'r Definitions<'r>,
    builder: Builder<'r>,
    depth: usize,
    /// Of any parameter named so far, which bounds the work of negating or merging leaves.
    most_values: usize,
}

impl<'a> Reader<'_, 'a, '_> {
    fn constraint(&mut self) -> Read {
        if !self.scanner.take("IF") {
            let invariant = self.either()?;
            self.require(";", "`AND`, `OR` or `;`")?;
            return Ok(invariant);
        }
        let premise = self.either()?;
        self.require("THEN", "`AND`, `OR` or `THEN`")?;
        let then = self.either()?;
        let mut otherwise = None;
        if self.scanner.take("ELSE") {
            otherwise = self.either()?;
            self.require(";", "`AND`, `OR` or `;`")?;
        } else {
            self.require(";", "`AND`, `OR`, `ELSE` or `;`")?;
        }
        // As in PICT, an unknown parameter in one branch leaves the other in force.
        let Some(premise) = premise.filter(|_| then.or(otherwise).is_some()) else {
            return Ok(None);
        };
        let then = then.map(|then| self.builder.implies(premise, then));
        let otherwise = otherwise.map(|otherwise| self.builder.any([premise, otherwise]));
        Ok(Some(self.builder.all(then.into_iter().chain(otherwise))))
    }

    fn either(&mut self) -> Read {
        let inputs = self.series("OR", Self::both)?;
        Ok(inputs.map(|inputs| self.builder.any(inputs)))
    }

    fn both(&mut self) -> Read {
        let inputs = self.series("AND", Self::clause)?;
        Ok(inputs.map(|inputs| self.builder.all(inputs)))
    }

    fn series(
        &mut self,
        joiner: &str,
        item: fn(&mut Self) -> Read,
    ) -> Result<Option<Vec<NodeId>>, Diagnostic> {
        let mut items = vec![item(self)?];
        while self.scanner.take(joiner) {
            items.push(item(self)?);
        }
        Ok(items.into_iter().collect())
    }

    fn clause(&mut self) -> Read {
        let start = self.scanner.rest();
        let mut negated = false;
        while self.scanner.take("NOT") {
            negated = !negated;
        }
        let inner = if self.scanner.take("(") {
            self.bracketed(start)?
        } else if self.scanner.take("ISNEGATIVE") {
            self.is_negative()?
        } else if self.scanner.take("ISPOSITIVE") {
            negated = !negated;
            self.is_negative()?
        } else {
            self.comparison()?
        };
        if self.builder.node_count() > limits::CONDITION_NODES {
            let limit = limits::CONDITION_NODES;
            let message = format!("this constraint is past the limit of {limit} terms: split it");
            return Err(self.source.error(start, message));
        }
        Ok(inner.map(|node| {
            if negated {
                self.builder.not(node)
            } else {
                node
            }
        }))
    }

    fn bracketed(&mut self, start: &str) -> Read {
        if self.depth == limits::NESTING {
            let message = format!("brackets are limited to a depth of {}", limits::NESTING);
            return Err(self.source.error(start, message));
        }
        self.depth += 1;
        let inner = self.either()?;
        self.depth -= 1;
        self.require(")", "`AND`, `OR` or `)`")?;
        self.source.spend(start, self.most_values)?;
        Ok(inner)
    }

    /// The argument of `IsNegative`: one parameter, or none for any of them.
    fn is_negative(&mut self) -> Read {
        let start = self.scanner.rest();
        if !start.starts_with('(') {
            return Err(self.scanner.expected("`(`", self.source));
        }
        let name = self.scanner.enclosed(')', self.source)?;
        let parameters = match name.trim_start().trim_end_matches(is_line_break) {
            "" => 0..self.definitions.parameters.len(),
            name => match self.find(name, start) {
                Some(parameter) => parameter..parameter + 1,
                None => return Ok(None),
            },
        };
        let mut leaves = Vec::new();
        for parameter in parameters {
            let definition = &self.definitions.parameters[parameter];
            self.source.spend(start, definition.values.len())?;
            leaves.push(self.builder.one_of(parameter, definition.negative_values()));
        }
        Ok(Some(self.builder.any(leaves)))
    }

    fn comparison(&mut self) -> Read {
        let start = self.scanner.rest();
        if !start.starts_with('[') {
            let wanted = "a parameter, as `[name]`";
            return Err(self.scanner.expected(wanted, self.source));
        }
        let left = self.parameter()?;
        let (relation, negated) = self.relation()?;
        let right = if relation == Relation::In {
            Some(Operand::Literals(self.set()?))
        } else if self.scanner.rest().starts_with('[') {
            self.parameter()?.map(Operand::Parameter)
        } else {
            Some(Operand::Literals(vec![self.literal()?]))
        };
        let (Some(left), Some(right)) = (left, right) else {
            return Ok(None);
        };
        let comparison = Comparison {
            text: self.scanner.since(start),
            definitions: &self.definitions.parameters,
            left,
            relation,
        };
        let node = comparison.lower(&right, &mut self.builder, self.source)?;
        Ok(Some(if negated {
            self.builder.not(node)
        } else {
            node
        }))
    }

    fn parameter(&mut self) -> Result<Option<usize>, Diagnostic> {
        let start = self.scanner.rest();
        let name = self.scanner.enclosed(']', self.source)?;
        Ok(self.find(&name, start))
    }

    fn find(&mut self, name: &str, start: &str) -> Option<usize> {
        let definitions = self.definitions;
        let Some(parameter) = definitions.find(name, self.source.syntax) else {
            let message = || definitions.unknown(name, "this rule is ignored");
            self.source.warn(start, message);
            return None;
        };
        let values = definitions.parameters[parameter].values.len();
        self.most_values = self.most_values.max(values);
        Some(parameter)
    }

    /// A relation, and whether it is negated.
    fn relation(&mut self) -> Result<(Relation, bool), Diagnostic> {
        const SIGNS: [(&str, Relation, bool); 6] = [
            ("=", Relation::Equal, false),
            ("<>", Relation::Equal, true),
            ("<=", Relation::AtMost, false),
            (">=", Relation::AtLeast, false),
            ("<", Relation::Below, false),
            (">", Relation::Above, false),
        ];
        for (sign, relation, negated) in SIGNS {
            if self.scanner.take(sign) {
                return Ok((relation, negated));
            }
        }
        let negated = self.scanner.take("NOT");
        if self.scanner.take("IN") {
            return Ok((Relation::In, negated));
        }
        let choices = match negated {
            true => "`IN` or `LIKE`",
            false => "`=`, `<>`, `<`, `<=`, `>`, `>=`, `IN` or `LIKE`",
        };
        self.require("LIKE", choices)?;
        Ok((Relation::Like, negated))
    }

    fn set(&mut self) -> Result<Vec<Literal<'a>>, Diagnostic> {
        self.require("{", "a set of values, as `{1, 2}`")?;
        let mut literals = vec![self.literal()?];
        while self.scanner.take(",") {
            literals.push(self.literal()?);
        }
        self.require("}", "`,` or `}`")?;
        Ok(literals)
    }

    fn literal(&mut self) -> Result<Literal<'a>, Diagnostic> {
        let start = self.scanner.rest();
        let key = if start.starts_with('"') {
            Key::text(
                &self.scanner.enclosed('"', self.source)?,
                self.source.syntax,
            )
        } else if let Some(number) = self.scanner.number() {
            Key::Number(number)
        } else {
            let wanted = "a number, or text in double quotes";
            return Err(self.scanner.expected(wanted, self.source));
        };
        let text = self.scanner.since(start);
        Ok(Literal { text, key })
    }

    fn require(&mut self, word: &str, choices: &str) -> Result<(), Diagnostic> {
        self.scanner.require(word, choices, self.source)
    }
}
