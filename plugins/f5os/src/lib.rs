//! The trueup plugin for F5OS, over RESTCONF.
//!
//! F5OS holds one tree. A resource is a [`path`] into it, and what is compared there is said in
//! `rules/`, by position in the tree, so that it holds for a URI of any depth.

mod actions;
mod catalogue;
mod context;
mod locate;
mod order;
mod overlap;
mod path;
mod prune;
mod session;
mod snmp;
mod spelling;
mod tenant;
mod tidy;
mod tree;
mod vlan_ranges;
mod write;

use serde_json::Value;
use trueup_sdk::{
    Address, Answer, Change, Declared, Description, Error, Export, Field, Host, Location, Plugin,
    References, Result, Session, Setting, SettingType, Side, Steps, Target, Write,
};

use crate::overlap::Claims;

const RULES: [(&str, &str); 6] = [
    ("f5os/encoding.yaml", include_str!("../rules/encoding.yaml")),
    ("f5os/values.yaml", include_str!("../rules/values.yaml")),
    ("f5os/lists.yaml", include_str!("../rules/lists.yaml")),
    ("f5os/defaults.yaml", include_str!("../rules/defaults.yaml")),
    ("f5os/secrets.yaml", include_str!("../rules/secrets.yaml")),
    ("f5os/tenants.yaml", include_str!("../rules/tenants.yaml")),
];

const IDENTITY: &str = "identity";
const VLAN_RANGES: &str = "vlan-ranges";
const FIXED_WHILE_DEPLOYED: &str = "fixed-while-deployed";

/// F5OS on rSeries appliances, VELOS controllers and VELOS partitions.
#[derive(Debug, Default)]
pub struct F5os;

impl Plugin for F5os {
    fn describe(&self) -> Description {
        let about = "F5OS on rSeries and VELOS, over RESTCONF";
        let mut description = Description::new("f5os", env!("CARGO_PKG_VERSION"), about);
        description.rules = RULES.map(|(name, text)| (name.into(), text.into())).into();
        description.kinds = include_str!("../kinds.yaml").into();
        description.normalisers = vec![IDENTITY.into()];
        description.comparators = vec![VLAN_RANGES.into(), FIXED_WHILE_DEPLOYED.into()];
        description.settings = vec![
            Setting::required("username", SettingType::Text),
            Setting::required("password", SettingType::Secret),
            Setting::optional("api_root", SettingType::Text),
        ];
        description.options = vec![Setting::optional(context::ALLOW_OUTAGE, SettingType::Flag)];
        description.options.extend(actions::options());
        description.trials = include_str!("../trials.yaml").into();
        description.bulk_reads_are_exact = true;
        description.merges_creates = true;
        // Writes stay serial: two at once contend for the datastore's lock.
        description.readers = 4;
        description
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        locate::locate(address)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        write::steps(change)
    }

    fn remarks_on(&self, writes: &[Write]) -> Vec<String> {
        let mut lists = writes.chunk_by(|one, next| {
            (one.action, &one.location.collection) == (next.action, &next.location.collection)
        });
        let remark = "the new entries of a list are sent together, in a POST of the same bodies";
        Vec::from_iter(lists.any(|list| session::merged(list).is_some()).then(|| remark.into()))
    }

    fn references(&self, location: &Location, have: &Value) -> Result<References> {
        prune::references(location, have)
    }

    fn id_patterns(&self, uri: &str) -> Result<Vec<String>> {
        prune::id_patterns(uri)
    }

    fn connect(&self, target: &Target, host: Host) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::Device::new(target, host)?))
    }

    fn normalise(&self, name: &str, text: &str, _: Side, _: &str) -> Option<String> {
        (name == IDENTITY && path::is_name(text)).then(|| path::local(text).into())
    }

    fn compare(&self, name: &str, field: &Field) -> Result<Answer> {
        match name {
            VLAN_RANGES => Ok(vlan_ranges::compare(field)),
            FIXED_WHILE_DEPLOYED => Ok(tenant::compare_fixed(field)),
            _ => Err(Error::new(format!("there is no comparator named `{name}`"))),
        }
    }

    fn is_error_reply(&self, reply: &Value) -> bool {
        let errors = tree::member(reply, "errors").and_then(|it| tree::member(it, "error"));
        let is_restconfs = |error| tree::member(error, "error-tag").is_some();
        errors.is_some_and(|errors| tree::elements(errors).iter().any(is_restconfs))
    }

    fn tidy(&self, export: &mut Export) {
        tidy::tidy(export);
    }

    fn overlap(&self, outer: &Declared, inner: &Declared) -> Option<String> {
        self.overlaps(outer, std::slice::from_ref(inner)).pop()?
    }

    fn overlaps(&self, outer: &Declared, inners: &[Declared]) -> Vec<Option<String>> {
        let outer = Claims::of(outer);
        inners.iter().map(|inner| outer.as_ref()?.overlap(inner)).collect()
    }

    fn rivals(&self, namesakes: &[Declared]) -> Option<Vec<(usize, usize)>> {
        overlap::rivals(namesakes)
    }
}
