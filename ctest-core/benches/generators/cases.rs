//! The list of models and strengths to run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ctest_core::{Model, pict};

use crate::Result;

pub struct Case {
    /// `group,model,t`.
    pub key: String,
    pub group: String,
    pub path: PathBuf,
    pub model: Model,
    pub t: usize,
    pub best_known: Option<usize>,
    pub valid_tuples: Option<u64>,
    /// Whether PICT is known to give no answer.
    pub stalls_pict: bool,
}

impl Case {
    /// The time that FastCA gets.
    pub fn search_seconds(&self) -> u32 {
        if self.t == 2 || self.group == "ttr" {
            2
        } else {
            5
        }
    }
}

pub fn read_model(path: &Path) -> Result<Model> {
    let in_file = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let text = std::fs::read_to_string(path).map_err(|error| in_file(&error))?;
    let file = pict::parse(&text, pict::Syntax::default()).map_err(|error| in_file(&error))?;
    Ok(file.model)
}

/// Reads a list with the columns `group`, `model` and `t`, and perhaps `best_known`,
/// `valid_tuples` and `pict_rows`.
pub fn read(list: &Path, models: &Path, only: Option<&str>) -> Result<Vec<Case>> {
    let text = std::fs::read_to_string(list).map_err(|e| format!("{}: {e}", list.display()))?;
    let mut lines = text.lines().filter(|line| !line.is_empty());
    let header = lines.next().unwrap_or_default();
    let mut cases = Vec::new();
    for line in lines {
        let cells: HashMap<_, _> = header.split(',').zip(line.split(',')).collect();
        let cell = |name| {
            cells
                .get(name)
                .copied()
                .ok_or(format!("no `{name}` in `{line}`"))
        };
        let (group, name, t) = (cell("group")?, cell("model")?, cell("t")?);
        let (key, path) = (
            format!("{group},{name},{t}"),
            models.join(format!("{name}.pict")),
        );
        if only.is_none_or(|text| key.contains(text)) {
            cases.push(Case {
                key,
                group: group.to_owned(),
                model: read_model(&path)?,
                path,
                t: t.parse()?,
                best_known: cell("best_known").unwrap_or_default().parse().ok(),
                valid_tuples: cell("valid_tuples").unwrap_or_default().parse().ok(),
                stalls_pict: cell("pict_rows") == Ok(""),
            });
        }
    }
    Ok(cases)
}
