//! Shares, which are never rounded up: 100% means all.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

/// `part` out of `whole`, shown as a percentage.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub part: u64,
    pub whole: u64,
}

impl Share {
    /// A share of nothing meets no threshold.
    pub fn meets(self, threshold: Threshold) -> bool {
        let scaled = u128::from(self.part) * u128::from(100 * Threshold::UNIT);
        self.whole > 0 && scaled >= u128::from(self.whole) * u128::from(threshold.0)
    }

    /// What `name` has, if this share of its tuples doesn't meet the threshold.
    pub fn shortfall(self, name: &str, threshold: Threshold) -> Option<String> {
        let Self { part, whole } = self;
        (!self.meets(threshold)).then(|| match whole {
            0 => format!("{name} has no tuple to measure"),
            _ => format!("{name} has {self} ({part} of {whole} tuples)"),
        })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (u128::from(self.part) * 1000).checked_div(self.whole.into()) {
            None => f.pad("-"),
            Some(1000) => f.pad("100%"),
            Some(tenths) => f.pad(&format!("{}.{}%", tenths / 10, tenths % 10)),
        }
    }
}

/// A percentage to reach, held exactly as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Threshold(u64);

impl Threshold {
    const UNIT: u64 = 1_000_000_000;
    pub const ALL: Self = Self(100 * Self::UNIT);

    pub fn percent(self) -> f64 {
        self.0 as f64 / Self::UNIT as f64
    }
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim_end_matches('%').parse::<f64>() {
            Ok(percent @ 0.0..=100.0) => Ok(Self((percent * Self::UNIT as f64).round() as u64)),
            _ => Err("expected a percentage from 0 to 100".to_owned()),
        }
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent())
    }
}

/// A share of tuples to reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TwayThreshold {
    /// `None` for each test's own.
    pub strength: Option<usize>,
    pub threshold: Threshold,
}

impl FromStr for TwayThreshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (strength, threshold) = text
            .split_once(':')
            .map_or((None, text), |(t, rest)| (Some(t), rest));
        let strength = strength.map(str::parse::<NonZeroUsize>).transpose();
        Ok(Self {
            strength: strength
                .map_err(|_| "expected a strength of 1 or more before `:`")?
                .map(usize::from),
            threshold: threshold.parse()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_compared_and_shown_without_rounding_up() {
        let meets = |part, whole, text: &str| Share { part, whole }.meets(text.parse().unwrap());
        assert!(meets(57, 100, "57") && meets(999, 1000, "99.9%") && meets(0, 1, "0"));
        assert!(!meets(99_999, 100_000, "100") && !meets(2, 3, "66.67") && !meets(0, 0, "0"));
        assert_eq!(
            Share {
                part: 99_999,
                whole: 100_000
            }
            .to_string(),
            "99.9%"
        );
    }
}
