//! The fields that name other objects. They decide the order of writes, and what a prune spares.

use std::collections::BTreeSet;

use serde_json::Value;
use trueup_sdk::{Action, Change};

use crate::object::{Object, split_leaf};
use crate::scope::{COMMON, Scope, is_unset};
use crate::syntax::monitor::MonitorRule;
use crate::{catalog, element, stock};

/// Stands for the collection of the object that holds the field.
const SAME: &str = ".";

/// Each field, or list, with the collection that it names an object of. `*` is any type.
const FIELDS: &[(&str, &str)] = &[
    ("defaultsFrom parent", SAME),
    ("addressLists", "security/firewall/address-list"),
    ("portLists", "security/firewall/port-list"),
    ("ruleList", "security/firewall/rule-list"),
    ("schedule", "security/firewall/schedule"),
    ("fwEnforcedPolicy fwStagedPolicy enforcedPolicy stagedPolicy", "security/firewall/policy"),
    ("pool lastHopPool clonePools poolName", "ltm/pool"),
    ("rule irule rules", "ltm/rule"),
    ("policies policy", "ltm/policy"),
    ("virtual", "ltm/virtual"),
    ("profiles sslProfile", "ltm/profile/*"),
    ("persist fallbackPersistence", "ltm/persistence/*"),
    ("datagroup", "ltm/data-group/*"),
    ("cipherGroup", "ltm/cipher/group"),
    ("snatpool", "ltm/snatpool"),
    ("vlan vlans tmInterface", "net/vlan"),
    ("trafficGroup", "cm/traffic-group"),
    ("logPublisher", "sys/log-config/publisher"),
    ("cert chain caFile clientCertCa issuerCert proxyCaCert", "sys/file/ssl-cert"),
    ("key proxyCaKey", "sys/file/ssl-key"),
    ("externalFileName", "sys/file/data-group"),
    ("datacenter", "gtm/datacenter"),
    ("pools poolsCname", "gtm/pool/*"),
];

/// The collection that a field of `object` refers to, if it is a reference there.
pub(super) fn target<'o>(field: &str, object: &'o Object) -> Option<&'o str> {
    let collection = &*object.collection;
    match (field, collection) {
        ("members", "ltm/pool") => Some("ltm/node"),
        ("members", "ltm/snatpool") => Some("ltm/snat-translation"),
        ("members", "net/vlan-group") => Some("net/vlan"),
        ("members", _) if collection.starts_with("gtm/pool") => Some("gtm/server"),
        ("key", _) if !collection.contains("ssl") && !collection.contains("/monitor/") => None,
        ("rules" | "persist", _) if !object.is_a("ltm/virtual") => None,
        _ => {
            let (_, target) =
                FIELDS.iter().find(|(all, _)| all.split(' ').any(|it| it == field))?;
            Some(if *target == SAME { collection } else { target })
        }
    }
}

/// The ids of the objects that a change refers to. A name of unknown type gives one for each type.
pub(crate) fn ids(change: &Change, object: &Object, scope: &Scope) -> Vec<String> {
    let is_delete = change.action == Action::Delete;
    let mut found = Found { object, scope, is_delete, ids: BTreeSet::new() };
    found.search(if is_delete { &change.have } else { &change.body });
    if object.is_pool_member() {
        found.add("ltm/node", without_port(object.own_name()));
    }
    found.ids.remove(&object.uri());
    found.ids.into_iter().collect()
}

struct Found<'f> {
    object: &'f Object,
    scope: &'f Scope,
    is_delete: bool,
    ids: BTreeSet<String>,
}

impl Found<'_> {
    fn add(&mut self, family: &str, name: &str) {
        let path = self.scope.own_path(name);
        let (folder, leaf) = split_leaf(&path);
        let is_stock =
            folder == "/Common" && stock::is_name(leaf) && stock::may_include(family, leaf);
        if !is_unset(name) && !is_stock {
            self.ids.extend(catalog::expand(family).iter().map(|it| Object::new(it, &path).uri()));
        }
    }

    fn search(&mut self, holder: &Value) {
        holder.as_array().into_iter().flatten().for_each(|element| self.search(element));
        for (field, value) in holder.as_object().into_iter().flatten() {
            let field = field.strip_suffix("Reference").unwrap_or(field);
            if field != "records" {
                let names = element::list(holder, field).iter().chain([value]);
                names.filter_map(element::name).for_each(|name| self.field(field, &name));
                self.search(value);
            }
        }
    }

    /// `text` is the field's value, or the name of one of its elements.
    fn field(&mut self, field: &str, text: &str) {
        let is_gtm = self.object.collection.starts_with("gtm/");
        match (field, target(field, self.object)) {
            (_, Some(nodes @ "ltm/node")) => self.add(nodes, without_port(text)),
            (_, Some(servers @ "gtm/server")) => {
                self.add(servers, text.split_once(':').map_or(text, |(server, _)| server));
            }
            // Under `sourceAddressTranslation` it is a SNAT pool.
            ("pool", _) => ["ltm/pool", "ltm/snatpool"].iter().for_each(|it| self.add(it, text)),
            (_, Some(family)) => self.add(family, text),
            ("destination", _) if self.object.is_a("ltm/virtual") => {
                self.add("ltm/virtual-address", without_port(text));
            }
            ("translation", _) => self.add("ltm/snat-translation", text),
            ("lastResortPool", _) => {
                self.add("gtm/pool/*", text.rsplit(' ').next().unwrap_or(text))
            }
            ("interfaces", _) => drop(self.ids.insert(Object::new("net/trunk", text).uri())),
            ("monitor", _) => {
                let family = if is_gtm { "gtm/monitor/*" } else { "ltm/monitor/*" };
                let monitors = MonitorRule::parse(&text.into()).map(MonitorRule::into_monitors);
                let own = monitors.iter().flatten().filter(|name| *name != "default");
                own.for_each(|name| self.add(family, name));
            }
            ("apiAnonymous", _) => self.script(text, is_gtm),
            _ => {}
        }
    }

    /// An iRule may reach a name through a variable, and the device would not miss that object
    /// until traffic does. So any word of a live script counts.
    fn script(&mut self, script: &str, is_gtm: bool) {
        let calls = script.split("call ").skip(1).filter_map(|rest| rest.split_whitespace().next());
        for (library, _) in calls.filter_map(|procedure| procedure.split_once("::")) {
            self.add(&self.object.collection, library);
        }
        let words = script.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
        let words: BTreeSet<_> = words.filter(|_| self.is_delete).collect();
        let families: &[_] = if is_gtm {
            &["gtm/pool/*"]
        } else {
            &["ltm/pool", "ltm/snatpool", "ltm/data-group/*"]
        };
        let folder = split_leaf(&self.object.name).0;
        for word in words {
            let paths = [Scope::new(COMMON).own_path(word), format!("{folder}/{word}")];
            for path in paths.iter().map(String::as_str).chain([word]) {
                families.iter().for_each(|family| self.add(family, path));
            }
        }
    }
}

/// A member's node, or a destination's address.
fn without_port(endpoint: &str) -> &str {
    let separator = if endpoint.matches(':').count() == 1 { ':' } else { '.' };
    endpoint.rsplit_once(separator).map_or(endpoint, |(node, _)| node)
}
