//! Which rows are planned.

use std::collections::BTreeSet;

use super::{add, package, rows};

/// Cargo itself says what each subset of the features turns on.
#[test]
fn the_valid_rows_of_random_graphs_are_the_sets_that_cargo_resolves() {
    const OWN: [&str; 4] = ["a-b", "c+1.0", "3d", "default"];
    let mut state = 7_u64;
    let mut below = |bound: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for round in 0..6 {
        let place = ["", "target.'cfg(all())'.", "target.'cfg(any())'."][round % 3];
        let resolver = if round == 5 { 1 } else { 2 };
        let mut entries = ["alias/x", "alias?/x", "hidden/x", "hidden?/x", "plain/x"].to_vec();
        entries.extend(OWN);
        let mut manifest = format!(
            "resolver = \"{resolver}\"
             [{place}dependencies]
             alias = {{ path = \"real\", package = \"real\", optional = true }}
             hidden = {{ path = \"hidden\", optional = true }}
             plain.path = \"plain\"
             [features]\n"
        );
        for (feature, fixed) in OWN
            .iter()
            .zip(["alias/x", "dep:hidden", "plain/x", "alias?/x"])
        {
            let mut list: BTreeSet<_> = (0..below(3)).map(|_| entries[below(9)]).collect();
            list.insert(fixed);
            list.remove(feature);
            manifest += &format!("{feature:?} = {:?}\n", Vec::from_iter(list));
        }
        let fixture = package("features_random", &manifest);
        for name in ["real", "hidden", "plain"] {
            add(&fixture, name, name, "[features]\nx = []");
        }
        let names = [&OWN[..], &["alias"]].concat();
        let resolve = |subset: usize| {
            let on = (0..5)
                .filter(|bit| subset >> bit & 1 == 1)
                .map(|bit| names[bit]);
            let on = on.collect::<Vec<_>>().join(",");
            let run = fixture.cargo(&format!(
                "tree --depth=0 --format={{f}} --no-default-features --features={on}"
            ));
            run.exits(0).stdout.trim().to_owned()
        };
        let resolved: BTreeSet<_> = (0..32).map(resolve).collect();
        assert_eq!(
            rows(&fixture, "-t 5"),
            Vec::from_iter(resolved),
            "{manifest}"
        );
    }
}

#[test]
fn the_rows_hold_every_pair_that_brute_force_finds() {
    const COUNT: usize = 10;
    for seed in 1..=15_usize {
        let edge =
            |from: usize, to: usize| from != to && (from * 31 + to * 17 + seed).pow(3) % 101 < seed;
        let mut manifest = "[features]\n".to_owned();
        for from in 0..COUNT {
            let list = (0..COUNT)
                .filter(|&to| edge(from, to))
                .map(|to| format!("f-{to}"));
            manifest += &format!("f-{from} = {:?}\n", list.collect::<Vec<_>>());
        }
        let pairs = || (0..COUNT).flat_map(|a| (0..COUNT).map(move |b| (a, b)));
        let is_closed =
            |set: &usize| pairs().all(|(a, b)| !edge(a, b) || set >> a & 1 <= set >> b & 1);
        let held = |sets: Vec<usize>| -> BTreeSet<_> {
            let of = |set: usize| pairs().map(move |(a, b)| (a, b, set & (1 << a | 1 << b)));
            sets.into_iter().flat_map(of).collect()
        };
        let set = |row: &String| {
            (0..COUNT)
                .filter(|f| row.contains(&format!("f-{f}")))
                .map(|f| 1 << f)
                .sum()
        };
        let planned: Vec<usize> = rows(&package("features_pairs", &manifest), "")
            .iter()
            .map(set)
            .collect();
        assert!(planned.iter().all(is_closed), "{manifest}");
        assert_eq!(
            held(planned),
            held((0..1 << COUNT).filter(is_closed).collect()),
            "{manifest}"
        );
    }
}

#[test]
fn the_metadata_excludes_pins_and_constrains_features_with_any_names() {
    let fixture = package(
        "features_metadata",
        r#"[features]
        native-tls = []
        "rustls-0.23" = []
        2d = []
        true = []
        1 = []
        full = ["nightly"]
        nightly = []
        [package.metadata.ctest.features]
        t = 3
        exclude = ["nightly", "1"]
        pin = "true"
        constraints = ["!(native-tls && rustls-0.23)", "native-tls || rustls-0.23; 2d => native-tls"]"#,
    );
    assert_eq!(
        rows(&fixture, ""),
        ["2d,native-tls,true", "native-tls,true", "rustls-0.23,true"]
    );
    let plan = || fixture.ctest("features --matrix");
    plan().says("leave no row with `full`\n");
    for (from, to, message) in [
        (
            "2d => native-tls",
            "2d => native-tsl",
            "no parameter `native-tsl`",
        ),
        ("pin = \"true\"", "pin = \"ful\"", "the nearest is `full`"),
        (
            "pin = \"true\"",
            "pin = \"full\"",
            "obeys `full => nightly` and `!nightly` and `full`",
        ),
        ("exclude =", "exclud =", "unknown key `exclud`"),
    ] {
        fixture.edit("Cargo.toml", from, to);
        plan()
            .exits(2)
            .says("Cargo.toml: [package.metadata.ctest")
            .says(message);
        fixture.edit("Cargo.toml", to, from);
    }
}

#[test]
fn every_row_has_the_features_that_its_targets_require() {
    let fixture = package(
        "features_required",
        "[features]\na = []\nb = []
        [[bin]]\nname = 'one'\npath = 'main.rs'\nrequired-features = ['a']
        [[bin]]\nname = 'two'\npath = 'main.rs'\nrequired-features = ['b']",
    );
    assert_eq!(rows(&fixture, ""), ["", "a", "a,b", "b"]);
    assert_eq!(rows(&fixture, "-- build --bin=two"), ["a,b", "b"]);
    std::fs::remove_file(fixture.folder.join("src/lib.rs")).unwrap();
    assert_eq!(rows(&fixture, ""), ["a", "a,b", "b"]);
}
