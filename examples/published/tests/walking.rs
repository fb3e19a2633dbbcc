//! `walkdir` against a plain recursive walk, on a tree with links, a loop and an empty folder.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use ctest_macros::combinatorial;
use walkdir::WalkDir;

fn tree(name: &str) -> PathBuf {
    let top = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("walking")
        .join(name);
    let _ = fs::remove_dir_all(&top);
    for folder in &["tree/a/b/c", "tree/empty", "tree/pruned", "tree/z"] {
        fs::create_dir_all(top.join(folder)).unwrap();
    }
    for file in &[
        "file",
        "tree/a/b/c/1",
        "tree/a/2",
        "tree/pruned/3",
        "tree/z/4",
    ] {
        fs::write(top.join(file), "").unwrap();
    }
    for (link, to) in &[
        ("link", "tree"),
        ("tree/a/b/up", ".."),
        ("tree/over", "z"),
        ("tree/z/broken", "gone"),
    ] {
        symlink(to, top.join(link)).unwrap();
    }
    top
}

/// A path with its depth, or the path of an error.
type Entry = Result<(PathBuf, usize), PathBuf>;

/// The walk that the docs of `WalkDir` describe, in the order of the names.
struct Reference {
    depths: std::ops::RangeInclusive<usize>,
    follow_links: bool,
    follow_root_links: bool,
    contents_first: bool,
    prune: bool,
}

impl Reference {
    fn walk(&self, path: &Path, ancestors: &[PathBuf]) -> Vec<Entry> {
        let depth = ancestors.len();
        let Ok(metadata) = (if self.follow_links {
            path.metadata()
        } else {
            path.symlink_metadata()
        }) else {
            return vec![Err(path.to_owned())];
        };
        let in_range = self.depths.contains(&depth);
        let rejected = self.prune && in_range && path.ends_with("pruned");
        if rejected && !self.contents_first {
            return Vec::new();
        }
        let mut entries = Vec::new();
        let enter = metadata.is_dir() || depth == 0 && self.follow_root_links && path.is_dir();
        if enter {
            let real = path.canonicalize().unwrap();
            if ancestors.contains(&real) {
                return vec![Err(path.to_owned())];
            }
            if depth < *self.depths.end() {
                let mut children: Vec<_> = path
                    .read_dir()
                    .unwrap()
                    .map(|it| it.unwrap().path())
                    .collect();
                children.sort();
                let ancestors = [ancestors, &[real]].concat();
                entries.extend(
                    children
                        .iter()
                        .flat_map(|child| self.walk(child, &ancestors)),
                );
            }
        }
        if in_range && !rejected {
            let place = if self.contents_first {
                entries.len()
            } else {
                0
            };
            entries.insert(place, Ok((path.to_owned(), depth)));
        }
        entries
    }
}

#[combinatorial(
    t = 3,
    constraints = "min_depth <= max_depth; contents_first => sorted",
    known_failure(
        when = "root == link && !follow_links && follow_root_links && contents_first && max_depth > 0",
        reason = "below a root that is a link, folders come late, and some never"
    ),
    known_failure(
        when = "(root == tree || root == link && (follow_links || follow_root_links))
            && contents_first && prune && min_depth <= 1 && max_depth > 0",
        reason = "a folder that is filtered out takes its later siblings with it"
    )
)]
fn a_walk_is_that_of_plain_recursion(
    #[values("tree", "link", "file")]
    #[invalid("missing")]
    root: &str,
    #[values(0, 1, 3)] min_depth: usize,
    #[values(0, 1, 2, 9)] max_depth: usize,
    #[range(0..=10)] max_open: usize,
    follow_links: bool,
    follow_root_links: bool,
    contents_first: bool,
    same_file_system: bool,
    sorted: bool,
    prune: bool,
    #[case_name] name: &str,
) {
    let root = tree(name).join(root);
    let mut walk = WalkDir::new(&root)
        .min_depth(min_depth)
        .max_depth(max_depth)
        .max_open(max_open)
        .follow_links(follow_links)
        .follow_root_links(follow_root_links)
        .contents_first(contents_first)
        .same_file_system(same_file_system);
    if sorted {
        walk = walk.sort_by_file_name();
    }
    let mut found: Vec<Entry> = walk
        .into_iter()
        .filter_entry(|entry| !(prune && entry.file_name() == "pruned"))
        .map(|entry| match entry {
            Ok(entry) => Ok((entry.path().to_owned(), entry.depth())),
            Err(error) => Err(error.path().unwrap().to_owned()),
        })
        .collect();

    let reference = Reference {
        depths: min_depth..=max_depth,
        follow_links,
        follow_root_links,
        contents_first,
        prune,
    };
    let mut expected = reference.walk(&root, &[]);
    if !sorted {
        found.sort();
        expected.sort();
    }
    assert_eq!(found, expected);
}
