//! Whether a partial row can still become a valid one.
//!
//! Each partial row carries a valid whole row as its witness. To set a cell, change the witness
//! and mend what breaks by a backtracking search over the open cells. Only a search that runs long
//! goes to the [`fallback`]. Every answer is exact, so nothing built on answers depends on how they
//! were found; the open cells of a witness do, and must never decide a row.

mod compile;
mod diagram;
mod fallback;

use std::ops::Range;

use crate::condition::Condition;
use crate::sat::TooHard;
use crate::{Model, Row};
use diagram::{Diagrams, FALSE, Root};
use fallback::Fallback;

/// One value of one parameter, numbered through the whole model.
pub(crate) type Literal = usize;

/// The numbering of a model's literals.
#[derive(Clone)]
pub(crate) struct Literals {
    /// Each parameter's first literal, and then their count.
    pub(crate) first: Box<[Literal]>,
    /// Each literal's parameter.
    pub(crate) parameter: Box<[usize]>,
}

impl Literals {
    fn new(model: &Model) -> Self {
        let (mut first, mut parameter) = (vec![0], Vec::new());
        for index in 0..model.parameters().len() {
            parameter.resize(parameter.len() + model.size(index), index);
            first.push(parameter.len());
        }
        let (first, parameter) = (first.into(), parameter.into());
        Self { first, parameter }
    }

    pub(crate) fn parameters(&self) -> usize {
        self.first.len() - 1
    }

    pub(crate) fn count(&self) -> usize {
        self.parameter.len()
    }

    pub(crate) fn of(&self, parameter: usize) -> Range<Literal> {
        self.first[parameter]..self.first[parameter + 1]
    }

    pub(crate) fn row(&self, cells: &[Literal]) -> Row {
        let (mut row, mut parameter) = (cells.to_vec(), 0);
        let values = &mut row[..];
        while parameter < values.len() {
            values[parameter] -= self.first[parameter];
            parameter += 1;
        }
        row
    }
}

/// A partial row that some valid row holds.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// A valid row that agrees with the set cells.
    pub(crate) cells: Box<[Literal]>,
    /// Which cells are decided. Any may be opened again.
    pub(crate) set: Box<[bool]>,
}

#[derive(Clone, Copy)]
enum Rule<'a> {
    Diagram(Root),
    /// Too large for a diagram: it can be evaluated, but only the fallback can mend it.
    Opaque(&'a Condition),
}

/// Answers questions about the valid rows of one model.
pub(crate) struct Oracle<'a> {
    pub(crate) literals: Literals,
    model: &'a Model,
    diagrams: Diagrams,
    /// For each literal, the rules that a valid row may break by taking it.
    threatened: Box<[Box<[Rule<'a>]>]>,
    blank: Draft,
    fallback: Option<Fallback>,
    /// What the cells that the current question has set held before.
    trail: Vec<Literal>,
    /// How many more branches its search may take.
    branches: usize,
}

impl<'a> Oracle<'a> {
    /// The oracle of a model, or `None` if it has no valid row.
    pub(crate) fn new(model: &'a Model) -> Result<Option<Self>, TooHard> {
        let literals = Literals::new(model);
        let conditions: Vec<_> = model.constraints().iter().map(|c| &c.condition).collect();
        let (mut diagrams, roots) = compile::apart(&conditions, &literals);
        let mut threatened = vec![Vec::new(); literals.count()];
        for (condition, roots) in conditions.into_iter().zip(roots) {
            let Some(roots) = roots else {
                for parameter in condition.parameters() {
                    for literal in literals.of(parameter) {
                        threatened[literal].push(Rule::Opaque(condition));
                    }
                }
                continue;
            };
            for root in roots {
                if root == FALSE {
                    return Ok(None);
                }
                for literal in diagrams.threats(root, &literals) {
                    let rules = &mut threatened[literal];
                    if !matches!(rules.last(), Some(&Rule::Diagram(last)) if last == root) {
                        rules.push(Rule::Diagram(root));
                    }
                }
            }
        }
        let mut blank = Draft {
            cells: literals.first[..literals.parameters()].into(),
            set: vec![false; literals.parameters()].into(),
        };
        let mut oracle = Self {
            literals,
            model,
            diagrams,
            threatened: threatened.into_iter().map(Vec::into).collect(),
            blank: Draft::default(),
            fallback: None,
            trail: blank.cells.to_vec(),
            branches: 0,
        };
        let valid = oracle.settle(&mut blank)?;
        oracle.blank = blank;
        Ok(valid.then_some(oracle))
    }

    /// A draft with every cell open.
    pub(crate) fn blank(&self) -> Draft {
        self.blank.clone()
    }

    /// Whether a constraint may have a say in this parameter.
    pub(crate) fn constrains(&self, parameter: usize) -> bool {
        let mut literals = self.literals.of(parameter);
        literals.any(|literal| !self.threatened[literal].is_empty())
    }

    /// Whether some valid row holds `tuple`.
    pub(crate) fn is_feasible(&mut self, tuple: &[Literal]) -> Result<bool, TooHard> {
        let mut blank = std::mem::take(&mut self.blank);
        let feasible = self.admits(&mut blank, tuple);
        self.blank = blank;
        feasible
    }

    /// Whether some valid row holds `draft` and `tuple`, whose cells are open in it and stay so.
    pub(crate) fn admits(&mut self, draft: &mut Draft, tuple: &[Literal]) -> Result<bool, TooHard> {
        let feasible = self.extend(draft, tuple);
        for &literal in tuple {
            draft.set[self.literals.parameter[literal]] = false;
        }
        feasible
    }

    /// Sets the cells of `tuple` in `draft`, if some valid row holds both.
    pub(crate) fn extend(&mut self, draft: &mut Draft, tuple: &[Literal]) -> Result<bool, TooHard> {
        if let [literal] = *tuple {
            let parameter = self.literals.parameter[literal];
            if draft.cells[parameter] == literal
                || !draft.set[parameter] && self.allows_change(&mut draft.cells, literal)
            {
                draft.cells[parameter] = literal;
                draft.set[parameter] = true;
                return Ok(true);
            }
        }
        self.trail.clear();
        let mut feasible = true;
        for &literal in tuple {
            let parameter = self.literals.parameter[literal];
            if draft.set[parameter] {
                feasible &= draft.cells[parameter] == literal;
            } else {
                self.assign(draft, literal);
            }
        }
        feasible = feasible && self.settle(draft)?;
        if !feasible {
            self.undo(draft, 0);
        }
        Ok(feasible)
    }

    /// Whether the valid row `cells` would stay valid with `literal`. It is left as it was.
    pub(crate) fn allows_change(&self, cells: &mut [Literal], literal: Literal) -> bool {
        let parameter = self.literals.parameter[literal];
        let old = cells[parameter];
        cells[parameter] = literal;
        let allowed = self.broken(cells, literal).is_none();
        cells[parameter] = old;
        allowed
    }

    /// For each parameter, the part of the model that it is the first of, or nothing. A constraint
    /// names parameters of one part only.
    pub(crate) fn parts(&self) -> Vec<Vec<usize>> {
        let mut leader: Vec<usize> = (0..self.literals.parameters()).collect();
        for constraint in self.model.constraints() {
            let named = constraint.condition.parameters();
            for &parameter in &named {
                let (one, other) = (leader[named[0]], leader[parameter]);
                if one != other {
                    for joined in leader.iter_mut().filter(|l| **l == one.max(other)) {
                        *joined = one.min(other);
                    }
                }
            }
        }
        let mut parts = vec![Vec::new(); leader.len()];
        for parameter in 0..leader.len() {
            parts[leader[parameter]].push(parameter);
        }
        parts
    }

    /// Whether `cells` obeys the constraints on one of the [`Self::parts`].
    pub(crate) fn obeys(&self, cells: &[Literal], part: &[usize]) -> bool {
        let mut index = 0;
        while index < part.len() && self.broken(cells, cells[part[index]]).is_none() {
            index += 1;
        }
        index == part.len()
    }

    /// A rule that `cells` breaks, among those that `literal` threatens.
    fn broken(&self, cells: &[Literal], literal: Literal) -> Option<Rule<'a>> {
        let (rules, mut index) = (&*self.threatened[literal], 0);
        while index < rules.len() {
            let holds = match rules[index] {
                Rule::Diagram(root) => self.diagrams.holds(root, cells, &self.literals),
                Rule::Opaque(condition) => condition.holds(&self.literals.row(cells)),
            };
            if !holds {
                return Some(rules[index]);
            }
            index += 1;
        }
        None
    }

    fn assign(&mut self, draft: &mut Draft, literal: Literal) {
        let parameter = self.literals.parameter[literal];
        self.trail.push(draft.cells[parameter]);
        draft.cells[parameter] = literal;
        draft.set[parameter] = true;
    }

    fn undo(&mut self, draft: &mut Draft, length: usize) {
        while self.trail.len() > length {
            let old = self.trail.pop().expect("the trail is not empty");
            let parameter = self.literals.parameter[old];
            draft.cells[parameter] = old;
            draft.set[parameter] = false;
        }
    }

    /// Makes the witness valid again after the changes on the trail, if its open cells can.
    fn settle(&mut self, draft: &mut Draft) -> Result<bool, TooHard> {
        let asked = self.trail.len();
        self.branches = Fallback::patience(self.fallback.as_ref());
        if let Some(feasible) = self.mend(draft, 0) {
            for &old in &self.trail[asked..] {
                draft.set[self.literals.parameter[old]] = false;
            }
            return Ok(feasible);
        }
        self.undo(draft, asked);
        let (model, literals) = (self.model, &self.literals);
        let fallback = self
            .fallback
            .get_or_insert_with(|| Fallback::new(model, literals));
        fallback.complete(draft, literals)
    }

    /// The search behind [`Self::settle`], from one place on the trail. `None` if it gives up.
    fn mend(&mut self, draft: &mut Draft, mut checked: usize) -> Option<bool> {
        let length = self.trail.len();
        let root = loop {
            if checked == length {
                return Some(true);
            }
            let literal = draft.cells[self.literals.parameter[self.trail[checked]]];
            match self.broken(&draft.cells, literal) {
                None => checked += 1,
                Some(Rule::Diagram(root)) => break root,
                Some(Rule::Opaque(_)) => return None,
            }
        };
        let Some(&[.., remedy]) = self.diagrams.remedy(root, draft, &self.literals) else {
            return Some(false);
        };
        let values = self.literals.of(self.literals.parameter[remedy]);
        for literal in (remedy..values.end).chain(values.start..remedy) {
            self.branches = self.branches.checked_sub(1)?;
            self.assign(draft, literal);
            if self.mend(draft, checked)? {
                return Some(true);
            }
            self.undo(draft, length);
        }
        Some(false)
    }
}
