//! Random valid rows.
//!
//! Where enough rows are valid, whole rows are drawn until one is, which is exactly uniform.
//! Otherwise the parameters take random feasible values in a random order. That favours rows in
//! which one value forces others, so sweeps of a Metropolis chain, whose limit is uniform, follow.

use crate::generate::problem::{Context, Problem};
use crate::oracle::{Draft, Literal};
use crate::random::Random;
use crate::sat::TooHard;

/// Rows are drawn whole if at least [`PILOT_HITS`] of this many trial rows are valid.
const PILOT: usize = 128;
const PILOT_HITS: usize = 4;

/// Whole rows to try for one draw. It only keeps a lucky pilot from causing a long wait.
const TRIES: usize = 1_000;

const SWEEPS: usize = 2;

pub(super) struct Drawer {
    /// The row last drawn.
    pub(super) cells: Box<[Literal]>,
    /// For each parameter, the literals that it can take.
    values: Box<[Box<[Literal]>]>,
    draft: Draft,
    order: Box<[usize]>,
    tries: usize,
}

impl Drawer {
    pub(super) fn new(problem: &Problem, context: &mut Context) -> Self {
        let draft = context.oracle.blank();
        let mut drawer = Self {
            cells: draft.cells.clone(),
            values: problem.reachable.iter().map(|v| v[..].into()).collect(),
            order: (0..draft.cells.len()).collect(),
            draft,
            tries: 0,
        };
        let mut hits = 0;
        for _ in 0..PILOT {
            hits += drawer.try_whole(problem, context) as usize;
            if hits == PILOT_HITS {
                drawer.tries = TRIES;
                break;
            }
        }
        drawer
    }

    /// Puts a valid row in `cells`.
    pub(super) fn draw(&mut self, problem: &Problem, context: &mut Context) -> Result<(), TooHard> {
        let mut tries = self.tries;
        while tries > 0 {
            if self.try_whole(problem, context) {
                return Ok(());
            }
            tries -= 1;
        }
        let count = self.order.len();
        context.random.pick(&mut self.order, count);
        self.draft.set.fill(false);
        for &parameter in &self.order {
            let values = &*self.values[parameter];
            let mut place = self.place(parameter, problem, &mut context.random);
            while !context.oracle.extend(&mut self.draft, &[values[place]])? {
                place = (place + 1) % values.len();
            }
        }
        self.cells.copy_from_slice(&self.draft.cells);
        for _ in 0..SWEEPS {
            self.sweep(problem, context);
        }
        Ok(())
    }

    /// Offers each cell a random value, which it takes if the row stays valid.
    fn sweep(&mut self, problem: &Problem, context: &mut Context) {
        let mut parameter = 0;
        while parameter < self.cells.len() {
            let place = self.place(parameter, problem, &mut context.random);
            let literal = self.values[parameter][place];
            if problem.unconstrained || context.oracle.allows_change(&mut self.cells, literal) {
                self.cells[parameter] = literal;
            }
            parameter += 1;
        }
    }

    fn try_whole(&mut self, problem: &Problem, context: &mut Context) -> bool {
        let mut parameter = 0;
        while parameter < self.cells.len() {
            let place = self.place(parameter, problem, &mut context.random);
            self.cells[parameter] = self.values[parameter][place];
            parameter += 1;
        }
        problem.unconstrained || context.oracle.is_valid(&self.cells)
    }

    #[inline(always)]
    fn place(&self, parameter: usize, problem: &Problem, random: &mut Random) -> usize {
        match &*problem.weights[parameter] {
            [] => random.below(self.values[parameter].len()),
            weights => random.weighted(weights),
        }
    }
}
