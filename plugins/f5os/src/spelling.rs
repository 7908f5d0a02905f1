//! Catching a misspelt path. The device answers it just as it does an absent resource, so a delete
//! with one would pass for done.

use trueup_sdk::{Error, Result};

use crate::catalogue;
use crate::path::{Path, local};

/// Fails if a step is nearly, but not quite, one that the catalogue has there.
pub(crate) fn check(path: &Path) -> Result<()> {
    let mut known: Vec<_> = catalogue::parts().map(|part| &part.path).collect();
    for (depth, step) in path.0.iter().enumerate() {
        known.retain(|it| it.0.len() > depth);
        let names: Vec<_> = known.iter().map(|it| &*it.0[depth].name).collect();
        check_among(&step.name, &names)?;
        known.retain(|it| it.0[depth].local() == step.local());
    }
    Ok(())
}

/// Fails if `written` is none of `names`, but a slip of the hand away from one.
pub(crate) fn check_among(written: &str, names: &[&str]) -> Result<()> {
    let is_near = |one: &str, other: &str| {
        // Names that differ in a digit, as those for IPv4 and IPv6 do, are both meant.
        let letters = |name: &str| name.replace(|it: char| it.is_ascii_digit(), "");
        let slips = if one.len() < 8 { 1 } else { 2 };
        letters(one) != letters(other)
            && strsim::damerau_levenshtein(&one.to_lowercase(), other) <= slips
    };
    let meant = match names.iter().find(|name| local(name) == local(written)) {
        Some(namesake) => Some(namesake).filter(|it| it.contains(':') && is_near(written, it)),
        None => names.iter().find(|name| is_near(local(written), local(name))),
    };
    match meant {
        Some(meant) => {
            Err(Error::new(format!("the device has no `{written}` there; did you mean `{meant}`?")))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_miss_is_refused() {
        let is_refused = |uri: &str| check(&Path::parse(uri).unwrap()).is_err();
        for misspelt in [
            "openconfig-vlan:vlanz/vlan=1",
            "openconfig-vlans:vlans",
            "f5-tenants:tenants/tennant=a",
        ] {
            assert!(is_refused(&format!("/data/{misspelt}")), "{misspelt}");
        }
        for sound in [
            "vlans/vlan=1",
            "f5-other:things/thing=a",
            "openconfig-system:system/dns/servers/server=a",
        ] {
            assert!(!is_refused(&format!("/data/{sound}")), "{sound}");
        }
    }
}
