//! Whether a partial row can still become a valid one.
//!
//! Each partial row carries a valid whole row as its witness. To set a cell, change the witness
//! and mend what breaks by a backtracking search over the open cells. Only a search that runs long
//! goes to the [`fallback`]. Every answer is exact, so nothing built on answers depends on how they
//! were found; the open cells of a witness do, and must never decide a row.

mod compile;
mod diagram;
mod fallback;
mod literals;
mod parts;
mod widest;

use crate::Model;
use crate::condition::Condition;
use crate::solver::TooHard;
use diagram::{Diagrams, FALSE, Root};
pub(crate) use literals::{Literal, Literals};
use parts::Parts;

/// The steps that a branch of the search counts as.
const BRANCH: u64 = 10;

/// A partial row that some valid row holds.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// A valid row that agrees with the set cells.
    pub(crate) cells: Box<[Literal]>,
    /// Which cells are decided. Any may be opened again.
    pub(crate) set: Box<[bool]>,
}

#[derive(Clone, Copy)]
enum Rule {
    Diagram(Root),
    /// The index of a condition that is too large for a diagram: it can be evaluated, but only the
    /// fallback can mend it.
    Opaque(usize),
}

/// Answers questions about the valid rows of one model.
pub(crate) struct Oracle {
    pub(crate) literals: Literals,
    pub(crate) parts: Parts,
    diagrams: Diagrams,
    /// Each with the steps that it takes to evaluate.
    opaque: Vec<(Condition, u64)>,
    /// For each literal, the rules that a valid row may break by taking it.
    threatened: Box<[Box<[Rule]>]>,
    blank: Draft,
    /// What the cells that the current question has set held before.
    trail: Vec<Literal>,
    /// How many more branches its search may take.
    branches: usize,
    /// The [steps](crate::limits::STEPS) taken so far, and those after which it gives up.
    pub(crate) steps: u64,
    pub(crate) max_steps: u64,
}

impl Oracle {
    /// The oracle of a model, or `None` if it has no valid row.
    pub(crate) fn new(model: &Model, max_steps: u64) -> Result<Option<Self>, TooHard> {
        let literals = Literals::new(model);
        let conditions: Vec<_> = model.constraints().iter().map(|c| &c.condition).collect();
        let mut steps = 0;
        let (mut diagrams, roots) = compile::apart(&conditions, &literals, &mut steps);
        let (mut threatened, mut opaque) = (vec![Vec::new(); literals.count()], Vec::new());
        for (condition, roots) in conditions.iter().zip(roots) {
            let Some(roots) = roots else {
                for parameter in condition.parameters() {
                    steps += literals.of(parameter).len() as u64 * BRANCH;
                    for literal in literals.of(parameter) {
                        threatened[literal].push(Rule::Opaque(opaque.len()));
                    }
                }
                opaque.push(((*condition).clone(), condition.size()));
                if steps > max_steps {
                    return Err(TooHard);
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
            parts: Parts::new(&conditions, literals.parameters()),
            literals,
            diagrams,
            opaque,
            threatened: threatened.into_iter().map(Vec::into).collect(),
            blank: Draft::default(),
            trail: Vec::new(),
            branches: 0,
            steps,
            max_steps,
        };
        for part in 0..oracle.parts.members.len() {
            let members = oracle.parts.members[part].iter();
            oracle.trail = members.map(|&parameter| blank.cells[parameter]).collect();
            if !oracle.settle(&mut blank)? {
                return Ok(None);
            }
        }
        oracle.blank = blank;
        Ok(Some(oracle))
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
        if self.steps > self.max_steps {
            return Err(TooHard);
        }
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
        let answer = if feasible {
            self.settle(draft)
        } else {
            Ok(false)
        };
        if !matches!(answer, Ok(true)) {
            self.undo(draft, 0);
        }
        answer
    }

    /// Whether the valid row `cells` would stay valid with `literal`. It is left as it was.
    pub(crate) fn allows_change(&mut self, cells: &mut [Literal], literal: Literal) -> bool {
        let parameter = self.literals.parameter[literal];
        let old = cells[parameter];
        cells[parameter] = literal;
        let allowed = self.broken(cells, literal).is_none();
        cells[parameter] = old;
        allowed
    }

    /// Whether `cells` obeys the constraints on the parameters of one part.
    pub(crate) fn obeys(&mut self, cells: &[Literal], part: &[usize]) -> bool {
        let mut index = 0;
        while index < part.len() && self.broken(cells, cells[part[index]]).is_none() {
            index += 1;
        }
        index == part.len()
    }

    /// A rule that `cells` breaks, among those that `literal` threatens.
    fn broken(&mut self, cells: &[Literal], literal: Literal) -> Option<Rule> {
        let (rules, mut index) = (&*self.threatened[literal], 0);
        while index < rules.len() {
            let holds = match rules[index] {
                Rule::Diagram(root) => {
                    (self.diagrams).holds(root, cells, &self.literals.first, &mut self.steps)
                }
                Rule::Opaque(index) => {
                    let (condition, steps) = &self.opaque[index];
                    self.steps += steps + cells.len() as u64;
                    condition.holds(&self.literals.row(cells))
                }
            };
            if !holds {
                return Some(rules[index]);
            }
            index += 1;
        }
        None
    }

    /// Books some steps, which may be the caller's own, and gives up if there are too many.
    pub(crate) fn spend(&mut self, steps: u64) -> Result<(), TooHard> {
        self.steps = self.steps.saturating_add(steps);
        match self.steps > self.max_steps {
            true => Err(TooHard),
            false => Ok(()),
        }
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
        self.branches = match self.trail[..] {
            [] => 0,
            [first, ..] => self.parts.patience(self.literals.parameter[first]),
        };
        if let Some(feasible) = self.mend(draft, 0) {
            for &old in &self.trail[asked..] {
                draft.set[self.literals.parameter[old]] = false;
            }
            return Ok(feasible);
        }
        self.undo(draft, asked);
        self.spend(draft.cells.len() as u64)?;
        // The witness changes only once every part has agreed.
        let (mut mended, mut done) = (draft.clone(), Vec::new());
        for &old in &self.trail {
            let part = self.parts.of[self.literals.parameter[old]];
            if !done.contains(&part) {
                done.push(part);
                let (steps, most) = (&mut self.steps, self.max_steps);
                if !(self.parts).complete(part, &mut mended, &self.literals, steps, most)? {
                    return Ok(false);
                }
            }
        }
        *draft = mended;
        Ok(true)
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
        let remedy = (self.diagrams).remedy(root, draft, &self.literals, &mut self.steps);
        let Some(&[.., remedy]) = remedy else {
            return Some(false);
        };
        let values = self.literals.of(self.literals.parameter[remedy]);
        for literal in (remedy..values.end).chain(values.start..remedy) {
            self.branches = self.branches.checked_sub(1)?;
            self.steps += BRANCH;
            self.assign(draft, literal);
            if self.mend(draft, checked)? {
                return Some(true);
            }
            self.undo(draft, length);
        }
        Some(false)
    }
}
