//! The `.profraw` file that an instrumented process writes as it exits.
//!
//! One is read for every case, so only the counters of functions that ran are kept, and the
//! functions' names, which are most of the file, are never unpacked.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::FunctionKey;
use super::bytes::Bytes;

const MAGIC_64_BIT: u64 = u64::from_be_bytes(*b"\xfflprofr\x81");
const MAGIC_32_BIT: u64 = u64::from_be_bytes(*b"\xfflprofR\x81");

/// A process would take months to count this far.
const IMPOSSIBLE: u64 = 1 << 56;

/// The counters of the functions that ran, in one process or summed over many.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Counters(HashMap<FunctionKey, Vec<u64>>);

impl Counters {
    /// A function's counters, or none if it never ran.
    pub fn of(&self, function: FunctionKey) -> &[u64] {
        self.0.get(&function).map_or(&[], Vec::as_slice)
    }

    /// The functions that ran, each with its counters.
    pub fn functions(&self) -> impl Iterator<Item = (&FunctionKey, &Vec<u64>)> {
        self.0.iter()
    }

    /// Adds the counters of other processes to these.
    pub fn merge(&mut self, other: &Self) {
        for (&function, counts) in &other.0 {
            self.add(function, counts.iter().copied());
        }
    }

    fn add(&mut self, function: FunctionKey, counts: impl ExactSizeIterator<Item = u64>) {
        let sums = self.0.entry(function).or_default();
        sums.resize(sums.len().max(counts.len()), 0);
        for (sum, count) in sums.iter_mut().zip(counts) {
            *sum = sum.saturating_add(count);
        }
    }

    /// Adds the counters in the contents of a `.profraw` file.
    pub fn add_raw_profile(&mut self, profile: &[u8]) -> Result<()> {
        let mut bytes = Bytes(profile);
        let header = Header::read(&mut bytes)?;
        let records = bytes.take(header.records.saturating_mul(header.record_size() as u64))?;
        bytes.take(header.padding_before_counters)?;
        let counters = bytes.take(header.counters.saturating_mul(8))?;

        for (index, record) in records.chunks_exact(header.record_size()).enumerate() {
            let own = header
                .counters_of(record, index, counters)
                .context("a function's counters lie outside the profile")?;
            let (counts, _) = own.as_chunks();
            if counts.iter().any(|count| *count != [0; 8]) {
                let mut fields = Bytes(record);
                let function = FunctionKey {
                    name: fields.u64()?,
                    body: fields.u64()?,
                };
                let counts = counts.iter().copied().map(u64::from_le_bytes);
                ensure!(
                    counts.clone().all(|count| count < IMPOSSIBLE),
                    "a counter is higher than any process can count: the profile is damaged"
                );
                self.add(function, counts);
            }
        }
        Ok(())
    }
}

/// The layout of a profile. After it come a record for each function, then all the counters.
struct Header {
    pointer_size: usize,
    /// In a record, the pointers that follow the two hashes.
    pointers: usize,
    records: u64,
    padding_before_counters: u64,
    counters: u64,
    /// How far the first counter was from the first record, in the memory of the process.
    counters_distance: u64,
}

impl Header {
    fn read(bytes: &mut Bytes) -> Result<Self> {
        let pointer_size = match bytes.u64()? {
            MAGIC_64_BIT => 8,
            MAGIC_32_BIT => 4,
            _ => bail!("it is not a little-endian LLVM profile"),
        };
        let version = bytes.u64()?;
        ensure!(
            matches!(version, 10 | 11),
            "its format, {version}, is not one that this cargo-ctest reads (10 and 11): \
             update cargo-ctest"
        );
        // Version 11 adds a second set of counters, which only code for GPUs uses.
        let (other_sizes, pointers) = if version == 10 { (4, 4) } else { (7, 5) };
        let binary_ids = bytes.u64()?;
        let records = bytes.u64()?;
        let padding_before_counters = bytes.u64()?;
        let counters = bytes.u64()?;
        bytes.take(other_sizes * 8)?;
        let counters_distance = bytes.u64()?;
        bytes.take(5 * 8)?;
        bytes.take(binary_ids)?;
        Ok(Self {
            pointer_size,
            pointers,
            records,
            padding_before_counters,
            counters,
            counters_distance,
        })
    }

    /// A record holds two hashes, the pointers, and 16 bytes that start with its counters' number.
    fn record_size(&self) -> usize {
        (16 + self.pointers * self.pointer_size + 16).next_multiple_of(8)
    }

    /// The part of `counters` that belongs to the record with this index.
    fn counters_of<'a>(&self, record: &[u8], index: usize, counters: &'a [u8]) -> Option<&'a [u8]> {
        // The first pointer is relative to the record. Its low half is enough for the offset.
        let pointer = u32::from_le_bytes(*record[16..].first_chunk()?);
        let offset = pointer
            .wrapping_add((index * self.record_size()) as u32)
            .wrapping_sub(self.counters_distance as u32);
        let tail = &record[16 + self.pointers * self.pointer_size..];
        let length = u32::from_le_bytes(*tail.first_chunk()?);
        counters.get(offset as usize..)?.get(..length as usize * 8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAN: FunctionKey = FunctionKey { name: 1, body: 2 };
    const IDLE: FunctionKey = FunctionKey { name: 3, body: 4 };

    /// Two functions, whose counters stand in the opposite order to their records.
    fn profile(version: u64) -> Vec<u8> {
        let distance = 1000_u64.wrapping_neg();
        let header = [MAGIC_64_BIT, version, 0, 2, 0, 3, 0, 0, 0, 0, distance];
        let ran = [RAN.name, RAN.body, distance + 8, 0, 0, 0, 2, 0];
        let idle = [IDLE.name, IDLE.body, distance - 64, 0, 0, 0, 1, 0];
        let words = [&header[..], &[0; 5], &ran, &idle, &[0, 7, 0]].concat();
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    #[test]
    fn counters_are_found_by_their_pointers_and_summed() {
        let mut counters = Counters::default();
        counters.add_raw_profile(&profile(10)).unwrap();
        counters.add_raw_profile(&profile(10)).unwrap();
        assert_eq!(counters.of(RAN), [14, 0]);
        assert!(counters.of(IDLE).is_empty());
    }

    #[test]
    fn a_profile_cut_short_anywhere_is_an_error() {
        let whole = profile(10);
        for length in 0..whole.len() {
            let result = Counters::default().add_raw_profile(&whole[..length]);
            assert!(result.is_err(), "{length}");
        }
    }

    #[test]
    fn a_counter_that_was_overwritten_is_an_error() {
        let mut damaged = profile(10);
        *damaged.last_mut().unwrap() = 0xaa;
        let error = Counters::default().add_raw_profile(&damaged).unwrap_err();
        assert!(error.to_string().contains("damaged"));
    }

    #[test]
    fn a_profile_with_any_byte_changed_gives_no_panic_and_no_more_counters_than_it_has() {
        let whole = profile(10);
        for (at, byte) in (0..whole.len()).flat_map(|at| [0, 1, 0x80, 0xff].map(|it| (at, it))) {
            let (mut damaged, mut counters) = (whole.clone(), Counters::default());
            damaged[at] = byte;
            if counters.add_raw_profile(&damaged).is_ok() {
                assert!(counters.functions().all(|(_, counts)| counts.len() <= 3));
            }
        }
    }

    #[test]
    fn an_unknown_format_is_refused_with_the_fix() {
        let error = Counters::default().add_raw_profile(&profile(12));
        assert!(
            error
                .unwrap_err()
                .to_string()
                .contains("update cargo-ctest")
        );
    }
}
