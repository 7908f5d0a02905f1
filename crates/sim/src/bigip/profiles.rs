//! Profiles and monitors, which start from a parent, and the key pairs of SSL profiles.

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::kinds::{Fields, text};
use super::store::{Name, Object, Store};
use super::write::Change;

/// What an object holds before a client's fields are written over it.
pub(super) fn starting_fields(store: &Store, object: &Object, parent: &str) -> Fields {
    let kind = object.kind;
    let stock = || store.find(kind.path, &format!("/Common/{}", kind.stock?));
    let parent =
        kind.stock.and_then(|_| store.resolve(kind.path, parent, &object.name).or_else(stock));
    let parent = parent.filter(|parent| parent.key != object.key);
    // A monitor copies its parent once; a profile keeps following it.
    let mut fields = match parent {
        _ if kind.inherits => Fields::from_iter([("defaultsFrom".into(), "none".into())]),
        Some(parent) => parent.fields.clone(),
        None => kind.schema.defaults.clone(),
    };
    fields.extend(parent.map(|parent| ("defaultsFrom".into(), parent.path().into())));
    fields
}

pub(super) fn derived(store: &Store, change: &mut Change) -> Outcome<()> {
    let object = &change.object;
    let parent = |child: &Object| store.find(child.kind.path, child.text("defaultsFrom"));
    if std::iter::successors(parent(object), |child| parent(child)).any(|p| p.key == object.key) {
        let path = object.path();
        return Err(Failure::configuration(format!("{path} cannot inherit from itself.")));
    }
    if object.kind.path.ends_with("-ssl") {
        let fields = store.effective(object);
        if ["ciphers", "cipherGroup"].iter().all(|it| !matches!(text(&fields, it), "" | "none")) {
            let path = object.path();
            return Err(Failure::invalid(format!(
                "01070312:3: Profile {path} cannot contain both ciphers and a cipher-group."
            )));
        }
    }
    if object.kind.path == "ltm/profile/client-ssl" { client_ssl(store, change) } else { Ok(()) }
}

/// `certKeyChain` and the top-level `cert`, `key` and `chain` are two views of one setting.
fn client_ssl(store: &Store, Change { object, sent, .. }: &mut Change) -> Outcome<()> {
    const PARTS: [&str; 3] = ["cert", "key", "chain"];
    let sent_top_level = PARTS.iter().any(|part| !matches!(text(sent, part), "" | "none"));
    if sent.contains_key("certKeyChain") {
        if sent_top_level {
            return Err(Failure::invalid(
                "01b4002a:3: Client SSL profile: cert-key-chain and profile cert, key or \
                 chain options cannot be specified together.",
            ));
        }
        let first = object.fields.get("certKeyChain").and_then(|list| list.get(0)).cloned();
        let first = first.unwrap_or_default();
        for part in PARTS {
            object.set(part, first[part].as_str().unwrap_or("none"));
        }
    } else if PARTS.iter().any(|part| sent.contains_key(*part)) {
        let fields = store.effective(object);
        let [cert, key, chain] = PARTS.map(|part| text(&fields, part));
        let name = Name::of(cert.trim_end_matches(".crt")).leaf;
        let entry =
            json!({"name": name, "appService": "none", "cert": cert, "chain": chain, "key": key});
        object.set("certKeyChain", vec![entry]);
    } else {
        return Ok(());
    }
    object.set("inheritCertkeychain", "false");
    Ok(())
}

/// Files may hold any bytes here, so a pair stops matching when just one of its files is replaced.
pub(super) fn check_key_pairs(store: &Store) -> Outcome<()> {
    let pending = store.pending();
    let is_new_content = |file: &Object| {
        let before = pending.get(file.key.as_str());
        before
            .is_some_and(|old| old.is_none_or(|old| old.text("checksum") != file.text("checksum")))
    };
    let replaced = pending
        .iter()
        .filter(|(key, old)| key.starts_with("sys/file/ssl-") && old.is_some())
        .filter_map(|(key, _)| store.get(key))
        .filter(|file| is_new_content(file));
    for file in replaced {
        for profile in store.users(&file.key) {
            let fields = store.effective(profile);
            let chains = fields.get("certKeyChain").and_then(Value::as_array).into_iter().flatten();
            for holder in chains.filter_map(Value::as_object).chain([&fields]) {
                let cert = store.find("sys/file/ssl-cert", text(holder, "cert"));
                let Some(pair) = cert.zip(store.find("sys/file/ssl-key", text(holder, "key")))
                else {
                    continue;
                };
                let pair = <[&Object; 2]>::from(pair);
                if pair.iter().any(|half| half.key == file.key)
                    && !pair.into_iter().all(is_new_content)
                {
                    let path = profile.path();
                    return Err(Failure::invalid(format!(
                        "01070317:3: profile {path}'s key and certificate do not match."
                    )));
                }
            }
        }
    }
    Ok(())
}
