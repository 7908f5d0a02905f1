//! An object's place in the API: reading a URI, and spelling it one way.

use std::net::IpAddr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value};
use trueup_sdk::catalogue::{Naming, Type};
use trueup_sdk::{Error, Result};

use crate::catalog::{self, Place, USUAL_TIER};
use crate::scope::{COMMON, Scope};
use crate::syntax::address;

pub(crate) const ROOT: &str = "/mgmt/tm/";
/// The one object whose path ends in a slash.
const ROOT_FOLDER: [&str; 3] = ["sys", "folder", "~"];
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// A configuration object.
#[derive(Debug, Clone)]
pub(crate) struct Object {
    /// Its own collection under /mgmt/tm, or that of the outermost object that holds it.
    pub collection: String,
    /// That outermost object's full path or bare name; empty for a singleton.
    pub name: String,
    /// The subcollections that lead to it, each with a path or name.
    pub inside: Vec<(String, String)>,
    pub tier: i32,
}

impl Object {
    pub(crate) fn new(collection: &str, name: &str) -> Self {
        Self { collection: collection.into(), name: name.into(), inside: Vec::new(), tier: 0 }
    }

    pub(crate) fn parse(uri: &str) -> Result<Self> {
        Self::plainly_named(uri).map_or_else(|| Self::parse_any(uri), Ok)
    }

    /// Nearly every URI is a known collection and a full path, with nothing to decode.
    fn plainly_named(uri: &str) -> Option<Self> {
        let (collection, name) = uri.strip_prefix(ROOT)?.rsplit_once('/')?;
        let is_full_path = name.starts_with('~') && !name.ends_with('~') && !name.contains("~~");
        let facts = catalog::outermost(collection).filter(|it| it.naming == Naming::Partitioned)?;
        (is_full_path && name.bytes().all(is_plain)).then(|| Self {
            tier: facts.tier.unwrap_or(USUAL_TIER),
            name: name.replace('~', "/"),
            ..Self::new(collection, "")
        })
    }

    fn parse_any(uri: &str) -> Result<Self> {
        let invalid = |cause: &str| {
            Error::new(format!("{cause}; write it like /mgmt/tm/ltm/pool/~Common~web"))
        };
        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        let is_harmless = |it: &str| it.starts_with("ver=") || it == "expandSubcollections=true";
        if !query.split_terminator('&').all(is_harmless) {
            return Err(invalid("a BIG-IP uri takes no query"));
        }
        let path = path.strip_prefix(ROOT).ok_or_else(|| invalid("the uri is not in /mgmt/tm"))?;
        let segments: Option<Vec<_>> =
            path.split('/').filter(|it| !it.is_empty()).map(decode).collect();
        let segments = segments.ok_or_else(|| invalid("the uri's escapes are not UTF-8"))?;
        let is_empty = |name: &String| matches!(&**name, "." | "..") || name.ends_with('~');
        if segments.iter().any(is_empty) && segments != ROOT_FOLDER {
            return Err(invalid("a name in the uri is empty"));
        }

        let (length, naming, tier) = match catalog::find(&segments) {
            Some((length, facts)) => (length, facts.naming, facts.tier.unwrap_or(USUAL_TIER)),
            None => (unlisted_length(&segments), Naming::Bare, USUAL_TIER),
        };
        let collection: Vec<_> = segments[..length].iter().map(|it| encode(it)).collect();
        let (name, rest) = match (naming, &segments[length..]) {
            (Naming::Singleton, rest) => (String::new(), rest),
            (Naming::Partitioned, [name, rest @ ..]) => {
                (Scope::new(COMMON).own_path(&full_path(name)), rest)
            }
            // The device puts two spaces between the halves of a topology record's name.
            (_, [name, rest @ ..]) => (full_path(name).replace("  ", " "), rest),
            (_, []) => return Err(invalid("the uri names a collection, not an object")),
        };
        let (pairs, []) = rest.as_chunks() else {
            return Err(invalid("the uri names a subcollection, not an object"));
        };
        if length == 0 {
            return Err(invalid("the uri names a module, not an object"));
        }
        let inside = pairs.iter().map(|[part, name]| (encode(part), full_path(name))).collect();
        let mut object = Self { collection: collection.join("/"), name, inside, tier };
        object.complete_member_name();
        // After an address, an escape such as `%20` would be read back as a route domain.
        let reads_back = |name: &String| decode(&encode(name)) == Some(name.replace('/', "~"));
        let names = object.inside.iter().map(|(_, name)| name).chain([&object.name]);
        if !names.chain(&segments).all(reads_back) {
            return Err(invalid("after an address, the uri has a space, a bare `%` or the like"));
        }
        Ok(object)
    }

    /// The device finds a pool member only by its full path and port number.
    fn complete_member_name(&mut self) {
        let scope = Scope::new(self.partition().unwrap_or(COMMON));
        if let ("ltm/pool", [(_, member)]) = (&*self.collection, &mut self.inside[..]) {
            let path = scope.own_path(member);
            let (folder, leaf) = split_leaf(&path);
            // Whether `%0` can be dropped is known only to the device.
            let endpoint = address::endpoint(leaf, &scope).filter(|_| !leaf.contains("%0"));
            *member = format!("{folder}/{}", endpoint.as_deref().unwrap_or(leaf));
        }
    }

    pub(crate) fn uri(&self) -> String {
        let name = self.own_name();
        let collection = self.collection_uri();
        if name.is_empty() { collection } else { [&collection, "/", &encode(name)].concat() }
    }

    /// Where it is created.
    pub(crate) fn collection_uri(&self) -> String {
        match self.holder().zip(self.inside.last()) {
            Some((holder, (part, _))) => format!("{}/{part}", holder.uri()),
            None => [ROOT, &self.collection].concat(),
        }
    }

    /// The object in whose subcollection it is.
    pub(crate) fn holder(&self) -> Option<Self> {
        let (_, inside) = self.inside.split_last()?;
        Some(Self { inside: inside.to_vec(), ..self.clone() })
    }

    pub(crate) fn outermost(&self) -> Self {
        Self { inside: Vec::new(), ..self.clone() }
    }

    pub(crate) fn own_name(&self) -> &str {
        self.inside.last().map_or(&self.name, |(_, name)| name)
    }

    pub(crate) fn partition(&self) -> Option<&str> {
        self.name.strip_prefix('/')?.split('/').next().filter(|name| !name.is_empty())
    }

    pub(crate) fn is_singleton(&self) -> bool {
        self.own_name().is_empty()
    }

    pub(crate) fn is_a(&self, collection: &str) -> bool {
        self.collection == collection && self.inside.is_empty()
    }

    pub(crate) fn is_pool_member(&self) -> bool {
        self.collection == "ltm/pool" && !self.inside.is_empty()
    }

    /// Whether it is an action or a condition of a policy rule.
    pub(crate) fn is_statement(&self) -> bool {
        self.collection == "ltm/policy" && self.inside.len() == 2
    }

    /// Its collection followed by its subcollections, such as `ltm/pool members`.
    pub(crate) fn type_name(&self) -> String {
        self.inside.iter().fold(self.collection.clone(), |path, (part, _)| format!("{path} {part}"))
    }

    /// What the catalogue says of its outermost object's type.
    pub(crate) fn facts(&self) -> &'static Type {
        catalog::type_of(&self.collection)
    }

    /// What the catalogue says of its own fields.
    pub(crate) fn place(&self) -> Place {
        let inside =
            |place: Place, (part, _): &(String, String)| place.inside(&catalog::camel_case(part));
        self.inside.iter().fold(Place::of(&self.collection), inside)
    }

    /// Its name, if it lies directly in /Common.
    pub(crate) fn name_in_common(&self) -> Option<&str> {
        self.name
            .strip_prefix("/Common/")
            .filter(|name| self.inside.is_empty() && !name.contains('/'))
    }

    /// The URIs of its partition, its folders and the objects that hold it.
    pub(crate) fn parents(&self) -> Vec<String> {
        let uri = |collection, name| [ROOT, collection, "/", &encode(name)].concat();
        let mut parents = Vec::from_iter(self.partition().map(|name| uri("auth/partition", name)));
        for (end, _) in self.name.match_indices('/').skip(2) {
            parents.push(uri("sys/folder", &self.name[..end]));
        }
        parents.extend(std::iter::successors(self.holder(), Self::holder).map(|it| it.uri()));
        parents
    }

    /// The fields that name it in a POST.
    pub(crate) fn identity(&self) -> Map<String, Value> {
        let own = self.own_name();
        // A topology record's name has slashes, and so has the path of a GTM virtual server.
        let is_whole =
            !own.starts_with('/') || self.collection.starts_with("gtm/") && !self.inside.is_empty();
        let (folder, name) = if is_whole { ("", own) } else { split_leaf(own) };
        let folder = folder.trim_start_matches('/');
        let (partition, sub_path) = folder.split_once('/').unwrap_or((folder, ""));
        let fields = [("name", name), ("partition", partition), ("subPath", sub_path)];
        let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
        given.map(|(field, value)| (field.to_owned(), value.into())).collect()
    }
}

/// A path as its folder and name. A name may be a network, which has a slash of its own.
pub(crate) fn split_leaf(path: &str) -> (&str, &str) {
    let Some((folder, leaf)) = path.rsplit_once('/') else { return ("", path) };
    let start = folder.rfind('/').map_or(0, |slash| slash + 1);
    let is_network = leaf.parse::<u8>().is_ok()
        && address::host(&folder[start..], &Scope::new(COMMON)).is_some();
    if is_network { (&path[..start.saturating_sub(1)], &path[start..]) } else { (folder, leaf) }
}

/// Without the catalog, an object's name is the first segment with a partition, or else the last.
fn unlisted_length(segments: &[String]) -> usize {
    let named = segments.iter().position(|segment| segment.starts_with('~'));
    named.unwrap_or(segments.len().saturating_sub(1))
}

/// A kind puts a partition before each name. If the name is a full path, its own partition wins.
fn full_path(segment: &str) -> String {
    let path = segment.replace('~', "/");
    path.rfind("//").map_or_else(|| path.clone(), |start| path[start + 1..].to_owned())
}

pub(crate) fn encode(name: &str) -> String {
    let name = name.replace('/', "~");
    if name.bytes().all(is_plain) { name } else { utf8_percent_encode(&name, ENCODED).to_string() }
}

/// Whether it stands in a URI as it is.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~' | b':')
}

/// Undoes percent-encoding once, but leaves a route domain that was written without it.
fn decode(segment: &str) -> Option<String> {
    let has_plain_route_domain = segment.split_once('%').is_some_and(|(before, after)| {
        let id = after.split(|it: char| !it.is_ascii_digit()).next().unwrap_or_default();
        let is_hex_escape = after[id.len()..].starts_with(|it: char| it.is_ascii_hexdigit());
        let is_encoded = id.len() > 2 && id.starts_with("25");
        let address = before.rsplit('~').next().unwrap_or_default();
        address.parse::<IpAddr>().is_ok() && !id.is_empty() && !is_hex_escape && !is_encoded
    });
    if has_plain_route_domain {
        return Some(segment.to_owned());
    }
    Some(percent_decode_str(segment).decode_utf8().ok()?.replace('/', "~"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_reads_a_uri_as_the_long_way_does() {
        let mut short_ways = 0;
        for collection in catalog::CATALOGUE.paths_from("") {
            for name in ["~Common~a", "~A~b~c.d:80", "~Common~~B~a", "~a", "a", "~A~", "~A~b%251"] {
                let uri = format!("{ROOT}{collection}/{name}");
                if let Some(object) = Object::plainly_named(&uri) {
                    assert_eq!(
                        Ok(format!("{object:?}")),
                        Object::parse_any(&uri).map(|it| format!("{it:?}"))
                    );
                    short_ways += 1;
                }
            }
        }
        assert!(short_ways > 0);
    }
}
