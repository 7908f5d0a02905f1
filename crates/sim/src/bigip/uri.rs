//! Finds what a URI under `/mgmt/tm/` points at.

use super::failure::{Failure, Outcome};
use super::kinds::{self, Kind};
use super::plain::Entries;
use super::store::{Object, Store};
use crate::http::decode;

pub(super) const VERSION: &str = "17.1.1";

pub(super) enum Place<'a> {
    Collection {
        kind: &'static Kind,
        key: String,
    },
    /// `bare` says that the URI gave no partition.
    Object {
        object: &'a Object,
        bare: bool,
    },
    Entries(Entries<'a>),
}

/// A link as the device writes it, with a host that no client can use.
pub(super) fn link(key: &str) -> String {
    format!("https://localhost/mgmt/tm/{}?ver={VERSION}", key.replace('%', "%25"))
}

impl Store {
    /// `path` is still percent-encoded.
    pub(super) fn locate(&self, path: &str) -> Outcome<Place<'_>> {
        let is_escape =
            |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
        if !path.split('%').skip(1).all(is_escape) {
            return Err(Failure::framework(400, format!("Malformed escape pair in {path}")));
        }
        let unregistered = || Failure::unregistered(&format!("/tm/{path}"));
        let mut segments = path.split('/').map(decode);
        let mut key = segments.next().unwrap_or_default();
        let mut kind = loop {
            match kinds::named(&key) {
                Some(kind) => break kind,
                None => key = format!("{key}/{}", segments.next().ok_or_else(unregistered)?),
            }
        };
        let is_off = |module: &&str| {
            self.find("sys/provision", module).is_none_or(|it| it.text("level") == "none")
        };
        if !kind.modules.is_empty() && kind.modules.iter().all(is_off) {
            return Err(unregistered());
        }
        if kind.singleton {
            let object = self.get(&key).ok_or_else(unregistered)?;
            return match segments.next() {
                Some(list) => Entries::at(object, &list, segments.next())
                    .map(Place::Entries)
                    .ok_or_else(unregistered),
                None => Ok(Place::Object { object, bare: false }),
            };
        }
        while let Some(id) = segments.next() {
            let bare = !kind.global && !id.starts_with('~');
            let id = if bare { format!("~Common~{id}") } else { id };
            let object = self.get(&format!("{key}/{id}")).filter(|_| !id.contains('/'));
            let object =
                object.ok_or_else(|| Failure::not_found(kind.label, &id.replace('~', "/")))?;
            let Some(child) = segments.next() else { return Ok(Place::Object { object, bare }) };
            if kind.plain {
                return Entries::at(object, &child, segments.next())
                    .map(Place::Entries)
                    .ok_or_else(unregistered);
            }
            kind = kind.child(&child).ok_or_else(unregistered)?;
            key = format!("{}/{child}", object.key);
        }
        Ok(Place::Collection { kind, key })
    }
}
