//! Sets of parameters listed one by one, with a flag for each of their tuples.
//!
//! This is the plain way to keep track of coverage. It costs more than the bitsets of IPOG, but
//! takes cells in any order, and works as well on a sample of the sets as on all of them.

use super::GenerateError;
use super::problem::{Context, Problem};
use super::space::{Space, binomial};
use super::table::Table;
use crate::limits;
use crate::oracle::{Draft, Literal};
use crate::random::Random;

/// Tuples at which a sample stops growing.
const SAMPLED_TUPLES: usize = 4_000_000;

/// The steps that finding a row's tuple in a set counts as.
pub(super) const LOOK: u64 = 6;

/// A parameter's part in a set.
#[derive(Clone, Copy)]
struct Member {
    parameter: u32,
    /// What each of its values adds to the number of a tuple.
    stride: u32,
}

/// A place in the search for the neediest set.
struct Sweep {
    /// No set lacks more than `most`, and none before `set` more than `next`.
    most: u32,
    next: u32,
    set: usize,
}

pub(super) struct Sets<'a> {
    reachable: &'a [Vec<Literal>],
    /// Each reachable literal's place among those of its parameter.
    digit: Box<[usize]>,
    /// The members of all sets, each set's from last to first.
    members: Box<[Member]>,
    /// For each set and past the last: where its members start, and the number of its first tuple.
    starts: Box<[(u32, u32)]>,
    /// For each parameter, the sets that have it. Those that lack nothing are dropped in time.
    sets_of: Box<[Vec<u32>]>,
    /// By the number of a tuple, whether it needs no row any more.
    pub(super) done: Box<[bool]>,
    /// For each set, how many of its tuples are not done.
    lacking: Box<[u32]>,
    sweep: Sweep,
    /// Whether these tuples must be covered, and aren't just welcome.
    pub(super) required: bool,
}

impl<'a> Sets<'a> {
    /// The sets of `t + extra` parameters of each space in lexical order, or a random `most` of
    /// them where there are more.
    pub(super) fn new(
        spaces: &[Space],
        extra: usize,
        most: Option<usize>,
        reachable: &'a [Vec<Literal>],
        random: &mut Random,
    ) -> Self {
        let (mut members, mut starts) = (Vec::new(), vec![(0, 0)]);
        let (mut sets_of, mut tuples) = (vec![Vec::new(); reachable.len()], 0);
        let room = most.map_or(u32::MAX as usize, |_| SAMPLED_TUPLES);
        for space in spaces {
            let mut parameters = space.parameters.to_vec();
            parameters.sort_unstable();
            let length = space.t + extra;
            let all = binomial(parameters.len(), length);
            let count = all.min(most.map_or(all, |most| most.div_ceil(spaces.len()) as u64));
            let mut places: Vec<usize> = (0..length).collect();
            for _ in 0..count {
                if count < all {
                    random.pick(&mut parameters, length);
                }
                let (mut stride, start) = (1_usize, members.len());
                for &place in places.iter().rev() {
                    members.push(Member {
                        parameter: parameters[place] as u32,
                        stride: stride as u32,
                    });
                    stride = stride.saturating_mul(reachable[parameters[place]].len());
                }
                if stride > room - tuples {
                    members.truncate(start);
                } else {
                    for member in &members[start..] {
                        sets_of[member.parameter as usize].push(starts.len() as u32 - 1);
                    }
                    tuples += stride;
                    starts.push((members.len() as u32, tuples as u32));
                }
                if count == all {
                    next_subset(&mut places, parameters.len());
                }
            }
        }
        let mut digit = vec![0; spaces[0].bit.len()];
        for values in reachable {
            for (place, &literal) in values.iter().enumerate() {
                digit[literal] = place;
            }
        }
        Self {
            reachable,
            digit: digit.into(),
            members: members.into(),
            lacking: starts
                .windows(2)
                .map(|pair| pair[1].1 - pair[0].1)
                .collect(),
            sweep: Sweep {
                most: u32::MAX,
                next: 0,
                set: 0,
            },
            required: false,
            starts: starts.into(),
            sets_of: sets_of.into(),
            done: vec![false; tuples].into(),
        }
    }

    /// All sets of a problem, with the tuples done that are infeasible or that `table` holds.
    pub(super) fn required(
        problem: &'a Problem,
        table: &Table,
        context: &mut Context,
    ) -> Result<Self, GenerateError> {
        if problem.tuples > limits::LISTED_TUPLES {
            let (tuples, limit) = (problem.tuples.into(), limits::LISTED_TUPLES);
            return Err(GenerateError::TooManyTuples { tuples, limit });
        }
        // Listing them is work too, and a suite that has no chance is refused before it.
        let steps = |space: &Space| space.tuples * LOOK + space.sets() * space.t as u64 * 5 * LOOK;
        context
            .oracle
            .spend(problem.spaces.iter().map(steps).sum())?;
        let mut sets = Self::new(
            &problem.spaces,
            0,
            None,
            &problem.reachable,
            &mut context.random,
        );
        sets.required = true;
        for row in &table.rows {
            sets.strike_row(row);
        }
        // A tuple with one constrained value is feasible, as that value is reachable.
        let mut constrained = vec![0_u8; sets.count()];
        for parameter in (0..problem.reachable.len()).filter(|&p| context.oracle.constrains(p)) {
            for &set in sets.having(parameter) {
                constrained[set as usize] = constrained[set as usize].saturating_add(1);
            }
        }
        for set in (0..sets.count()).filter(|&set| constrained[set] > 1) {
            for number in sets.numbers(set) {
                if !sets.done[number] && !context.oracle.is_feasible(&sets.tuple(set, number))? {
                    sets.done[number] = true;
                    sets.lacking[set] -= 1;
                }
            }
        }
        Ok(sets)
    }

    /// The first of the sets that lack most tuples, unless none lacks any.
    pub(super) fn neediest(&mut self) -> Option<usize> {
        // What a set lacks only falls, so one sweep finds all that lack the most, and the next most.
        let Sweep { most, next, set } = &mut self.sweep;
        while *most > 0 {
            while *set < self.lacking.len() {
                let lacking = self.lacking[*set];
                if lacking == *most {
                    return Some(*set);
                } else if lacking > *next {
                    *next = lacking;
                }
                *set += 1;
            }
            (*most, *next, *set) = (*next, 0, 0);
        }
        None
    }

    /// Marks as done some tuple that a set lacks, and returns its number.
    pub(super) fn take_missing(&mut self, set: usize, random: &mut Random) -> usize {
        let numbers = self.numbers(set);
        let mut number = numbers.start + random.below(numbers.len());
        while self.done[number] {
            number += 1;
            if number == numbers.end {
                number = numbers.start;
            }
        }
        self.done[number] = true;
        self.lacking[set] -= 1;
        number
    }

    pub(super) fn lacks(&self, set: usize) -> bool {
        self.lacking[set] > 0
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The numbers of a set's tuples.
    pub(super) fn numbers(&self, set: usize) -> std::ops::Range<usize> {
        self.starts[set].1 as usize..self.starts[set + 1].1 as usize
    }

    pub(super) fn having(&self, parameter: usize) -> &[u32] {
        &self.sets_of[parameter]
    }

    /// The tuple of a set with this number.
    pub(super) fn tuple(&self, set: usize, number: usize) -> Vec<Literal> {
        let ((start, first), (end, _)) = (self.starts[set], self.starts[set + 1]);
        let literal = |member: &Member| {
            let values = &self.reachable[member.parameter as usize];
            values[(number - first as usize) / member.stride as usize % values.len()]
        };
        let members = &self.members[start as usize..end as usize];
        members.iter().map(literal).collect()
    }

    /// The number of the tuple that a row holds in a set, unless one of its cells is open.
    #[inline(always)]
    pub(super) fn number(&self, set: usize, row: &Draft) -> Option<usize> {
        let (number, _) = self.locate(set, row, usize::MAX)?;
        Some(number)
    }

    /// Like [`Self::number`] with the first value for `varied`, and with that parameter's stride.
    #[inline(always)]
    fn locate(&self, set: usize, row: &Draft, varied: usize) -> Option<(usize, usize)> {
        let (mut at, end) = (self.starts[set].0 as usize, self.starts[set + 1].0 as usize);
        let (mut number, mut stride) = (self.starts[set].1 as usize, 0);
        while at < end {
            let member = self.members[at];
            let parameter = member.parameter as usize;
            if parameter == varied {
                stride = member.stride as usize;
            } else if row.set[parameter] {
                number += self.digit[row.cells[parameter]] * member.stride as usize;
            } else {
                return None;
            }
            at += 1;
        }
        Some((number, stride))
    }

    /// Marks as done the tuples that a row holds.
    pub(super) fn strike_row(&mut self, row: &Draft) {
        let mut set = 0;
        while set < self.lacking.len() {
            self.strike(set, row);
            set += 1;
        }
    }

    /// Marks as done the tuples that a row holds through one cell.
    pub(super) fn strike_cell(&mut self, row: &Draft, parameter: usize) {
        let mut list = std::mem::take(&mut self.sets_of[parameter]);
        let (sets, mut index, mut kept) = (&mut list[..], 0, 0);
        while index < sets.len() {
            let set = sets[index];
            self.strike(set as usize, row);
            sets[kept] = set;
            kept += (self.lacking[set as usize] > 0) as usize;
            index += 1;
        }
        list.truncate(kept);
        self.sets_of[parameter] = list;
    }

    #[inline(always)]
    fn strike(&mut self, set: usize, row: &Draft) {
        if self.lacking[set] > 0
            && let Some(number) = self.number(set, row)
        {
            self.lacking[set] -= !self.done[number] as u32;
            self.done[number] = true;
        }
    }

    /// How many tuples that a row holds through one cell are done, in the sets that still lack
    /// any. It stops counting past `most`.
    pub(super) fn repeats(
        &self,
        row: &Draft,
        parameter: usize,
        most: usize,
        steps: &mut u64,
    ) -> usize {
        let (sets, mut index, mut repeats) = (self.having(parameter), 0, 0);
        while index < sets.len() && repeats <= most {
            let set = sets[index] as usize;
            if self.lacking[set] > 0
                && let Some(number) = self.number(set, row)
            {
                repeats += self.done[number] as usize;
            }
            index += 1;
        }
        *steps += 4 * index as u64;
        repeats
    }

    /// For each reachable value of an open cell, how many tuples it would get done.
    pub(super) fn gains(&self, row: &Draft, parameter: usize, steps: &mut u64) -> Box<[u64]> {
        let mut gains: Box<[u64]> = vec![0; self.reachable[parameter].len()].into();
        let (sets, mut index) = (self.having(parameter), 0);
        *steps += (10 * sets.len() + gains.len()) as u64;
        while index < sets.len() {
            let set = sets[index] as usize;
            if self.lacking[set] > 0
                && let Some((number, stride)) = self.locate(set, row, parameter)
            {
                let mut value = 0;
                *steps += LOOK + gains.len() as u64;
                while value < gains.len() {
                    gains[value] += !self.done[number + value * stride] as u64;
                    value += 1;
                }
            }
            index += 1;
        }
        gains
    }
}

/// Steps ascending `places` below `end` to the next such list, if there is one.
pub(super) fn next_subset(places: &mut [usize], end: usize) -> bool {
    let length = places.len();
    let Some(moved) = (0..length).rfind(|&index| places[index] + length - index < end) else {
        return false;
    };
    places[moved] += 1;
    for index in moved + 1..length {
        places[index] = places[index - 1] + 1;
    }
    true
}
