//! The coverage mapping in a binary: for each function, its places in the source and how their
//! counts follow from its counters.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::bytes::Bytes;
use super::objects::Sections;
use super::{FunctionKey, hash};
use crate::code_coverage::counts::{Branch, Function, Position, Region, Span};
use crate::code_coverage::sums::FunctionSums;

/// What LLVM calls version 7.
const VERSION: u32 = 6;

/// A source file as the compiler named it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct MappedFile {
    /// The folder that the compiler ran in.
    pub compiled_in: PathBuf,
    pub path: PathBuf,
}

/// One function, or one instantiation of a generic function.
#[derive(Debug)]
pub struct Mapping {
    pub key: FunctionKey,
    /// The mangled name.
    pub name: String,
    pub file: Arc<MappedFile>,
    pub regions: Vec<(Span, Term)>,
    /// Each condition, with how often it was true and false.
    pub branches: Vec<(Span, [Term; 2])>,
    expressions: Vec<[Term; 2]>,
    /// The indexes of the expressions, each after those of its operands.
    order: Vec<usize>,
}

/// A count. The indexes are those of a counter, or of the expression that holds two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Zero,
    Counter(usize),
    Difference(usize),
    Sum(usize),
}

impl Mapping {
    /// False if no machine code exists for it, as for a generic function that is never used.
    pub fn is_compiled(&self) -> bool {
        self.regions.iter().any(|&(_, term)| term != Term::Zero)
    }

    /// The function's counts, given its counters.
    pub fn evaluate(&self, counters: &[u64]) -> Function<'_> {
        self.sums(counters).counts(&self.name)
    }

    /// The same, in the form that adds up over runs.
    pub fn sums(&self, counters: &[u64]) -> FunctionSums {
        let count = self.counter(counters);
        let mut function = FunctionSums {
            name: self.name.clone(),
            hash: format!("{:x}", self.key.body),
            compiled: self.is_compiled(),
            regions: Vec::new(),
            branches: Vec::new(),
        };
        for &(span, term) in &self.regions {
            let count = count(term);
            function.regions.push(Region { span, count });
        }
        for &(span, terms) in &self.branches {
            let counts = terms.map(|term| (term != Term::Zero).then(|| count(term)));
            function.branches.push(Branch { span, counts });
        }
        function
    }

    /// Those of its regions, then those of its conditions' outcomes.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let regions = self.regions.iter().map(|&(_, term)| term);
        regions.chain(self.branches.iter().flat_map(|&(_, terms)| terms))
    }

    /// Gives the value of each of its terms.
    pub fn counter(&self, counters: &[u64]) -> impl Fn(Term) -> i64 {
        let mut operands = vec![[0; 2]; self.expressions.len()];
        for &index in &self.order {
            operands[index] = self.expressions[index].map(|it| it.value(counters, &operands));
        }
        move |term| term.value(counters, &operands)
    }
}

impl Term {
    fn value(self, counters: &[u64], operands: &[[i64; 2]]) -> i64 {
        match self {
            Self::Zero => 0,
            Self::Counter(index) => counters.get(index).map_or(0, |&count| count as i64),
            Self::Difference(index) => operands[index][0].wrapping_sub(operands[index][1]),
            Self::Sum(index) => operands[index][0].wrapping_add(operands[index][1]),
        }
    }

    fn expression(self) -> Option<usize> {
        match self {
            Self::Difference(index) | Self::Sum(index) => Some(index),
            Self::Zero | Self::Counter(_) => None,
        }
    }
}

/// Operands first. A long `match` nests them too deeply for recursion.
fn order_of_evaluation(expressions: &[[Term; 2]]) -> Result<Vec<usize>> {
    let operands = |index: usize| expressions[index].into_iter().filter_map(Term::expression);
    let mut users = vec![0_usize; expressions.len()];
    for operand in (0..expressions.len()).flat_map(operands) {
        users[operand] += 1;
    }
    let mut unused = Vec::from_iter((0..expressions.len()).filter(|&index| users[index] == 0));
    let mut order = Vec::new();
    while let Some(index) = unused.pop() {
        order.push(index);
        for operand in operands(index) {
            users[operand] -= 1;
            unused.extend((users[operand] == 0).then_some(operand));
        }
    }
    ensure!(
        order.len() == expressions.len(),
        "a count depends on itself"
    );
    order.reverse();
    Ok(order)
}

/// The mappings in one object.
pub fn read(sections: &Sections) -> Result<Vec<Mapping>> {
    let names = read_names(&sections.names)?;
    let file_lists = read_file_lists(&sections.file_lists)?;
    let mut mappings = Vec::new();
    for section in &sections.functions {
        let mut bytes = Bytes(section);
        while !bytes.is_empty() {
            let (name, length, body) = (bytes.u64()?, bytes.u32()?.into(), bytes.u64()?);
            let files = file_lists.get(&bytes.u64()?);
            let files = files.context("a function has no list of files")?;
            let key = FunctionKey { name, body };
            let name = names.get(&name).context("a function has no name")?;
            mappings.push(read_function(Bytes(bytes.take(length)?), key, name, files)?);
            bytes.skip_padding(28 + length);
        }
    }
    Ok(mappings)
}

fn read_names(sections: &[Vec<u8>]) -> Result<HashMap<u64, String>> {
    let mut names = HashMap::new();
    for section in sections {
        let mut bytes = Bytes(section);
        while let Some(&first) = bytes.0.first() {
            if first == 0 {
                bytes.take(1)?;
                continue;
            }
            for name in String::from_utf8(bytes.block()?)?.split('\x01') {
                names.insert(hash(name.as_bytes()), name.to_owned());
            }
        }
    }
    Ok(names)
}

fn read_file_lists(sections: &[Vec<u8>]) -> Result<HashMap<u64, Vec<Arc<MappedFile>>>> {
    let mut lists = HashMap::new();
    for section in sections {
        let mut bytes = Bytes(section);
        while !bytes.is_empty() {
            let (_, length, _, version) = (bytes.u32()?, bytes.u32()?, bytes.u32()?, bytes.u32()?);
            ensure!(
                version == VERSION,
                "its coverage format, {}, is not the one that this cargo-ctest reads ({}): \
                 update cargo-ctest",
                u64::from(version) + 1,
                VERSION + 1
            );
            let list = bytes.take(length.into())?;
            lists.insert(hash(list), read_file_list(Bytes(list))?);
            bytes.skip_padding(length.into());
        }
    }
    Ok(lists)
}

/// The first name in a list is the folder that the others are relative to.
fn read_file_list(mut bytes: Bytes) -> Result<Vec<Arc<MappedFile>>> {
    let count = bytes.leb128()?;
    let block = bytes.block()?;
    let mut bytes = Bytes(&block);
    let mut paths = Vec::new();
    for _ in 0..count {
        let length = bytes.leb128()?;
        paths.push(Path::new(str::from_utf8(bytes.take(length)?)?));
    }
    let file = |path| MappedFile {
        compiled_in: paths[0].to_owned(),
        path: paths[0].join(path),
    };
    Ok(paths.iter().map(file).map(Arc::new).collect())
}

fn read_function(
    mut bytes: Bytes,
    key: FunctionKey,
    name: &str,
    files: &[Arc<MappedFile>],
) -> Result<Mapping> {
    ensure!(
        bytes.leb128()? == 1,
        "a function is mapped to several files, which this cargo-ctest can't read: \
         update cargo-ctest"
    );
    let file = files.get(bytes.leb128()? as usize);
    let mut mapping = Mapping {
        key,
        name: name.to_owned(),
        file: file.context("a function has no file")?.clone(),
        regions: Vec::new(),
        branches: Vec::new(),
        expressions: Vec::new(),
        order: Vec::new(),
    };
    let expressions = bytes.leb128()?;
    let pair = |bytes: &mut Bytes| -> Result<_> {
        let first = term(bytes.leb128()?, expressions)?;
        Ok([first, term(bytes.leb128()?, expressions)?])
    };
    for _ in 0..expressions {
        mapping.expressions.push(pair(&mut bytes)?);
    }
    mapping.order = order_of_evaluation(&mapping.expressions)?;

    const BRANCH: u64 = 4 << 3;
    let mut line = 0;
    for _ in 0..bytes.leb128()? {
        // A region starts with its count, whose spare bits give another kind when it is zero.
        match bytes.leb128()? {
            BRANCH => {
                let terms = pair(&mut bytes)?;
                mapping.branches.push((span(&mut bytes, &mut line)?, terms));
            }
            code if code == 0 || code & 3 != 0 => {
                let term = term(code, expressions)?;
                mapping.regions.push((span(&mut bytes, &mut line)?, term));
            }
            _ => bail!(
                "it has a kind of region that this cargo-ctest can't read: update cargo-ctest"
            ),
        }
    }
    Ok(mapping)
}

fn term(encoded: u64, expressions: u64) -> Result<Term> {
    let (tag, index) = (encoded & 3, encoded >> 2);
    ensure!(tag < 2 || index < expressions, "an expression is missing");
    let index = index as usize;
    Ok(match tag {
        0 => Term::Zero,
        1 => Term::Counter(index),
        2 => Term::Difference(index),
        _ => Term::Sum(index),
    })
}

/// Lines are stored as distances: from the start of the region before, then from this one's.
fn span(bytes: &mut Bytes, line: &mut u32) -> Result<Span> {
    let mut next = || anyhow::Ok(u32::try_from(bytes.leb128()?)?);
    *line = line.saturating_add(next()?);
    let start = Position::new(*line, next()?);
    let end = Position::new(line.saturating_add(next()?), next()?);
    Ok(Span { start, end })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One region, at 3:4 to 5:6, that counts counter 0 minus counter 1.
    const DIFFERENCE: [u8; 11] = [1, 0, 1, 0b001, 0b101, 1, 0b010, 3, 4, 2, 6];

    fn function(bytes: &[u8]) -> Result<Mapping> {
        let files = read_file_list(Bytes(&[1, 2, 0, 1, b'a']))?;
        read_function(Bytes(bytes), FunctionKey { name: 0, body: 0 }, "f", &files)
    }

    #[test]
    fn a_negative_count_is_not_coverage() {
        let mapping = function(&DIFFERENCE).unwrap();
        let count = |counters: [u64; 2]| mapping.evaluate(&counters).regions[0].count;
        assert_eq!((count([5, 2]), count([2, 5])), (3, 0));
    }

    #[test]
    fn a_count_that_depends_on_itself_is_an_error() {
        let mut circular = DIFFERENCE;
        circular[3] = 0b010;
        assert!(function(&circular).is_err());
    }

    #[test]
    fn a_sum_of_very_many_counters_needs_no_deep_stack() {
        let mut mapping = function(&DIFFERENCE).unwrap();
        let links = (1..200_000).map(|next| [Term::Counter(0), Term::Sum(next)]);
        mapping.expressions = links.chain([[Term::Counter(0), Term::Zero]]).collect();
        mapping.order = order_of_evaluation(&mapping.expressions).unwrap();
        assert_eq!(mapping.counter(&[2])(Term::Sum(0)), 400_000);
    }

    #[test]
    fn a_mapping_cut_short_anywhere_is_an_error() {
        assert!((0..DIFFERENCE.len()).all(|length| function(&DIFFERENCE[..length]).is_err()));
    }
}
