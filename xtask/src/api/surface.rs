//! What one library promises, and what breaks a program that relies on it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

pub(super) const RUSTDOC_FLAGS: &str = "-Zunstable-options --output-format=json";

#[derive(Default)]
pub(super) struct Surface {
    /// Each public item, with its signature.
    items: BTreeSet<String>,
    /// For each type or trait that cannot grow, what a program has to name in full: every field
    /// to build or take it apart, every variant to match it, every required item to implement it.
    closed: BTreeMap<String, BTreeSet<String>>,
}

impl Surface {
    /// Reads rustdoc's JSON output.
    pub(super) fn read(file: &Path) -> Result<Self> {
        let listed = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build();
        let listed = listed.context("cannot read this rustdoc's output; update `public-api`")?;
        let index = serde_json::from_slice::<Value>(&std::fs::read(file)?)?["index"].take();
        let closed = listed.items().filter_map(|item| {
            Some((signature(item), closed_members(&index[item.id().0.to_string()], &index)?))
        });
        Ok(Self { items: listed.items().map(signature).collect(), closed: closed.collect() })
    }

    pub(super) fn added_by<'s>(&'s self, later: &'s Self) -> Vec<&'s String> {
        later.items.difference(&self.items).collect()
    }

    pub(super) fn broken_by(&self, later: &Self) -> Vec<String> {
        let gone = self.items.difference(&later.items).map(|it| format!("gone or changed: {it}"));
        let grown = self.closed.iter().filter(|(item, _)| later.items.contains(*item));
        let grown = grown.filter_map(|(item, members)| match later.closed.get(item) {
            Some(now) => now.difference(members).next().map(|it| format!("{item} gained `{it}`")),
            None => Some(format!("{item} gained something private")),
        });
        gone.chain(grown).collect()
    }
}

/// How many private fields a tuple struct has is no promise.
fn signature(item: &public_api::PublicItem) -> String {
    let signature = elided(item.to_string());
    let private = signature.rsplit_once("(_").filter(|(_, rest)| rest.replace(", _", "") == ")");
    private.map_or(&*signature, |(name, _)| name).to_owned()
}

/// Nor is whether an `impl` names a lifetime that it uses for nothing else.
fn elided(signature: String) -> String {
    let undeclared = signature.replacen("impl<'a>", "impl", 1);
    let is_impls_own = undeclared.contains("<'a>::") || undeclared != signature;
    if is_impls_own && undeclared.matches("'a").count() == 1 {
        return undeclared.replace("<'a>", "<'_>");
    }
    signature
}

fn closed_members(item: &Value, index: &Value) -> Option<BTreeSet<String>> {
    let (sort, inner) = item["inner"].as_object()?.iter().next()?;
    let (members, is_stripped) = match sort.as_str() {
        "trait" => (&inner["items"], false),
        "enum" => (&inner["variants"], inner["has_stripped_variants"] == true),
        "struct" | "variant" => fields(&inner["kind"]),
        _ => return None,
    };
    let is_open = is_stripped || item["attrs"].as_array()?.contains(&"non_exhaustive".into());
    let members = members.as_array().into_iter().flatten().map(|id| &index[id.to_string()]);
    let required = members.filter(|member| member["inner"]["function"]["has_body"] != true);
    (!is_open).then(|| required.filter_map(|it| Some(it["name"].as_str()?.to_owned())).collect())
}

/// The ids of a struct's or variant's fields, and whether it has private ones too.
fn fields(kind: &Value) -> (&Value, bool) {
    match kind.get("plain").or(kind.get("struct")) {
        Some(named) => (&named["fields"], named["has_stripped_fields"] == true),
        None => {
            let ids = &kind["tuple"];
            (ids, ids.as_array().is_some_and(|ids| ids.contains(&Value::Null)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surface(source: &str) -> Surface {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("library.rs"), source).unwrap();
        let mut rustdoc = crate::tools::command("rustdoc");
        rustdoc.args(RUSTDOC_FLAGS.split(' ')).arg("library.rs").env("RUSTC_BOOTSTRAP", "1");
        crate::tools::run(rustdoc.current_dir(&folder)).unwrap();
        Surface::read(&folder.path().join("doc/library.json")).unwrap()
    }

    #[test]
    fn a_break_is_told_from_growth() {
        let before = "
            pub fn f(_: u8) {}
            pub struct Closed { pub a: u8 }
            #[non_exhaustive] pub struct Open { pub a: u8 }
            pub struct Opaque(u8);
            pub enum Few { A, B { x: u8 } }
            #[non_exhaustive] pub enum Many { C }
            pub trait T { fn required(); }
            pub struct Lent<'a>(&'a u8);
            impl<'a> Clone for Lent<'a> { fn clone(&self) -> Self { todo!() } }
            impl<'a> Lent<'a> { pub fn get(&self) -> &'a u8 { todo!() } }
            #[doc(hidden)] pub fn hidden() {}";
        let changes = [
            ("pub fn f", "pub fn g() {} pub fn f", false),
            ("Open { ", "Open { pub b: u8, ", false),
            ("Opaque(u8", "Opaque(u8, u8", false),
            ("{ C }", "{ C, D }", false),
            ("fn required();", "fn required(); fn optional() {}", false),
            ("fn hidden", "fn renamed", false),
            ("impl<'a> Clone for Lent<'a>", "impl Clone for Lent<'_>", false),
            ("-> &'a u8", "-> &u8", true),
            ("pub fn f", "fn f", true),
            ("f(_: u8)", "f(_: u16)", true),
            ("Closed { ", "Closed { pub b: u8, ", true),
            ("Closed { ", "Closed { private: u8, ", true),
            ("Opaque(u8", "Opaque(*const u8", true),
            ("{ A, ", "{ A, Z, ", true),
            ("x: u8", "x: u8, y: u8", true),
            ("fn required();", "fn required(); fn another();", true),
        ];
        let old = surface(before);
        for (from, to, is_a_break) in changes {
            let broken = old.broken_by(&surface(&before.replace(from, to)));
            assert_eq!(!broken.is_empty(), is_a_break, "{to}: {broken:?}");
        }
    }
}
