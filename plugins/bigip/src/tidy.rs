//! A live object as a person would write it, for an import or an undo file.

use serde_json::{Map, Value};
use trueup_doc::sorting::Sorting;
use trueup_sdk::{Export, Purpose, Side};

use crate::catalog::{self, Place};
use crate::element::{self, is_on};
use crate::normalisers::availability;
use crate::object::{Object, split_leaf};
use crate::origin;
use crate::scope::{COMMON, Scope};
use crate::steps::body::unescaped;
use crate::steps::policy;
use crate::syntax::monitor;

type Fields = Map<String, Value>;

/// What tells one file's content from another's.
pub(crate) const FILE_MARKS: [&str; 3] = ["checksum", "subject", "expirationString"];

pub(crate) fn tidy(export: &mut Export) {
    let Ok(object) = Object::parse(&export.location.uri) else { return };
    let Value::Object(fields) = &mut export.config else { return };
    let (is_whole, purpose) = (!export.is_partial, export.purpose);
    let scope = Scope::from_context(&export.location.context);
    fields.retain(|field, _| !["name", "partition", "subPath"].contains(&&**field));

    let place = object.place();
    if origin::is_per_unit(&object, fields.get("trafficGroup").and_then(Value::as_str)) {
        export.unit_fields.push("*".into());
    }
    export
        .unit_fields
        .extend(place.fields.iter().filter(|(_, it)| it.per_unit).map(|(name, _)| name.clone()));
    if scope.is_pair && purpose != Purpose::Undo {
        if export.unit_fields.iter().any(|it| it == "*") {
            export
                .omitted
                .push("it belongs to one unit, so import it from that unit's own target".into());
            export.config = Value::Null;
            return;
        }
        fields.retain(|field, _| !export.unit_fields.contains(field));
    }
    for name in ["session", "state", "disabled"] {
        if place.has_any(&|place, field| field == name && place.fields[field].in_service) {
            export.service_fields.push(name.into());
        }
    }

    if object.collection.starts_with("sys/file/") {
        return tidy_file(export);
    }
    // A saved file shows the parent's certificates too, and writing them would end the inheritance.
    if is_whole && fields.get("inheritCertkeychain").is_some_and(|inherits| inherits == "true") {
        const INHERITED: [&str; 5] =
            ["inheritCertkeychain", "certKeyChain", "cert", "key", "chain"];
        fields.retain(|field, _| !INHERITED.contains(&&**field));
    }
    if is_whole {
        keep_what_is_its_own(fields, &object, &scope);
    }
    // A monitor shows no text that is unset, and removing one would give it its parent's.
    for field in export.additions.iter().filter_map(|path| path.strip_prefix('/')) {
        if object.collection.contains("/monitor/")
            && ["send", "recv", "recvDisable"].contains(&field)
        {
            fields.insert(field.into(), "none".into());
        }
    }
    if let Some(raw) = fields.shift_remove("apiRawValues") {
        let variables = monitor::live_variables(&serde_json::json!({"apiRawValues": raw}));
        if !variables.is_empty() {
            fields.insert("userDefined".into(), Value::from_iter(variables));
        }
    }
    // Both show one setting, and the device refuses them together.
    if fields.contains_key("certKeyChain") {
        fields.retain(|field, _| !place.excludes("certKeyChain").contains(field));
    }
    if object.is_a("ltm/virtual") {
        settle_profiles(fields, &scope, is_whole);
    }
    // The file says what sort of data it holds.
    if object.is_a("ltm/data-group/external") {
        fields.shift_remove("type");
    }
    Tidier { object: &object, scope: &scope, is_whole, purpose }.fields(
        place,
        own_list(&object),
        fields,
    );
    if purpose == Purpose::Watch {
        drop_what_the_device_chose(fields, &object);
    }
}

fn own_list(object: &Object) -> &str {
    object.inside.last().map_or("", |(subcollection, _)| subcollection)
}

/// The device never returns a file's content, but a change of it shows in the checksum.
fn tidy_file(export: &mut Export) {
    let Value::Object(fields) = &mut export.config else { return };
    fields.shift_remove("sourcePath");
    let mut omitted = "The device never returns a file's content; give it as the `file` option.";
    match export.purpose {
        Purpose::Watch => return fields.clear(),
        Purpose::Import if fields.contains_key("checksum") => {
            fields.retain(|field, _| FILE_MARKS.contains(&&**field) || field == "type");
            omitted = "its content is only watched; to write it too, give it as the `file` option";
        }
        _ if export.is_partial && fields.shift_remove("checksum").is_none() => return,
        _ if !export.is_partial || fields.is_empty() => export.config = Value::Null,
        _ => {}
    }
    export.omitted.push(omitted.into());
}

/// Takes out what comes from a parent, or from the factory.
fn keep_what_is_its_own(fields: &mut Fields, object: &Object, scope: &Scope) {
    if let Some(inheritance) = &scope.inheritance {
        inheritance.keep_overrides(fields);
    }
    let shipped =
        object.name_in_common().and_then(|name| catalog::shipped(&object.collection, name));
    for (field, usual) in shipped.iter().flatten() {
        match (fields.get_mut(field), usual) {
            (Some(Value::Object(inner)), Value::Object(usual)) => {
                inner.retain(|field, live| {
                    usual.get(field).is_none_or(|usual| origin::differs(usual, live))
                });
            }
            (Some(live), _) if !origin::differs(usual, live) => drop(fields.shift_remove(field)),
            _ => {}
        }
    }
}

/// What the device fills in where a create leaves it out, and has no default to go back to.
fn drop_what_the_device_chose(fields: &mut Fields, object: &Object) {
    let chosen: &[&str] = match &*object.collection {
        "net/vlan" => &["tag"],
        "net/route-domain" => &["id"],
        "gtm/topology" => &["order"],
        "ltm/policy" => &["controls", "requires", "ordinal"],
        "ltm/snat-translation" | "ltm/virtual-address" => &["address", "mask", "trafficGroup"],
        "ltm/virtual" => &["mask", "ipProtocol"],
        _ => &["inheritCertkeychain", "inheritCaCertkeychain"],
    };
    fields.retain(|field, _| !chosen.contains(&&**field));
    let parent = fields
        .get("defaultsFrom")
        .and_then(Value::as_str)
        .and_then(|it| it.strip_prefix("/Common/"));
    let is_root = |name| {
        object
            .facts()
            .shipped
            .get(name)
            .is_some_and(|it| !it.get("defaultsFrom").is_some_and(element::is_set))
    };
    if parent.is_some_and(is_root) {
        fields.shift_remove("defaultsFrom");
    }
}

struct Tidier<'t> {
    object: &'t Object,
    scope: &'t Scope,
    is_whole: bool,
    purpose: Purpose,
}

impl Tidier<'_> {
    /// `holder` is the field or list that holds these fields; empty at the top.
    fn fields(&self, place: Place, holder: &str, fields: &mut Fields) {
        for (field, value) in fields.iter_mut() {
            match value {
                Value::String(text) => *text = self.as_sent(holder, field, text),
                Value::Object(fields) => self.fields(place.inside(field), field, fields),
                Value::Array(elements) => self.list(place, field, elements),
                _ => {}
            }
        }
        fields.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
        if matches!(holder, "actions" | "conditions") && self.object.collection == "ltm/policy" {
            policy::strip_padding(fields);
            if self.is_whole {
                policy::strip_implied_flags(fields);
            }
        }
        for (flag, field) in
            [("inheritedTrafficGroup", "trafficGroup"), ("inheritedDevicegroup", "deviceGroup")]
        {
            if fields.get(flag).is_some_and(is_on) {
                fields.shift_remove(field);
            }
        }
        if self.is_whole {
            self.drop_defaults(place, holder, fields);
        }
    }

    fn drop_defaults(&self, place: Place, holder: &str, fields: &mut Fields) {
        let is_virtual = holder.is_empty() && self.object.is_a("ltm/virtual");
        let doubtful = if is_virtual { doubtful_defaults(fields) } else { Vec::new() };
        fields.retain(|field, value| match doubtful.contains(&&**field) {
            // Either word may be the device's own choice, so it is written down but is no stray.
            true => self.purpose != Purpose::Watch,
            false => place.default(field).is_none_or(|default| origin::differs(default, value)),
        });
        if self.purpose == Purpose::Watch {
            // These follow from a position in the list, or from what is attached.
            let follows = ["ordinal", "order", "memberOrder", "tmDefault", "context"];
            fields.retain(|field, _| holder.is_empty() || !follows.contains(&&**field));
        }
    }

    fn list(&self, place: Place, field: &str, elements: &mut [Value]) {
        let is_statements = matches!(field, "actions" | "conditions");
        let rank = |element: &Value| match field {
            _ if is_statements => element["name"].as_str()?.parse().ok(),
            _ => ["ordinal", "order", "memberOrder"].iter().find_map(|it| element[it].as_u64()),
        };
        elements.order_by_key(rank);
        let is_reference = place.takes_names(field) && !place.targets(field).is_empty();
        for (position, element) in (0..).zip(elements) {
            let is_in_place = is_statements && rank(element) == Some(position);
            let name = element::name(element).filter(|_| element["partition"].is_string());
            let Value::Object(fields) = element else { continue };
            self.fields(place.inside(field), field, fields);
            if is_in_place && self.is_whole {
                fields.shift_remove("name");
            }
            let Some(path) = name else { continue };
            let (folder, leaf) = split_leaf(&path);
            let is_near = folder == "/Common" && self.scope.partition == COMMON;
            fields.insert("name".into(), if is_near { leaf } else { &path }.into());
            let is_node =
                |address: &str| leaf.rsplit_once([':', '.']).is_some_and(|it| it.0 == address);
            fields.retain(|field, value| match &**field {
                "partition" | "subPath" => false,
                "address" => !value.as_str().is_some_and(is_node),
                _ => true,
            });
            if fields.len() == 1 && is_reference && self.purpose != Purpose::Watch {
                *element = element["name"].take();
            }
        }
    }

    /// Text that the device rewrote, as it would have been sent.
    fn as_sent(&self, holder: &str, field: &str, text: &str) -> String {
        let collection = &*self.object.collection;
        match (field, collection, holder) {
            ("session" | "state", "ltm/node", "")
            | ("session" | "state", "ltm/pool", "members") => {
                availability(text, Side::Have).unwrap_or_default()
            }
            ("monitor", ..) => text.trim().to_owned(),
            ("name" | "data", _, "records") | ("headerInsert", ..) => unescaped(text),
            _ if field.ends_with("Pattern") && collection.starts_with("ltm/p") => unescaped(text),
            _ => text.to_owned(),
        }
    }
}

/// The usual defaults of a virtual server that would mislead, or be wrong, for this one.
fn doubtful_defaults(fields: &Fields) -> Vec<&'static str> {
    let text = |field| fields.get(field).and_then(Value::as_str).unwrap_or_default();
    let is_wildcard = text("mask") != "255.255.255.255"
        || [":0", ":any"].iter().any(|port| text("destination").ends_with(port));
    let mut doubtful = Vec::new();
    if is_wildcard || !fields.contains_key("pool") {
        doubtful.extend(["translateAddress", "translatePort"]);
    }
    if fields.contains_key("vlans") {
        doubtful.push("vlansDisabled");
    }
    doubtful
}

/// The rules leave out the stock protocol profile, but no profile at all would mean fastL4.
fn settle_profiles(fields: &mut Fields, scope: &Scope, is_whole: bool) {
    let protocol = scope.protocol.as_deref().filter(|it| ["tcp", "udp", "sctp"].contains(it));
    if let Some(Value::Array(profiles)) = fields.get_mut("profiles") {
        profiles.retain(|it| !it["name"].as_str().is_some_and(|name| name.starts_with("ASM_")));
    }
    let is_empty = fields.get("profiles").map_or(is_whole, |it| it.get(0).is_none());
    if let Some(stock) = protocol.filter(|_| is_empty) {
        fields.insert("profiles".into(), vec![scope.path(stock)].into());
    }
}
