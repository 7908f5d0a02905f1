//! Who put an object on the device.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::Value;
use trueup_sdk::{Notice, Origin};

use crate::object::{Object, split_leaf};
use crate::scope::{COMMON, is_unset};
use crate::steps::policy;
use crate::{catalog, element, stock};

/// The types whose factory objects are known, so that the others are a user's.
const PRUNABLE: &str = "\
    auth/partition sys/folder cm/traffic-group \
    net/trunk net/vlan net/route-domain net/self net/route net/tunnels/tunnel net/dns-resolver \
    ltm/cipher/rule ltm/cipher/group ltm/data-group/* ltm/monitor/* ltm/profile/* \
    ltm/persistence/* ltm/node ltm/pool ltm/snat-translation ltm/snatpool ltm/snat ltm/rule \
    ltm/policy ltm/virtual-address ltm/virtual \
    gtm/datacenter gtm/monitor/* gtm/server gtm/pool/* gtm/rule gtm/wideip/* \
    security/firewall/address-list security/firewall/port-list security/firewall/schedule \
    security/firewall/rule-list security/firewall/policy";

/// Also part of a whole device. An import cannot hold a file, and losing any of the others could
/// lock the administrators out.
const SETTINGS: &str =
    "sys/file/* auth/user sys/management-route sys/dns sys/httpd sys/ntp sys/sshd sys/syslog";

/// The collections and singletons that make up a whole device.
pub(crate) fn inventory() -> impl Iterator<Item = String> {
    PRUNABLE.split(' ').chain(SETTINGS.split(' ')).flat_map(catalog::expand)
}

/// `body` needs only the fields that a listing selects.
pub(crate) fn of(object: &Object, body: &Value, partition_description: &str) -> Origin {
    let collection = &*object.collection;
    let (folder, name) = split_leaf(&object.name);
    // Whatever lies in a stock folder came with it.
    let in_common = object.name.strip_prefix("/Common/").map(|path| match path.split_once('/') {
        Some((top, _)) => ("sys/folder", top),
        None => (collection, path),
    });
    let is_derived =
        ["/monitor/", "/profile/", "/persistence/"].iter().any(|it| collection.contains(it));
    let has_parent = body["defaultsFrom"].as_str().is_some_and(|parent| !is_unset(parent));
    let is_factory = in_common.is_some_and(|(collection, name)| stock::may_include(collection, name))
        || is_derived && folder == "/Common" && !has_parent
        || object.is_a("auth/partition") && name == COMMON
        // It comes and goes with its partition.
        || object.is_a("sys/folder") && folder.is_empty()
        || collection == "ltm/policy" && !policy::is_published(object)
        || element::is_on(&body["ephemeral"])
        || other_owner(object, &body["appService"], partition_description).is_some();

    let is_prunable = match object.inside.last() {
        Some((part, _)) => part == "members" || part == "rules",
        None => !(object.is_a("sys/folder") && name == "Drafts"),
    };
    static PRUNABLE_TYPES: LazyLock<HashSet<String>> =
        LazyLock::new(|| PRUNABLE.split(' ').flat_map(catalog::expand).collect());
    if is_factory {
        Origin::Factory
    } else if is_prunable && PRUNABLE_TYPES.contains(collection) {
        Origin::User
    } else {
        Origin::Settings
    }
}

/// Another tool that manages the object, and would undo a change to it.
pub(crate) fn other_owner(
    object: &Object,
    app_service: &Value,
    partition_description: &str,
) -> Option<Notice> {
    let path = format!("{}/", object.name);
    let is_as3 = partition_description.contains("AS3") && object.partition() != Some(COMMON)
        || path.starts_with("/Common/Shared/");
    let in_iapp_folder = || {
        let folders = if object.is_a("sys/folder") { &path } else { &object.name };
        folders.rsplit_once(".app/").map(|(iapp, _)| iapp)
    };
    let iapp = app_service.as_str().filter(|it| !is_unset(it)).or_else(in_iapp_folder);
    let (code, owner) = match iapp {
        Some(iapp) => ("owned-by-iapp", format!("the iApp {iapp}")),
        None if is_as3 => ("owned-by-as3", "AS3".to_owned()),
        None => return None,
    };
    Some(Notice::new(code, format!("this belongs to {owner}, whose next run may undo a change")))
}
