//! A seeded source of numbers that is the same everywhere and quick when unoptimised.

/// 2⁶⁴ over the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..end`, where `end` is below 2³².
    pub(crate) fn below(&mut self, end: usize) -> usize {
        (((self.next() >> 32) * end as u64) >> 32) as usize
    }

    /// Moves a random `count` of `items` to the front, in a random order.
    pub(crate) fn pick(&mut self, items: &mut [usize], count: usize) {
        for place in 0..count {
            items.swap(place, place + self.below(items.len() - place));
        }
    }

    /// An index, drawn in proportion to `weights`, which are not all 0.
    pub(crate) fn weighted(&mut self, weights: &[u64]) -> usize {
        let (mut rest, mut index) = (self.next() % weights.iter().sum::<u64>(), 0);
        while rest >= weights[index] {
            rest -= weights[index];
            index += 1;
        }
        index
    }
}

/// A hash for tables whose keys are lists of small numbers.
pub(crate) fn hash(words: &[usize]) -> u32 {
    let (mut hash, mut index) = (0_u64, 0);
    while index < words.len() {
        hash = (hash ^ (words[index] as u64 + 1)).wrapping_mul(GOLDEN);
        index += 1;
    }
    (hash >> 32) as u32
}
