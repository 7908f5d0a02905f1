//! A variable that is empty must not turn a URI into its parent's.

use trueup_doc::Problem;

use super::placeholder;
use crate::uri::split_origin;

/// Refuses a URI in which a placeholder left a name empty: it would name the parent instead.
pub(crate) fn check_substituted(written: &str, substituted: &str) -> Result<(), Problem> {
    if empty_names(substituted) == 0 && !written.starts_with(placeholder::MARKER) {
        return Ok(());
    }
    // A placeholder that cannot be read has been reported.
    let Ok(filled) = placeholder::replace(written, |_, _| Some("x".into())) else { return Ok(()) };
    let lost_its_start = written.starts_with(placeholder::MARKER)
        && written.split_once('}').is_some_and(|(_, rest)| rest == substituted.trim_start())
        && substituted.trim_start().starts_with('/');
    if lost_its_start || empty_names(substituted) > empty_names(&filled) {
        return Err(Problem::new(format!("a placeholder leaves a name empty in `{written}`"))
            .help("give it a value that is not empty, and does not end in `/`"));
    }
    Ok(())
}

/// Counts the names that are missing between slashes, and after the `~`, `=` and `,` that join
/// several in one segment.
fn empty_names(uri: &str) -> usize {
    let path = split_origin(uri).1.split('?').next().unwrap_or_default().trim_start();
    let segments = path.strip_prefix('/').unwrap_or(path).split('/');
    let names = segments.flat_map(|it| it.strip_prefix('~').unwrap_or(it).split(['~', '=', ',']));
    names.filter(|name| name.trim().is_empty()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_may_leave_no_name_empty() {
        for (written, substituted) in [
            ("/groups/shop/${env:A}?v=1", "/groups/shop/?v=1"),
            ("/groups/${env:A}", "/groups/shop/"),
            ("/groups/${env:A}", "/groups/ "),
            ("/pool/~Common~${env:A}", "/pool/~Common~"),
            ("/pool/~${env:A}~web", "/pool/~~web"),
            ("/vlans/vlan=${env:A}/config", "/vlans/vlan=/config"),
            ("${env:A}/things/t", "/things/t"),
            ("${env:A}", ""),
        ] {
            assert!(check_substituted(written, substituted).is_err(), "{substituted}");
        }
        for (written, substituted) in [
            ("/groups/shop${env:A}/", "/groups/shop/"),
            ("/pool/${env:A}", "/pool/~Common~web"),
            ("${env:A}/things/t", "https://host/things/t"),
            ("${env:A}/things/t", "/groups/g/things/t"),
            ("/things/t?v=${env:A}", "/things/t?v="),
        ] {
            assert!(check_substituted(written, substituted).is_ok(), "{substituted}");
        }
    }
}
