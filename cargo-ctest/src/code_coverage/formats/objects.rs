//! Finds the coverage sections in executables, shared libraries and the members of archives.
//!
//! Archives matter because the linker leaves out every module of a library that nothing calls,
//! and those are just the ones that a total must not lose.

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectSection, ReadCache, ReadRef};

/// Where an object is: a whole file, or a member of an archive.
#[derive(Clone, Debug)]
pub struct ObjectFile {
    pub path: PathBuf,
    pub member: Option<Range<u64>>,
}

/// The contents of an object's coverage sections. Before linking there are many of each kind.
#[derive(Default)]
pub struct Sections {
    pub names: Vec<Vec<u8>>,
    pub file_lists: Vec<Vec<u8>>,
    pub functions: Vec<Vec<u8>>,
}

/// The objects in a file, each with its coverage sections.
pub fn read(path: &Path) -> Result<Vec<(ObjectFile, Sections)>> {
    let located = |member| ObjectFile {
        path: path.to_owned(),
        member,
    };
    // Most of an executable is debug information, which the cache never reads.
    let file = ReadCache::new(File::open(path)?);
    if FileKind::parse(&file)? != FileKind::Archive {
        return Ok(vec![(located(None), sections(&file)?)]);
    }
    let archive = fs::read(path)?;
    let mut objects = Vec::new();
    for member in ArchiveFile::parse(&*archive)?.members() {
        let member = member?;
        if member.name().ends_with(b".rcgu.o") {
            let (start, length) = member.file_range();
            let sections = sections(member.data(&*archive)?)?;
            objects.push((located(Some(start..start + length)), sections));
        }
    }
    Ok(objects)
}

fn sections<'data>(data: impl ReadRef<'data>) -> Result<Sections> {
    let mut found = Sections::default();
    for section in object::File::parse(data)?.sections() {
        // COFF has names of its own, and before linking they end in `$M`.
        let kind = match section.name()?.trim_end_matches("$M") {
            "__llvm_prf_names" | ".lprfn" => &mut found.names,
            "__llvm_covmap" | ".lcovmap" => &mut found.file_lists,
            "__llvm_covfun" | ".lcovfun" => &mut found.functions,
            _ => continue,
        };
        kind.push(section.data()?.to_vec());
    }
    Ok(found)
}
