//! What the rules leave to do before a live resource can stand in a manifest.

use serde_json::Value;
use trueup_sdk::Export;

use crate::catalogue::{self, ACCOUNTS, Part};
use crate::path::Path;
use crate::{snmp, tree};

const CIPHERTEXT: &str = "$8$";

pub(crate) fn tidy(export: &mut Export) {
    let Ok(path) = Path::parse(&export.location.uri) else { return };
    let Export { config, omitted, is_partial, unit_fields, .. } = export;
    if let Some(Part { facts, .. }) = catalogue::part_of(&path) {
        unit_fields.extend(facts.per_unit.then(|| "*".into()));
        unit_fields.extend(
            facts.fields.iter().filter(|(_, it)| it.per_unit).map(|(name, _)| name.clone()),
        );
    }
    if !*is_partial {
        omitted.extend(unreadable_passwords(&path, config));
    }
    tree::retain(&path, config, |leaf, value| {
        let name = leaf.0.last().map_or("", |last| last.local());
        let is_bookkeeping = !*is_partial && leaf.after(ACCOUNTS).is_some();
        // A null is unmanaged, whereas a PUT removes what it leaves out.
        if value.as_str().is_some_and(|text| text.starts_with(CIPHERTEXT)) {
            omitted.push(format!("`{name}` is a secret"));
            *value = Value::Null;
        } else if is_bookkeeping && name == "tally-count" {
            *value = Value::Null;
        }
        !(is_bookkeeping && name == "last-change")
    });
}

fn unreadable_passwords(path: &Path, config: &Value) -> Vec<String> {
    let mut notes = Vec::new();
    tree::walk(path, config, |node, _| {
        if let Some(name) = node.key_in(ACCOUNTS).filter(|_| node.is(ACCOUNTS)) {
            notes.push(format!("the password of `{name}` cannot be read"));
        }
    });
    for password in snmp::passwords(path, config) {
        let (user, leaf) = (password.key_in(snmp::USERS), password.0.last());
        notes.extend(user.zip(leaf).map(|(user, leaf)| {
            format!("the `{}` of SNMP user `{user}` cannot be read", leaf.name)
        }));
    }
    notes
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use trueup_sdk::Location;

    use super::*;

    #[test]
    fn ciphertext_is_withheld_where_no_rule_names_a_secret() {
        let mut export = Export::default();
        export.location = Location::new("/data/example:a");
        export.config = json!({"a": {"token": "$8$abc=", "price": "$8"}});
        tidy(&mut export);
        assert_eq!(export.config, json!({"a": {"token": null, "price": "$8"}}));
        assert_eq!(export.omitted, ["`token` is a secret"]);
    }
}
