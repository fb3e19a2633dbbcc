//! The label of each value: its name, else a literal's value, else the end of its path, else its
//! tokens.

use std::collections::HashMap;

use crate::parse::{Kind, Value};

pub(super) fn of(values: &[Value]) -> Vec<String> {
    let mut labels: Vec<String> = values.iter().map(|value| label(value, 1)).collect();
    // Paths keep one more segment for as long as that tells them apart from another value.
    for segments in 2.. {
        let mut users: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, label) in labels.iter().enumerate() {
            users.entry(label.clone()).or_default().push(index);
        }
        let mut changed = false;
        for index in users
            .into_values()
            .filter(|users| users.len() > 1)
            .flatten()
        {
            let longer = label(&values[index], segments);
            changed |= longer != labels[index];
            labels[index] = longer;
        }
        if !changed {
            break;
        }
    }
    labels
}

fn label(value: &Value, segments: usize) -> String {
    match (&value.name, &value.kind) {
        (Some(text), _) | (_, Kind::Literal { value: text, .. } | Kind::Text(text)) => text.clone(),
        (_, Kind::Path(path)) => path[path.len().saturating_sub(segments)..].join("::"),
        (_, Kind::Other) => value.text.clone(),
    }
}
