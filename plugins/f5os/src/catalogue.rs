//! How the tree divides into resources, and who makes each of them.

use serde_json::{Value, json};
use trueup_sdk::Origin;

use self::Part::{Entries, Settings};
use crate::path::{Path, local};
use crate::tree;

pub(crate) const ACCOUNTS: &str = "system/aaa/authentication/users/user";

/// One resource, or a list of them.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Settings,
    /// Each entry is a resource, and [`entry_origin`] tells whose.
    Entries,
}

/// What is listed, below `/data`. An ordered list is one resource, so that it keeps its order.
const TOP: [(&str, Part); 15] = [
    ("f5-portgroup:portgroups/portgroup", Entries),
    ("openconfig-vlan:vlans/vlan", Entries),
    ("f5-mgmt-vlan:mgmt-vlans/mgmt-vlan", Entries),
    ("openconfig-interfaces:interfaces/interface", Entries),
    ("openconfig-lacp:lacp/config", Settings),
    ("openconfig-lacp:lacp/interfaces/interface", Entries),
    ("openconfig-lldp:lldp/config", Settings),
    ("openconfig-lldp:lldp/interfaces/interface", Entries),
    ("openconfig-spanning-tree:stp", Settings),
    ("f5-qos:qos", Settings),
    ("f5-system-partition:partitions/partition", Entries),
    ("f5-system-slot:slots/slot", Entries),
    ("f5-tenant-images:images/image", Entries),
    ("f5-tenants:tenants/tenant", Entries),
    ("SNMPv2-MIB:SNMPv2-MIB/system", Settings),
];

/// The same, below `openconfig-system:system`.
const SYSTEM: [(&str, Part); 34] = [
    ("config", Settings),
    ("clock", Settings),
    ("dns/config", Settings),
    ("dns/servers", Settings),
    ("dns/host-entries/host-entry", Entries),
    ("ntp/config", Settings),
    ("ntp/ntp-keys/ntp-key", Entries),
    ("ntp/servers/server", Entries),
    ("logging/f5-openconfig-system-logging:config", Settings),
    ("logging/remote-servers/remote-server", Entries),
    ("logging/f5-openconfig-system-logging:host-logs", Settings),
    ("logging/f5-openconfig-system-logging:sw-components/sw-component", Entries),
    ("aaa/authentication/config", Settings),
    ("aaa/authentication/f5-openconfig-aaa-ldap:ldap", Settings),
    ("aaa/authentication/f5-system-aaa:roles/role", Entries),
    ("aaa/authentication/f5-system-aaa:users/user", Entries),
    ("aaa/server-groups/server-group", Entries),
    ("aaa/f5-openconfig-aaa-password-policy:password-policy", Settings),
    ("aaa/f5-openconfig-aaa-login-policy:login-policy", Settings),
    ("aaa/f5-aaa-confd-restconf-token:restconf-token", Settings),
    ("aaa/f5-openconfig-aaa-tls:tls/config", Settings),
    ("aaa/f5-openconfig-aaa-tls:tls/ca-bundles/ca-bundle", Entries),
    ("f5-system-snmp:snmp/config", Settings),
    ("f5-system-snmp:snmp/engine-id", Settings),
    ("f5-system-snmp:snmp/communities/community", Entries),
    ("f5-system-snmp:snmp/users/user", Entries),
    ("f5-system-snmp:snmp/targets/target", Entries),
    ("f5-system-settings:settings", Settings),
    ("f5-security-ciphers:security", Settings),
    ("f5-security-appliance-mode:appliance-mode", Settings),
    ("f5-system-diagnostics-qkview:diagnostics/f5-system-diagnostics-proxy:proxy", Settings),
    ("f5-system-aom:aom", Settings),
    ("f5-allowed-ips:allowed-ips/allowed-ip", Entries),
    ("f5-mgmt-ip:mgmt-ip", Settings),
];

/// What a device comes with, by each leaf's last names and, where it matters, its value.
const AS_SHIPPED: [(&str, Option<&str>); 20] = [
    ("name", None),
    ("interface/config/type", None),
    ("interface/config/enabled", Some("true")),
    ("interface/config/description", Some("")),
    ("tpid", Some("TPID_0X8100")),
    ("forward-error-correction", Some("auto")),
    ("hold-time/config/up", Some("0")),
    ("hold-time/config/down", Some("0")),
    ("port-speed", None),
    ("auto-negotiate", Some("true")),
    ("duplex-mode", Some("FULL")),
    ("rolename", None),
    ("role/config/gid", None),
    ("role/config/description", None),
    ("sw-component/config/description", None),
    ("sw-component/config/severity", Some("INFORMATIONAL")),
    ("slot-num", None),
    ("slot/enabled", Some("true")),
    ("slot/partition", Some("default")),
    ("timezone-name", Some("Etc/UTC")),
];

pub(crate) fn parts() -> impl Iterator<Item = (Path, Part)> {
    let top = TOP.iter().map(|(names, part)| (Path::of(names), *part));
    let system = |(names, part): &(&str, Part)| {
        (Path::of(&format!("openconfig-system:system/{names}")), *part)
    };
    top.chain(SYSTEM.iter().map(system))
}

/// The origin of what always exists. It is the factory's until someone changes it.
pub(crate) fn settings_origin(path: &Path, reply: &Value) -> Origin {
    let mut is_changed = false;
    tree::walk(path, reply, |leaf, value| {
        let text = tree::text(value);
        let is_shipped = |(names, shipped): &(&str, Option<&str>)| {
            leaf.ends_with(names) && shipped.is_none_or(|it| text.as_deref().map(local) == Some(it))
        };
        is_changed |= !value.is_object() && !AS_SHIPPED.iter().any(is_shipped);
    });
    if is_changed { Origin::Settings } else { Origin::Factory }
}

/// Who made the entry at `path`. `username` is the account in use, which must outlive a prune.
pub(crate) fn entry_origin(path: &Path, entry: &Value, username: &str) -> Origin {
    let Some(step) = path.0.last() else { return Origin::Factory };
    let key = step.keys.first().map_or("", String::as_str);
    let config = |name| tree::member(tree::member(entry, "config")?, name)?.as_str();
    let settings = || settings_origin(path, &json!({ &step.name: [entry] }));
    let is_lag = config("type").map(local) == Some("ieee8023adLag");
    match step.local() {
        "image" => Origin::Factory,
        // Its name is a secret, so no import can list it.
        "community" => Origin::Settings,
        "portgroup" | "slot" | "sw-component" | "role" => settings(),
        // A VELOS controller makes a LAG for each blade.
        "interface" if key.starts_with("cplagg_") => Origin::Factory,
        "interface" if path.after("interfaces").is_some() && !is_lag => settings(),
        "mgmt-vlan" if key == "untagged" => Origin::Settings,
        "partition" => match key {
            "default" if config("iso-version").is_some() => Origin::Settings,
            "default" | "none" => Origin::Factory,
            _ => Origin::User,
        },
        "user" if path.is(ACCOUNTS) => match key {
            "admin" | "root" => Origin::Factory,
            // Each tenant gets an account for its console.
            _ if config("role") == Some("tenant-console") => Origin::Factory,
            _ if key == username => Origin::Settings,
            _ => Origin::User,
        },
        _ => Origin::User,
    }
}
