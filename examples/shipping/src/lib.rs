//! Prices parcels. Its tests cover every pair of options in a small part of the combinations.

/// How far a parcel goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Local,
    National,
    Abroad,
}

/// How soon it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Economy,
    Express,
    SameDay,
}

#[derive(Clone, Copy, Debug)]
pub struct Parcel {
    pub zone: Zone,
    pub service: Service,
    pub grams: u32,
    pub fragile: bool,
    pub insured: bool,
}

/// Why a parcel can't be sent.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    TooHeavy,
    TooFarForSameDay,
}

/// The price in cents.
pub fn price(parcel: Parcel, member: bool) -> Result<u32, Refusal> {
    if parcel.grams > 30_000 {
        return Err(Refusal::TooHeavy);
    }
    if parcel.service == Service::SameDay && parcel.zone != Zone::Local {
        return Err(Refusal::TooFarForSameDay);
    }
    let per_kilo = match parcel.zone {
        Zone::Local => 100,
        Zone::National => 250,
        Zone::Abroad => 900,
    };
    let mut cents = 300 + per_kilo * parcel.grams.div_ceil(1000);
    cents += match parcel.service {
        Service::Economy => 0,
        Service::Express => cents / 2,
        Service::SameDay => cents,
    };
    if member {
        cents -= cents / 10;
    }
    if parcel.fragile {
        cents += 200;
    }
    if parcel.insured {
        cents += 500;
    }
    Ok(cents)
}

#[cfg(test)]
mod tests {
    use ctest_macros::combinatorial;

    use super::*;

    #[combinatorial(t = 2, constraints = "service == SameDay => zone == Local")]
    fn a_heavier_parcel_never_costs_less(
        #[variants(Local, National, Abroad)] zone: Zone,
        #[variants(Economy, Express, SameDay)] service: Service,
        #[values(0, 999, 1000, 29_999)] grams: u32,
        fragile: bool,
        insured: bool,
        member: bool,
    ) -> Result<(), Refusal> {
        let parcel = Parcel {
            zone,
            service,
            grams,
            fragile,
            insured,
        };
        let heavier = Parcel {
            grams: grams + 1,
            ..parcel
        };
        assert!(price(heavier, member)? >= price(parcel, member)?);
        Ok(())
    }

    #[combinatorial(constraints = "grams > 30_000 || service == SameDay && zone != Local")]
    fn what_cannot_be_sent_is_refused(
        #[variants(Local, National, Abroad)] zone: Zone,
        #[variants(Economy, Express, SameDay)] service: Service,
        #[values(30_000, 30_001)] grams: u32,
        member: bool,
    ) {
        let parcel = Parcel {
            zone,
            service,
            grams,
            fragile: false,
            insured: false,
        };
        assert!(price(parcel, member).is_err());
    }
}
