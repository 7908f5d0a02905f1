//! What a prune has to know: how objects are called, and what a `keep` stands for.

use serde_json::Value;
use trueup_sdk::{Error, Location, References, Result};

use crate::object::{Object, ROOT, encode, split_leaf};
use crate::scope::Scope;
use crate::steps;

/// The fields by whose address another object may use this one.
const ADDRESS_FIELDS: [&str; 2] = ["address", "destination"];
/// What the device adds to each object and element to describe it.
const BOOKKEEPING_FIELDS: [&str; 4] = ["kind", "selfLink", "generation", "partition"];
/// The fields in which the device lists every VLAN that is nowhere else, by the start of a URI.
const CATCH_ALL_VLANS: [&str; 2] = ["net/route-domain/~Common~0", "net/stp/"];

pub(crate) fn references(location: &Location, have: &Value) -> Result<References> {
    let object = Object::parse(&location.uri)?;
    let mut references = References::default();
    references.unrelated_fields = BOOKKEEPING_FIELDS.map(Into::into).into();
    if CATCH_ALL_VLANS.iter().any(|start| location.id[ROOT.len()..].starts_with(start)) {
        references.unrelated_fields.extend(["vlans".into(), "vlansReference".into()]);
    }
    let mut used = have.clone();
    if let Some(fields) = used.as_object_mut() {
        fields.retain(|field, _| {
            field == "partition" || !references.unrelated_fields.contains(field)
        });
    }
    let scope = Scope::from_context(&location.context);
    references.ids.extend(steps::references::find(&used, &object, &scope).ids);

    references.names.push(split_leaf(object.own_name()).1.to_owned());
    let addresses = ADDRESS_FIELDS.iter().filter_map(|field| have[field].as_str());
    references.names.extend(addresses.map(bare_address).filter(|it| !is_wildcard(it)));
    references.names.extend(have["fqdn"]["tmName"].as_str().map(Into::into));
    Ok(references)
}

/// Without its folder, mask and route domain, but with its port.
fn bare_address(address: &str) -> String {
    let address = match address.starts_with('/') {
        true => address.rsplit('/').next(),
        false => address.split('/').next(),
    };
    let (host, rest) =
        address.unwrap_or_default().split_once('%').unwrap_or((address.unwrap_or_default(), ""));
    format!("{host}{}", rest.trim_start_matches(|it: char| it.is_ascii_digit()))
}

fn is_wildcard(address: &str) -> bool {
    ["any", "0.0.0.0", "::", "*"].iter().any(|it| {
        address
            .strip_prefix(it)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '.', '6']))
    })
}

pub(crate) fn id_patterns(uri: &str) -> Result<Vec<String>> {
    let path = uri.split('?').next().unwrap_or_default();
    if format!("{path}/") == ROOT
        || path.split_once('*').is_some_and(|(start, _)| ROOT.starts_with(start))
    {
        return Ok(vec![path.to_owned()]);
    }
    if !path.starts_with(ROOT) {
        if ["/mgmt/", "/tm/", "/ltm/", "/gtm/", "/net/", "/sys/"]
            .iter()
            .any(|it| path.starts_with(it))
        {
            return Err(Error::new(
                "it is not in /mgmt/tm; write it like /mgmt/tm/ltm/pool/~Common~web",
            ));
        }
        // An object's full path, as tmsh shows it.
        return Ok(in_folder(path));
    }
    // What is no object's URI is a collection's, and starts the URIs of its objects.
    let Ok(object) = Object::parse(path) else { return Ok(vec![path.to_owned()]) };
    let mut patterns = vec![object.uri()];
    if object.is_a("auth/partition") || object.is_a("sys/folder") {
        patterns.extend(in_folder(&format!("/{}", object.name.trim_start_matches('/'))));
    }
    Ok(patterns)
}

/// The objects of any type that have this full path, or lie in a folder that has.
fn in_folder(path: &str) -> Vec<String> {
    vec![format!("{ROOT}*/{}", encode(path)), format!("{ROOT}*/{}~*", encode(path))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_searched_for_without_folder_mask_or_route_domain() {
        for (live, bare) in [
            ("192.0.2.1%10/24", "192.0.2.1"),
            ("/Common/192.0.2.1%10:443", "192.0.2.1:443"),
            ("2001:db8::1", "2001:db8::1"),
        ] {
            assert_eq!(bare_address(live), bare);
        }
    }
}
