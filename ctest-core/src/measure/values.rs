//! Sets of one parameter's values, as bits.

use crate::random::Random;

/// Values past the last word are not in the set.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub words: Vec<u64>,
}

impl Values {
    /// All those of a parameter that has `size`.
    pub fn all(size: usize) -> Self {
        let mut words = vec![u64::MAX; size.div_ceil(64)];
        words[(size - 1) / 64] >>= size.next_multiple_of(64) - size;
        Self { words }
    }

    /// Just one value.
    pub fn only(value: usize) -> Self {
        let mut words = vec![0; value / 64 + 1];
        words[value / 64] = 1 << (value % 64);
        Self { words }
    }

    pub fn contains(&self, value: usize) -> bool {
        (self.words.get(value / 64)).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    pub fn remove_all(&mut self, other: &Self) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word &= !other;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        let counts = self.words.iter().map(|word| word.count_ones() as usize);
        counts.sum()
    }

    /// A random one, unless it is empty.
    pub fn any(&self, random: &mut Random) -> Option<usize> {
        self.iter().nth(random.below(self.len()))
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        ones(self.words.iter().copied().enumerate())
    }
}

/// The indexes of the bits that are set in some words, each of which comes with its place.
pub(super) fn ones(words: impl IntoIterator<Item = (usize, u64)>) -> impl Iterator<Item = usize> {
    words.into_iter().flat_map(|(place, mut word)| {
        std::iter::from_fn(move || {
            let lowest = (word != 0).then(|| place * 64 + word.trailing_zeros() as usize);
            word &= word.wrapping_sub(1);
            lowest
        })
    })
}
