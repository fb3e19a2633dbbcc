//! The tracefile of LCOV, with lines and branches.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::path::Path;

use crate::report::{Code, Counts};

pub struct Lcov<'a> {
    pub code: &'a Code,
    pub root: &'a Path,
}

impl Display for Lcov<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (path, file) in &self.code.files {
            let path = self.root.join(path).to_string_lossy().into_owned();
            // The format has no escapes, and a line break would start a record.
            writeln!(f, "SF:{}", path.replace(['\n', '\r'], "?"))?;
            write_branches(f, &file.counts)?;
            let lines = &file.counts.lines;
            for (line, count) in lines {
                writeln!(f, "DA:{line},{count}")?;
            }
            let hit = lines.iter().filter(|(_, count)| *count > 0).count();
            writeln!(f, "LF:{}\nLH:{hit}\nend_of_record", lines.len())?;
        }
        Ok(())
    }
}

/// Each condition on a line is a block, whose branch 0 is true and whose branch 1 is false.
fn write_branches(f: &mut Formatter<'_>, counts: &Counts) -> fmt::Result {
    let lines: HashMap<u32, u64> = counts.lines.iter().copied().collect();
    let (mut found, mut hit) = (0, 0);
    for blocks in (counts.branches).chunk_by(|a, b| a.span.start.line == b.span.start.line) {
        let line = blocks[0].span.start.line;
        for (block, condition) in blocks.iter().enumerate() {
            for (branch, count) in condition.counts.iter().enumerate() {
                let Some(count) = *count else { continue };
                // LCOV 2 refuses a number on a line that never ran, and only dashes on one that did.
                let taken = match (count, lines.get(&line)) {
                    (0, None | Some(0)) => "-".to_owned(),
                    _ => count.to_string(),
                };
                writeln!(f, "BRDA:{line},{block},{branch},{taken}")?;
                found += 1;
                hit += usize::from(count > 0);
            }
        }
    }
    writeln!(f, "BRF:{found}\nBRH:{hit}")
}
