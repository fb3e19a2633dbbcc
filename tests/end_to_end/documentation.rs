//! The examples of the attribute in the docs. A doctest is not built with `cfg(test)`, so it would
//! skip them.

use std::fs;

use crate::fixture::{Fixture, items, repository};

/// The fenced blocks of `text` that are Rust and import the macros.
fn examples(text: &str) -> impl Iterator<Item = &str> {
    let blocks = text.split("```").skip(1).step_by(2);
    let code = blocks.map(|block| block.strip_prefix("rust").unwrap_or(block));
    code.filter(|code| code.starts_with('\n') && code.contains("use ctest_macros::"))
}

#[test]
fn every_example_in_the_docs_compiles_and_passes() {
    let pages = repository()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|page| page.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    let others = [
        "README.md",
        "ctest-macros/README.md",
        "ctest-macros/src/lib.rs",
    ]
    .map(|path| repository().join(path));
    let mut modules = Vec::new();
    for path in pages.chain(others).filter(|path| path.is_file()) {
        let text = fs::read_to_string(&path)
            .unwrap()
            .replace("\n/// ", "\n")
            .replace("\n///", "\n");
        let page = path
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .replace('-', "_")
            .to_lowercase();
        for code in examples(&text) {
            modules.push(format!("mod {page}_{} {{ {code} }}\n", modules.len()));
        }
    }
    let fixture = Fixture::new("documentation")
        .manifest("rstest = { version = \"0.29\", default-features = false }")
        .manifest("tokio = { version = \"1\", features = [\"macros\", \"rt\"] }")
        .file("tests/docs.rs", &modules.concat());
    fixture.cargo("test --test docs").exits(0).omits("warning");
    let (run, report) = fixture.report("");
    run.exits(0);
    assert!(modules.len() >= 10 && items(&report["tests"]).len() >= modules.len());
}
