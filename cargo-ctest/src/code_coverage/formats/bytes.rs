//! Reads the fields of a binary format in order, and fails where the data ends too soon.

use anyhow::{Context, Result, anyhow};

/// The part of some data that has not been read yet.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        let (taken, rest) = (self.0)
            .split_at_checked(usize::try_from(length)?)
            .context("the data is cut short")?;
        self.0 = rest;
        Ok(taken)
    }

    pub fn u32(&mut self) -> Result<u32> {
        Ok(u32::from_le_bytes(self.take(4)?.try_into()?))
    }

    pub fn u64(&mut self) -> Result<u64> {
        Ok(u64::from_le_bytes(self.take(8)?.try_into()?))
    }

    pub fn leb128(&mut self) -> Result<u64> {
        Ok(leb128::read::unsigned(&mut self.0)?)
    }

    /// Skips what pads a record of this length to a multiple of 8. The last record has no padding.
    pub fn skip_padding(&mut self, length: u64) {
        let padding = length.wrapping_neg() % 8;
        self.0 = self.0.get(padding as usize..).unwrap_or_default();
    }

    /// A block that starts with its plain length and its zlib length, which is 0 if it is plain.
    pub fn block(&mut self) -> Result<Vec<u8>> {
        match (self.leb128()?, self.leb128()?) {
            (plain, 0) => Ok(self.take(plain)?.to_vec()),
            (_, packed) => miniz_oxide::inflate::decompress_to_vec_zlib(self.take(packed)?)
                .map_err(|error| anyhow!("{error}")),
        }
    }
}
