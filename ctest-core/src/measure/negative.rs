//! Single-error coverage: what the rows that break exactly one rule hold.

use super::holders::RowSet;
use super::suite::Suite;
use super::{Coverage, MeasureError, Meter};
use crate::condition::Builder;
use crate::design::{Design, Rule};
use crate::{Constraint, Model, PartialRow, Strength};

/// Counts each invalid value or combination of `design` with each tuple that it must meet at
/// `strength`, and those of them that `rows` hold with nothing else invalid. Tuples that only
/// known failures can hold are left out.
///
/// Up to `listed` missing tuples are listed, each with its invalid cells first. All rows but the
/// negative ones are [`Coverage::invalid_rows`] here.
pub fn single_error(
    design: &Design,
    strength: &Strength,
    rows: &[PartialRow],
    listed: usize,
) -> Result<Coverage, MeasureError> {
    let mut total = Coverage::default();
    let rules = &design.invalid.rules;
    if rules.is_empty() {
        total.invalid_rows = (0..rows.len()).collect();
        return Ok(total);
    }
    let present = design.present();
    let model = design.avoiding_known_failures(present.clone());
    let (suite, obeyed) = (Suite::new(&model, rows), obeyed(&model, rules));
    let mut negative_rows = RowSet::new();
    for rule in rules {
        let combinations = match rule.value {
            Some(cell) => vec![vec![cell]],
            None => {
                let flipped = design.invalid.flipped(&present, rule);
                rule.combinations(&flipped, Meter::new, Meter::is_valid)?
            }
        };
        for combination in combinations {
            let held = Vec::from_iter(combination.iter().map(|&cell| Rule::value(&model, cell)));
            // The other invalid values of an invalid value's own parameter are no concern.
            let others = obeyed
                .iter()
                .filter(|(other, _)| match (rule.value, other.value) {
                    (Some(own), Some(other)) => own.parameter != other.parameter,
                    _ => rule != *other,
                });
            let constraints = (held.iter().chain([rule]).map(|rule| &rule.when))
                .chain(others.map(|(_, constraint)| constraint))
                .chain(model.constraints());
            let mut meter = Meter::under(&model, constraints.collect());
            meter.listed = listed - total.missing.len();
            let own = (suite.holders).among(suite.well_formed.iter().copied(), &combination);
            let own = suite.valid(own.collect(), &mut meter)?;
            let groups = design.companions(strength, &combination);
            let mut coverage = meter.count(&groups, &suite.holders, &own)?;
            if groups.is_empty() && meter.is_valid(&[])? {
                (coverage.valid, coverage.covered) = (1, u64::from(!own.is_empty()));
                if own.is_empty() && meter.listed > 0 {
                    coverage.missing.push(Vec::new());
                }
            }
            negative_rows.extend(own);
            total.valid += coverage.valid;
            total.covered += coverage.covered;
            let whole = |companions| [combination.clone(), companions].concat();
            (total.missing).extend(coverage.missing.into_iter().map(whole));
        }
    }
    total.invalid_rows = suite.others(negative_rows);
    Ok(total)
}

/// Constraints that keep rows from breaking `rules`, each with a rule that it stands for. One
/// stands for all the invalid values of a parameter.
fn obeyed<'a>(model: &Model, rules: &'a [Rule]) -> Vec<(&'a Rule, Constraint)> {
    let mut sorted = Vec::from_iter(rules);
    sorted.sort_by_key(|rule| rule.value);
    let parameter = |rule: &Rule| rule.value.map(|cell| cell.parameter);
    let alike = sorted.chunk_by(|a, b| a.value.is_some() && parameter(a) == parameter(b));
    let obeyed = |rules: &[&'a Rule]| {
        let mut builder = Builder::new(model.parameters());
        let broken = Vec::from_iter(rules.iter().map(|r| builder.condition(&r.when.condition)));
        let any = builder.any(broken);
        let (text, condition) = (String::new(), builder.finish(any).negated());
        (rules[0], Constraint { text, condition })
    };
    alike.map(obeyed).collect()
}
