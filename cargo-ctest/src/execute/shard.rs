//! One of several jobs that share out a run.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The `index`th of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    pub count: u16,
    pub index: u16,
}

impl Shard {
    /// Keeps this shard's part of all the work. It is dealt out in turn, so that a slow test
    /// spreads over the shards.
    pub fn keep<T>(self, work: &mut Vec<T>) {
        let mut turns = (1..=self.count).cycle();
        work.retain(|_| turns.next() == Some(self.index));
    }

    /// This shard's part of `total` pieces of work, where neighbours had better stay together.
    pub fn stretch(self, total: usize) -> Range<usize> {
        let end = |index: u16| (total * usize::from(index)).div_ceil(self.count.into());
        end(self.index - 1)..end(self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.parse(), count.parse()) {
            (Ok(index @ 1..), Ok(count)) if index <= count => Ok(Self { count, index }),
            _ => Err("expected K/N, such as `1/4`, with K from 1 to N and N at most 65535"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
