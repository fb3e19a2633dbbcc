//! Writes the `.profdata` file that llvm-cov reads, so that llvm-profdata is not needed.
//!
//! LLVM reads every past version of this format. Version 2 is the simplest that holds all we
//! need: a header, and a chained hash table from a function's name to its counters.

use std::collections::BTreeMap;

use super::mapping::Mapping;
use super::raw_profile::Counters;

const MAGIC: u64 = u64::from_le_bytes(*b"\xfflprofi\x81");
const VERSION: u64 = 2;
const HEADER_SIZE: usize = 40;

/// The profile of those of the mapped functions that ran.
pub fn write<'a>(mappings: impl Iterator<Item = &'a Mapping>, counters: &Counters) -> Vec<u8> {
    let mut entries: BTreeMap<(u64, &str), Vec<u64>> = BTreeMap::new();
    for mapping in mappings {
        let counts = counters.of(mapping.key);
        if !counts.is_empty() {
            let data = entries
                .entry((mapping.key.name, &mapping.name))
                .or_default();
            data.extend([mapping.key.body, counts.len() as u64]);
            data.extend(counts);
        }
    }
    let bucket_count = entries.len().next_power_of_two();
    let mut buckets = vec![Vec::new(); bucket_count];
    for (&(hash, name), data) in &entries {
        buckets[hash as usize % bucket_count].push((hash, name, data));
    }

    let mut file = vec![0; HEADER_SIZE];
    let mut table = vec![bucket_count as u64, entries.len() as u64];
    for bucket in buckets {
        table.push(file.len() as u64);
        file.extend((bucket.len() as u16).to_le_bytes());
        for (hash, name, data) in bucket {
            file.extend(bytes(&[hash, name.len() as u64, data.len() as u64 * 8]));
            file.extend(name.as_bytes());
            file.extend(bytes(data));
        }
    }
    file.resize(file.len().next_multiple_of(8), 0);
    let (unused, md5, table_offset) = (0, 0, file.len() as u64);
    file[..HEADER_SIZE].copy_from_slice(&bytes(&[MAGIC, VERSION, unused, md5, table_offset]));
    file.extend(bytes(&table));
    file
}

fn bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
