//! Random valid rows.
//!
//! Parameters that constraints tie together form a part, and each part is drawn on its own: again
//! and again until it is valid, or from a list of its valid tuples. Both are exactly uniform. Where
//! valid tuples are too rare for the one and too many for the other, the parameters take random
//! feasible values in a random order. That favours tuples in which one value forces others, so
//! sweeps of a Metropolis chain, whose limit is uniform, follow.

use crate::generate::exhaustive::Walk;
use crate::generate::problem::{Context, Problem};
use crate::oracle::{Draft, Literal};
use crate::random::Random;
use crate::solver::TooHard;

/// Trial draws for a part, and how many must be valid for retrying to be quick, and bearable.
const PILOT: usize = 64;
const QUICK: usize = 24;
const BEARABLE: usize = 3;

/// Retries for one draw. It only keeps a lucky pilot from causing a long wait.
const TRIES: usize = 1_000;

/// The tuples to list for a part before its first draw and with each, and the most cells in all.
const LISTED_AT_FIRST: usize = 4_096;
const LISTED_EACH_DRAW: usize = 8;
const LISTED_CELLS: usize = 1 << 18;

/// Random values that a cell tries before it takes the next feasible one.
const GUESSES: usize = 8;

const SWEEPS: usize = 2;

/// The steps that drawing one cell counts as.
const CELL: u64 = 4;

pub(super) struct Drawer {
    /// The row last drawn.
    pub(super) cells: Box<[Literal]>,
    /// The parameters that no constraint ties to another.
    free: Box<[usize]>,
    parts: Vec<Part>,
    draft: Draft,
}

struct Part {
    parameters: Box<[usize]>,
    /// Its valid tuples end to end: those that `walk` has passed, or else all or none.
    listed: Vec<Literal>,
    walk: Option<Walk>,
    tries: usize,
}

impl Drawer {
    pub(super) fn new(problem: &Problem, context: &mut Context) -> Result<Self, TooHard> {
        let draft = context.oracle.blank();
        let (mut cells, mut free, mut parts) = (draft.cells.clone(), Vec::new(), Vec::new());
        for parameters in context.oracle.parts.members.clone() {
            // Every reachable value of a lone parameter is valid.
            match parameters[..] {
                [lone] => free.push(lone),
                _ => parts.push(Part::new(parameters, &mut cells, problem, context)?),
            }
        }
        let free = free.into();
        Ok(Self {
            cells,
            free,
            parts,
            draft,
        })
    }

    /// Puts a valid row in `cells`.
    pub(super) fn draw(&mut self, problem: &Problem, context: &mut Context) -> Result<(), TooHard> {
        context.oracle.spend(CELL * self.free.len() as u64)?;
        scatter(&self.free, &mut self.cells, problem, &mut context.random);
        for part in &mut self.parts {
            part.list(LISTED_EACH_DRAW, problem, context)?;
            if !part.draw_uniformly(&mut self.cells, problem, context) {
                part.build(&mut self.draft, &mut self.cells, problem, context)?;
            }
        }
        Ok(())
    }
}

impl Part {
    fn new(
        parameters: Vec<usize>,
        cells: &mut [Literal],
        problem: &Problem,
        context: &mut Context,
    ) -> Result<Self, TooHard> {
        let mut hits = 0;
        for _ in 0..PILOT {
            scatter(&parameters, cells, problem, &mut context.random);
            hits += context.oracle.obeys(cells, &parameters) as usize;
        }
        let lists = hits < QUICK && parameters.iter().all(|&p| problem.weights[p].is_empty());
        let mut part = Self {
            walk: lists.then(|| Walk::new(parameters.clone(), &context.oracle)),
            parameters: parameters.into(),
            listed: Vec::new(),
            tries: if hits < BEARABLE { 0 } else { TRIES },
        };
        part.list(LISTED_AT_FIRST, problem, context)?;
        Ok(part)
    }

    /// Takes the walk some steps on, if there is one, and gives it up once the list is too long.
    fn list(
        &mut self,
        mut steps: usize,
        problem: &Problem,
        context: &mut Context,
    ) -> Result<(), TooHard> {
        while steps > 0
            && let Some(walk) = &mut self.walk
        {
            if self.listed.len() > LISTED_CELLS {
                (self.walk, self.listed) = (None, Vec::new());
            } else if walk.advance(problem, &mut context.oracle)? {
                self.listed.extend_from_slice(&walk.tuple);
            } else {
                self.walk = None;
            }
            steps -= 1;
        }
        Ok(())
    }

    fn draw_uniformly(
        &self,
        cells: &mut [Literal],
        problem: &Problem,
        context: &mut Context,
    ) -> bool {
        let (parameters, mut index) = (&*self.parameters, 0);
        if self.walk.is_none() && !self.listed.is_empty() {
            let at = context.random.below(self.listed.len() / parameters.len()) * parameters.len();
            while index < parameters.len() {
                cells[parameters[index]] = self.listed[at + index];
                index += 1;
            }
            return true;
        }
        while index < self.tries {
            context.oracle.steps += CELL * parameters.len() as u64;
            scatter(parameters, cells, problem, &mut context.random);
            if context.oracle.obeys(cells, parameters) {
                return true;
            }
            index += 1;
        }
        false
    }

    /// Sets one feasible value after another, then offers each cell other values.
    fn build(
        &mut self,
        draft: &mut Draft,
        cells: &mut [Literal],
        problem: &Problem,
        context: &mut Context,
    ) -> Result<(), TooHard> {
        let count = self.parameters.len();
        context.oracle.steps += 10 * CELL * count as u64;
        context.random.pick(&mut self.parameters, count);
        draft.set.fill(false);
        for &parameter in &self.parameters {
            let values = &problem.reachable[parameter][..];
            let mut at = 0;
            for attempt in 0.. {
                at = match attempt < GUESSES && attempt + 1 < values.len() {
                    true => place(parameter, problem, &mut context.random),
                    false => (at + 1) % values.len(),
                };
                if context.oracle.extend(draft, &[values[at]])? {
                    break;
                }
            }
            cells[parameter] = values[at];
        }
        for step in 0..SWEEPS * count {
            let parameter = self.parameters[step % count];
            let place = place(parameter, problem, &mut context.random);
            let literal = problem.reachable[parameter][place];
            if literal != cells[parameter] && context.oracle.allows_change(cells, literal) {
                cells[parameter] = literal;
            }
        }
        Ok(())
    }
}

/// Gives some parameters random values, whatever the constraints.
fn scatter(parameters: &[usize], cells: &mut [Literal], problem: &Problem, random: &mut Random) {
    let (reachable, mut index) = (&problem.reachable[..], 0);
    while index < parameters.len() {
        let parameter = parameters[index];
        cells[parameter] = reachable[parameter][place(parameter, problem, random)];
        index += 1;
    }
}

/// A random place among the reachable values of a parameter.
#[inline(always)]
fn place(parameter: usize, problem: &Problem, random: &mut Random) -> usize {
    match &*problem.weights[parameter] {
        [] => random.below(problem.reachable[parameter].len()),
        weights => random.weighted(weights),
    }
}
