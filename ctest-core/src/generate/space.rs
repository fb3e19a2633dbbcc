//! The tuples that one strength asks of some parameters, and a number for each.

use crate::Group;
use crate::oracle::Literal;

/// Some parameters as columns, those with most values first. Their reachable values are numbered
/// through as bits.
pub(super) struct Space {
    pub(super) t: usize,
    /// Each column's parameter.
    pub(super) parameters: Box<[usize]>,
    /// Each column's first bit, and then their count.
    pub(super) first: Box<[usize]>,
    /// Each bit's literal.
    pub(super) literal: Box<[Literal]>,
    /// Each bit's column.
    pub(super) column: Box<[usize]>,
    /// Each literal's bit, or [`ABSENT`].
    pub(super) bit: Box<[usize]>,
    /// How many tuples of reachable values there are, valid or not.
    pub(super) tuples: u64,
}

/// Stands for no bit, row or literal.
pub(super) const ABSENT: usize = usize::MAX;

impl Space {
    /// The space of a group, given each parameter's reachable literals and the count of all.
    pub(super) fn new(
        group: &Group,
        reachable: &[Vec<Literal>],
        literals: usize,
        tuples: u64,
    ) -> Self {
        let sizes: Vec<u64> = (group.parameters.iter())
            .map(|&parameter| reachable[parameter].len() as u64)
            .collect();
        let mut parameters = descending(&sizes);
        let (mut first, mut literal, mut column) = (vec![0], Vec::new(), Vec::new());
        let mut bit = vec![ABSENT; literals];
        for (index, parameter) in parameters.iter_mut().enumerate() {
            *parameter = group.parameters[*parameter];
            for &value in &reachable[*parameter] {
                bit[value] = literal.len();
                literal.push(value);
                column.push(index);
            }
            first.push(literal.len());
        }
        Self {
            t: group.t,
            parameters: parameters.into(),
            first: first.into(),
            literal: literal.into(),
            column: column.into(),
            bit: bit.into(),
            tuples,
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.parameters.len()
    }

    pub(super) fn size(&self, column: usize) -> usize {
        self.first[column + 1] - self.first[column]
    }

    /// How many sets of `t` columns there are.
    pub(super) fn sets(&self) -> u64 {
        binomial(self.columns(), self.t)
    }

    /// The words that hold one bit for each value.
    pub(super) fn words(&self) -> usize {
        self.literal.len().div_ceil(64)
    }
}

/// The ways to choose `k` of `n`, or some huge number if there are too many.
pub(super) fn binomial(n: usize, k: usize) -> u64 {
    let factor = |ways: u64, i| ways.saturating_mul((n - i) as u64) / (i as u64 + 1);
    n.checked_sub(k)
        .map_or(0, |rest| (0..k.min(rest)).fold(1, factor))
}

/// The indexes of `keys` from the greatest key to the least, and in their own order among equals.
/// Keys are below 2⁴⁰ and indexes below 2²⁴.
pub(super) fn descending(keys: &[u64]) -> Vec<usize> {
    // Sorting plain numbers shares its code with the rest of the crate; each other sort would add
    // a tenth to the time that the crate takes to compile.
    let mut packed: Vec<u64> = (0..keys.len())
        .map(|index| !keys[index] << 24 | index as u64)
        .collect();
    packed.sort_unstable();
    packed
        .iter()
        .map(|key| (key & 0xff_ffff) as usize)
        .collect()
}

/// Numbers the tuples of a space densely: a combinatorial number system in mixed radix. The number
/// of the bits `b₁ < b₂ < …` is the sum of `term(j, bⱼ)`, so nested loops keep a running sum.
pub(super) struct Ranks {
    /// `terms[j * bits + bit]`.
    pub(super) terms: Box<[usize]>,
    pub(super) bits: usize,
    /// `before[j * (columns + 1) + column]` numbers are taken by `j`-tuples of earlier columns.
    before: Box<[usize]>,
    columns: usize,
}

impl Ranks {
    /// Ranks for tuples of up to `length` bits, where `unit` lowest bits share a number: 1 to
    /// number tuples, 64 to number words of them.
    pub(super) fn new(space: &Space, length: usize, unit: usize) -> Self {
        let (bits, columns) = (space.literal.len(), space.columns());
        let mut terms: Box<[usize]> = vec![0; (length + 1) * bits].into();
        let mut before: Box<[usize]> = vec![1; (length + 1) * (columns + 1)].into();
        for j in 1..=length {
            let (mut taken, mut bit) = (0, 0);
            for column in 0..=columns {
                let shorter = before[(j - 1) * (columns + 1) + column];
                let unit = if j == 1 { unit } else { 1 };
                before[j * (columns + 1) + column] = usize::div_ceil(taken, unit);
                while bit < bits && space.column[bit] == column {
                    terms[j * bits + bit] = taken / unit;
                    taken += shorter;
                    bit += 1;
                }
            }
        }
        Self {
            terms,
            bits,
            before,
            columns,
        }
    }

    /// How many numbers the tuples of `length` bits from the columns before `column` take.
    pub(super) fn before(&self, length: usize, column: usize) -> usize {
        self.before[length * (self.columns + 1) + column]
    }

    /// The highest bit of the tuple of `length` bits with this number, and the number of the rest.
    pub(super) fn split(&self, length: usize, rank: usize) -> (usize, usize) {
        let terms = &self.terms[length * self.bits..(length + 1) * self.bits];
        let bit = terms.partition_point(|&term| term <= rank) - 1;
        (bit, rank - terms[bit])
    }
}
