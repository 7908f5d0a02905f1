//! What a resource's URI says about its place among the others.

use trueup_sdk::{Address, BodyForm, Error, Location, Result};

use crate::id::{Level, ResourceUri, SUBSCRIPTION_TYPE, is};
use crate::{facts, short_uri};

/// A management lock blocks writes in its scope, so it is made last and removed first.
const MANAGEMENT_LOCK: &str = "Microsoft.Authorization/locks";

/// Many a parent comes with children, such as a first key or a `default`. These are known not to.
const CHILDREN_MADE_APART: [&str; 4] = [
    "Microsoft.Network/networkSecurityGroups/securityRules",
    "Microsoft.Network/routeTables/routes",
    "Microsoft.Network/virtualNetworks/subnets",
    "Microsoft.Network/virtualNetworks/virtualNetworkPeerings",
];

pub(crate) fn locate(address: &Address) -> Result<Location> {
    let whole = short_uri::complete(&address.uri, &address.settings)?;
    let uri = ResourceUri::parse(&whole)?;
    let id = &uri.id;
    if id.is_any_of(&[SUBSCRIPTION_TYPE]) {
        return Err(Error::new("the uri names a whole subscription; name a resource in it"));
    }
    let mut location = Location::new(&whole);
    location.id = id.key();
    location.parents = id.ancestors().iter().map(Level::key).collect();
    location.tier = id.is_any_of(&[MANAGEMENT_LOCK]).into();
    // A resource and its children take one operation at a time.
    location.lock = Some(id.root().key());
    location.method = address.method.as_deref().unwrap_or("PUT").into();
    location.update = if location.method == "PATCH" { BodyForm::Changes } else { BodyForm::Whole };
    location.generated_rules = facts::name_for(&id.resource_type(), uri.api_version);
    location.collection = collection_in_group(&uri);
    location.is_made_apart = !id.own().is_child() || id.is_any_of(&CHILDREN_MADE_APART);
    // API Management writes a reference to one of its named values as `{{name}}`.
    if id.resource_type().to_lowercase().starts_with("microsoft.apimanagement/") {
        location.own_placeholder = Some("{{".into());
    }
    Ok(location)
}

/// The URI of the list that has it, if it lies directly in a resource group.
fn collection_in_group(uri: &ResourceUri<'_>) -> Option<String> {
    let [_, group] = uri.id.ancestors() else { return None };
    let (list, _) = uri.id.own().path.rsplit_once('/')?;
    let list = format!("{list}?api-version={}", uri.api_version);
    is(group.collection, "resourceGroups").then_some(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROUP: &str = "/subscriptions/s/resourcegroups/g";

    fn at(uri: &str) -> Result<Location> {
        let mut address = Address::default();
        address.uri = uri.into();
        locate(&address)
    }

    fn in_group(path: &str) -> Location {
        at(&format!("{GROUP}{path}?api-version=2024-05-01")).unwrap()
    }

    #[test]
    fn spellings_of_one_id_are_equal() {
        let plain = in_group("/providers/a.b/things/my thing");
        assert_eq!(plain.id, in_group("/Providers/A.B/Things/My%20Thing").id);
        assert_ne!(plain.id, in_group("/providers/a.b/things/mything").id);
    }

    #[test]
    fn children_share_the_lock_of_their_top_level_resource() {
        let thing = in_group("/providers/a.b/things/x");
        let part = in_group("/providers/a.b/things/x/parts/providers");
        assert_eq!(part.parents, ["/subscriptions/s", GROUP, &thing.id]);
        assert_eq!(part.lock, thing.lock);
        assert_ne!(in_group("/providers/a.b/things/y").lock, thing.lock);
        assert_ne!(in_group("").lock, thing.lock);
    }

    #[test]
    fn an_extension_has_its_own_type_and_its_scope_as_parent() {
        let lock = in_group("/providers/a.b/things/x/providers/microsoft.authorization/locks/l");
        let thing = in_group("/providers/a.b/things/x");
        assert_eq!(lock.parents.last(), Some(&thing.id));
        assert!(lock.tier > thing.tier);
    }

    #[test]
    fn what_names_no_resource_is_refused() {
        for (uri, cause) in [
            ("/subscriptions/s/resourceGroups/g", "no api-version"),
            ("/subscriptions/s/resourceGroups/g?api-version=", "no api-version"),
            ("/?api-version=1", "must start with"),
            ("/resourceGroups/g?api-version=1", "has no subscription"),
            ("/subscriptions/s?api-version=1", "whole subscription"),
            ("/subscriptions//resourceGroups/g?api-version=1", "empty segment"),
            ("/subscriptions/s/resourceGroups?api-version=1", "has no name"),
            ("/subscriptions/s/providers?api-version=1", "must follow the provider"),
            ("/subscriptions/s/providers/a.b?api-version=1", "must follow the provider"),
            ("/subscriptions/s/providers/a.b/things?api-version=1", "has no name"),
        ] {
            let message = at(uri).unwrap_err().message;
            assert!(message.contains(cause), "{uri}: {message}");
        }
    }
}
