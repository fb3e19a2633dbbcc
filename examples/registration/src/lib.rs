//! A registration service with a planted fault, after the example in Fögen and Lichter's paper on
//! input masking (QuASoQ 2019).

/// The field that a customer is asked to correct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    Title,
    FamilyName,
    Address,
    /// A title that isn't used at that address.
    TitleAbroad,
}

/// Checks a customer's details, and returns the line for the register.
pub fn register(title: &str, family: &str, address: &str) -> Result<String, Rejection> {
    if !["Mr", "Mrs", "Sir"].contains(&title) {
        return Err(Rejection::Title);
    }
    if !family.chars().all(char::is_alphabetic) {
        // The fault. A test that also has an invalid title never gets here.
        return Err(Rejection::Title);
    }
    if !["UK", "US"].contains(&address) {
        return Err(Rejection::Address);
    }
    if title == "Sir" && address == "US" {
        return Err(Rejection::TitleAbroad);
    }
    Ok(format!("{title} {family}, {address}"))
}
