//! Values as source text for the attribute. A label alone may be no Rust, or may mean another
//! value there, so each spelling is read back before it is used.

use ctest_core::{Cell, Model, Value, language};

/// A condition that is true of just the rows that hold `cell`.
pub(super) fn condition(model: &Model, cell: Cell) -> String {
    let parameter = &model.parameters()[cell.parameter];
    let is_exact = |text: &String| {
        let Ok([constraint]) = <[_; 1]>::try_from(language::parse(model, text).unwrap_or_default())
        else {
            return false;
        };
        let mut row = vec![0; model.parameters().len()];
        constraint
            .condition
            .parameters()
            .iter()
            .all(|&p| p == cell.parameter)
            && (0..parameter.values.len()).all(|value| {
                row[cell.parameter] = value;
                constraint.condition.holds(&row) == (value == cell.value)
            })
    };
    let spellings = spellings(&parameter.values[cell.value]);
    let mut texts = Vec::new();
    for name in [parameter.name.clone(), format!("r#{}", parameter.name)] {
        match model.label(cell) {
            "true" => texts.push(name.clone()),
            "false" => texts.push(format!("!{name}")),
            _ => {}
        }
        texts.extend(spellings.iter().map(|value| format!("{name} == {value}")));
    }
    let exact = texts.into_iter().find(is_exact);
    exact.unwrap_or_else(|| format!("{} == {:?}", parameter.name, model.label(cell)))
}

/// `name = value`, as `include` takes it.
pub(super) fn assignment(model: &Model, cell: Cell) -> String {
    let parameter = &model.parameters()[cell.parameter];
    let is_exact = |text: &String| language::value(model, cell.parameter, text) == Ok(cell.value);
    let exact = spellings(&parameter.values[cell.value])
        .into_iter()
        .find(is_exact);
    let value = exact.unwrap_or_else(|| format!("{:?}", model.label(cell)));
    format!("{} = {value}", parameter.name)
}

/// The expressions of one line that may name a value, the plainest first.
fn spellings(Value { label, source }: &Value) -> Vec<String> {
    let is_path = label
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_:".contains(c))
        && !label.starts_with(|c: char| c.is_ascii_digit());
    let is_visible = |text: &str| ctest_core::label::write(&format!("_{text}")).starts_with('_');
    let plain = [is_path.then_some(label), Some(source)]
        .into_iter()
        .flatten();
    let plain = plain.filter(|text| is_visible(text) && syn::parse_str::<syn::Expr>(text).is_ok());
    plain.cloned().chain([format!("{label:?}")]).collect()
}
