//! Parameters that stand for a range of numbers.
//!
//! The values of such a parameter are its boundary values: the ends, their neighbours, 0 and ±1
//! (after Wei et al., 2012, section 2.2), and each number that a constraint names, with its
//! neighbours. So no constraint can tell a number between two boundary values from the lower one.
//!
//! ```
//! use ctest_core::range::{Kind, Range};
//!
//! let range = Range { kind: Kind::Integer, low: -1, high: 100 };
//! assert_eq!(range.boundaries(&[50]), [-1, 0, 1, 49, 50, 51, 99, 100]);
//! ```

mod draw;
#[cfg(feature = "stream")]
mod explorer;
mod point;

use crate::{Parameter, Value};
#[cfg(feature = "stream")]
pub use explorer::Explorer;
pub use point::{Point, Scale};

/// The place of a number among those of its [`Kind`], so that neighbours differ by 1. An integer
/// other than a `u128` is its own place.
pub type Number = i128;

/// How places stand for numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Any integer type but `u128`.
    Integer,
    /// Shifted down by 2¹²⁷.
    U128,
    /// The bits of the magnitude, with the sign.
    F32,
    /// Likewise.
    F64,
}

/// All the numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// What the ends stand for.
    pub kind: Kind,
    /// The least.
    pub low: Number,
    /// The greatest.
    pub high: Number,
}

impl Kind {
    #[cfg(feature = "descriptions")]
    pub(crate) const ALL: [Self; 4] = [Self::Integer, Self::U128, Self::F32, Self::F64];

    /// Whether its numbers are floats.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The place of an integer, if this kind has it.
    pub fn of_integer(self, integer: i128) -> Option<Number> {
        match self {
            Self::Integer => Some(integer),
            Self::U128 => (integer >= 0).then_some(integer ^ i128::MIN),
            _ => self.of_float(integer as f64),
        }
    }

    /// The place of the nearest finite float, if this is a kind of float.
    pub fn of_float(self, float: f64) -> Option<Number> {
        let magnitude: Number = match self {
            Self::F32 if (float as f32).is_finite() => (float.abs() as f32).to_bits().into(),
            Self::F64 if float.is_finite() => float.abs().to_bits().into(),
            _ => return None,
        };
        Some(if float < 0.0 { -magnitude } else { magnitude })
    }

    /// The number at a place, as near as an `f64` gets.
    pub fn float(self, number: Number) -> f64 {
        match self {
            Self::Integer => number as f64,
            Self::U128 => self.cell(number) as f64,
            Self::F32 => f32::from_bits(self.cell(number) as u32).into(),
            Self::F64 => f64::from_bits(self.cell(number) as u64),
        }
    }

    /// The bits of the number at a place, which is how a test is given it.
    pub fn cell(self, number: Number) -> u128 {
        let negative = u128::from(number < 0);
        match self {
            Self::Integer => number as u128,
            Self::U128 => (number ^ i128::MIN) as u128,
            Self::F32 => number.unsigned_abs() | negative << 31,
            Self::F64 => number.unsigned_abs() | negative << 63,
        }
    }

    /// The number at a place, as a Rust literal.
    pub fn write(self, number: Number) -> String {
        match self {
            Self::Integer => number.to_string(),
            Self::U128 => self.cell(number).to_string(),
            Self::F32 => format!("{:?}", self.float(number) as f32),
            Self::F64 => format!("{:?}", self.float(number)),
        }
    }

    /// The place of a number in decimal.
    pub fn read(self, text: &str) -> Option<Number> {
        match self {
            Self::Integer => text.parse().ok(),
            Self::U128 => Some(text.parse::<u128>().ok()? as i128 ^ i128::MIN),
            Self::F32 => self.of_float(text.parse::<f32>().ok()?.into()),
            Self::F64 => self.of_float(text.parse().ok()?),
        }
    }
}

impl Range {
    /// Every finite number of the primitive type with this name.
    pub fn of_type(name: &str) -> Option<Self> {
        let bits = match name.get(1..)? {
            "size" => 64,
            bits @ ("8" | "16" | "32" | "64" | "128") => bits.parse().ok()?,
            _ => return None,
        };
        let (kind, high) = match name {
            "u128" => (Kind::U128, i128::MAX),
            "f32" => (Kind::F32, f32::MAX.to_bits().into()),
            "f64" => (Kind::F64, f64::MAX.to_bits().into()),
            _ if name.starts_with('u') => (Kind::Integer, i128::MAX >> (127 - bits)),
            _ if name.starts_with('i') => (Kind::Integer, i128::MAX >> (128 - bits)),
            _ => return None,
        };
        let low = match kind {
            Kind::Integer if name.starts_with('u') => 0,
            Kind::Integer | Kind::U128 => !high,
            _ => -high,
        };
        Some(Self { kind, low, high })
    }

    /// Whether `number` is one of its own.
    pub fn contains(&self, number: Number) -> bool {
        self.low <= number && number <= self.high
    }

    /// Its boundary values in ascending order, given the numbers that constraints name.
    pub fn boundaries(&self, named: &[Number]) -> Vec<Number> {
        let mut numbers = Vec::new();
        numbers.extend([-1, 0, 1].iter().filter_map(|&n| self.kind.of_integer(n)));
        for number in named.iter().chain(&[self.low, self.high]) {
            numbers.extend([-1, 0, 1].map(|step| number.saturating_add(step)));
        }
        numbers.retain(|&number| self.contains(number));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = self.kind;
        write!(f, "{}..={}", kind.write(self.low), kind.write(self.high))
    }
}

/// What the values of a parameter stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Domain {
    /// Themselves alone.
    #[default]
    Listed,
    /// The boundary values of a range, and perhaps numbers outside it. The source of each is what
    /// [`Kind::write`] gives.
    Range(Range),
    /// The calls that may stand at this place of a sequence, from 0. The first value is no call,
    /// and the next place is the next parameter.
    Call(usize),
}

impl Parameter {
    /// A parameter with the boundary values of `range`, given the numbers that constraints name.
    pub fn ranged(name: impl Into<String>, range: Range, named: &[Number]) -> Self {
        let values = range.boundaries(named).into_iter();
        let values = values.map(|number| Value::from(range.kind.write(number)));
        Self {
            domain: Domain::Range(range),
            ..Self::new(name, values)
        }
    }

    /// Its range, if it has one.
    pub fn range(&self) -> Option<Range> {
        match self.domain {
            Domain::Range(range) => Some(range),
            _ => None,
        }
    }

    /// The number that a value is, if the parameter has a range.
    pub fn number(&self, value: usize) -> Option<Number> {
        self.range()?.kind.read(&self.values[value].source)
    }

    /// What a test is given for a value: the bits of its number, or else its index.
    pub fn cell(&self, value: usize) -> u128 {
        match (self.range(), self.number(value)) {
            (Some(range), Some(number)) => range.kind.cell(number),
            _ => value as u128,
        }
    }
}
