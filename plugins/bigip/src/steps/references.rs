//! The objects that one names. They decide the order of writes, and what a prune spares.

use std::collections::BTreeSet;

use serde_json::Value;
use trueup_sdk::Need;

use crate::catalog::{self, Place};
use crate::element;
use crate::object::{Object, split_leaf};
use crate::scope::{COMMON, Scope, is_unset};
use crate::syntax::monitor::MonitorRule;

/// The device makes these by itself for whatever names them.
const MADE_ON_DEMAND: [&str; 3] = ["ltm/node", "ltm/snat-translation", "ltm/virtual-address"];

pub(crate) struct Found<'f> {
    object: &'f Object,
    scope: &'f Scope,
    /// A name of unknown type gives one for each type.
    pub ids: BTreeSet<String>,
    /// Those that the device insists on.
    pub needs: BTreeSet<Need>,
}

/// What `body`, which is all or a part of `object`, refers to.
pub(crate) fn find<'f>(body: &Value, object: &'f Object, scope: &'f Scope) -> Found<'f> {
    let mut found = Found { object, scope, ids: BTreeSet::new(), needs: BTreeSet::new() };
    found.search(object.place(), body);
    if object.is_pool_member() {
        found.add(&["ltm/node"], without_port(object.own_name()));
    }
    if object.is_a("gtm/topology") {
        found.add_region_terms(&object.name);
    }
    found.ids.remove(&object.uri());
    found
}

impl Found<'_> {
    /// Returns the ids that the name may stand for; none for a stock object.
    fn add(&mut self, targets: &[impl AsRef<str>], name: &str) -> Vec<String> {
        let path = self.scope.own_path(name);
        let leaf = split_leaf(&path).1;
        let own_type = &*self.object.collection;
        let patterns =
            targets.iter().map(|it| if it.as_ref() == "." { own_type } else { it.as_ref() });
        let is_in_common = path.strip_prefix("/Common/") == Some(leaf);
        let is_stock = || {
            catalog::is_stock_name(leaf)
                && patterns.clone().any(|it| catalog::may_be_stock(it, leaf))
        };
        if is_unset(name) || is_in_common && is_stock() {
            return Vec::new();
        }
        let ids: Vec<_> = patterns
            .clone()
            .flat_map(catalog::expand)
            .map(|it| Object::new(it, &path).uri())
            .collect();
        self.ids.extend(ids.iter().cloned());
        // A bare stock name falls back to /Common.
        if !name.starts_with('/') && is_stock() { Vec::new() } else { ids }
    }

    fn need(&mut self, field: &str, targets: &[impl AsRef<str>], name: &str) {
        let ids = self.add(targets, name);
        let is_checked = |target: &str| {
            let is_listed = target == "."
                || catalog::type_of(target).listed != trueup_sdk::catalogue::Listing::Never;
            is_listed && !MADE_ON_DEMAND.contains(&target)
        };
        // Such a field may hold a word that is no name at all.
        let is_certain =
            !name.contains(' ') && !matches!(name, "default" | "enabled" | "disabled" | "any");
        if !ids.is_empty() && is_certain && targets.iter().all(|it| is_checked(it.as_ref())) {
            self.needs
                .insert(Need::new(format!("{} in `{field}`", self.scope.own_path(name)), ids));
        }
    }

    fn search(&mut self, place: Place, holder: &Value) {
        for element in holder.as_array().into_iter().flatten() {
            self.search(place, element);
        }
        for (field, value) in holder.as_object().into_iter().flatten() {
            let field = field.strip_suffix("Reference").unwrap_or(field);
            if field == "records" || field == "items" {
                continue;
            }
            for name in element::list(holder, field).iter().chain([value]).filter_map(element::name)
            {
                self.field(place, field, &name);
            }
            if value.is_object() || value.is_array() {
                self.search(place.inside(field), value.get("items").unwrap_or(value));
            }
        }
    }

    /// `text` is the field's value, or the name of one of its elements.
    fn field(&mut self, place: Place, field: &str, text: &str) {
        let is_gtm = self.object.collection.starts_with("gtm/");
        match (field, place.targets(field)) {
            ("members", [nodes]) if nodes == "ltm/node" => {
                drop(self.add(&[nodes], without_port(text)))
            }
            ("members", [servers]) if servers == "gtm/server" => match text.split_once(':') {
                Some((server, _)) => self.need(field, &[servers], server),
                None => drop(self.add(&[servers, "gtm/wideip/*"], text)),
            },
            ("lastResortPool", targets) => {
                self.need(field, targets, text.rsplit(' ').next().unwrap_or(text))
            }
            ("destination", _) if self.object.is_a("ltm/virtual") => {
                self.add(&["ltm/virtual-address"], without_port(text));
            }
            ("interfaces", _) => drop(self.ids.insert(Object::new("net/trunk", text).uri())),
            ("regionMembers", _) => self.add_region_terms(text),
            ("monitor", _) => self.monitors(field, text, is_gtm),
            ("rule", _) if self.object.is_a("ltm/default-node-monitor") => {
                self.monitors(field, text, false)
            }
            ("apiAnonymous", _) => self.script(text, is_gtm),
            (_, []) => {}
            (_, targets) => self.need(field, targets, text),
        }
    }

    fn monitors(&mut self, field: &str, rule: &str, is_gtm: bool) {
        let family = if is_gtm { "gtm/monitor/*" } else { "ltm/monitor/*" };
        let monitors = MonitorRule::parse(&rule.into()).map(MonitorRule::into_monitors);
        for name in
            monitors.iter().flatten().filter(|it| !["default", "/Common/none"].contains(&&***it))
        {
            self.need(field, &[family], name);
        }
    }

    /// Such as `not region /Common/east`, or both halves of a topology record's name.
    fn add_region_terms(&mut self, terms: &str) {
        let words: Vec<_> = terms.split_whitespace().collect();
        for pair in words.windows(2) {
            match pair[0] {
                "region" => self.need("region", &["gtm/region"], pair[1]),
                "datacenter" => self.need("datacenter", &["gtm/datacenter"], pair[1]),
                "pool" => self.need("pool", &["gtm/pool/*"], pair[1]),
                _ => {}
            }
        }
    }

    /// An iRule may reach a name through a variable, and the device would not miss that object
    /// until traffic does. So any word of a script counts.
    fn script(&mut self, script: &str, is_gtm: bool) {
        let calls = script.split("call ").skip(1).filter_map(|rest| rest.split_whitespace().next());
        for (library, _) in calls.filter_map(|procedure| procedure.split_once("::")) {
            self.add(&["."], library);
        }
        let words = script.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
        let families: &[_] = if is_gtm {
            &["gtm/pool/*"]
        } else {
            &["ltm/pool", "ltm/snatpool", "ltm/data-group/*", "ltm/ifile"]
        };
        let folder = split_leaf(&self.object.name).0;
        for word in BTreeSet::from_iter(words) {
            let paths = [Scope::new(COMMON).own_path(word), format!("{folder}/{word}")];
            for path in paths.iter().map(String::as_str).chain([word]) {
                self.add(families, path);
            }
        }
    }
}

/// A member's node, or a destination's address.
pub(crate) fn without_port(endpoint: &str) -> &str {
    let separator = if endpoint.matches(':').count() == 1 { ':' } else { '.' };
    endpoint.rsplit_once(separator).map_or(endpoint, |(node, _)| node)
}
