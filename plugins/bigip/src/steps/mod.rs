//! From a decided change to the requests that carry it out.

pub(crate) mod body;
mod flags;
pub(crate) mod policy;
pub(crate) mod references;

use serde_json::{Map, Value, json};
use trueup_sdk::{Action, Change, Error, Notice, Request, Result, Steps};

use crate::local_file::{self, DOWNLOADS, UPLOADS};
use crate::object::Object;
use crate::scope::Scope;
use crate::{element, origin, tidy};

pub(crate) fn plan(change: &Change) -> Result<Steps> {
    let object = Object::parse(&change.location.uri)?;
    let scope = Scope::from_context(&change.location.context);
    let mut fields = body::for_device(change, &object, &scope)?;
    let mut steps = Steps::default();
    let is_delete = change.action == Action::Delete;
    let found =
        references::find(if is_delete { &change.have } else { &change.body }, &object, &scope);
    steps.references.extend(found.ids);
    if !is_delete && !found.needs.is_empty() {
        // What the live object refers to exists, or the device would not have taken it.
        let met = references::find(&change.have, &object, &scope).needs;
        steps.needs.extend(found.needs.difference(&met).cloned());
    }
    steps.remarks.extend(last_change(&change.have).filter(|_| !is_delete));

    if object.collection.starts_with("sys/file/") {
        load_content(change, &mut fields, &mut steps);
    }
    if change.action == Action::Create {
        if object.collection.starts_with("asm/") {
            return Err(Error::new(
                "the device chooses an ASM object's id, so it must exist first",
            ));
        }
        check_identity(&object, &mut fields)?;
    }
    let sets_lone_certificate = ["cert", "key", "chain"].iter().any(|it| fields.contains_key(*it));
    if sets_lone_certificate && crate::element::list(&change.have, "certKeyChain").len() > 1 {
        return Err(Error::new(
            "it has several certificates, and `cert`, `key` or `chain` would leave it just one; \
             list them all in `certKeyChain`",
        ));
    }
    let is_legacy = scope.is_legacy_policy || change.have["status"] == "legacy";
    if policy::needs_draft(&object, change.action) && !is_legacy {
        steps.requests.extend(policy::through_draft(&object, change.action, fields));
    } else if change.action != Action::Update || !fields.is_empty() {
        steps.requests.extend(requests(&object, change, fields));
    }

    if change.action == Action::Delete {
        steps.notices.extend(contents(&object, &change.have));
    }
    if let Some(cause) = why_not_rolled_back(&object, &steps.requests) {
        let message = format!("{cause}, so this is written by itself and is not rolled back");
        steps.notices.push(Notice::new("outside-transaction", message));
    }
    let group = change.body["trafficGroup"].as_str().or(change.have["trafficGroup"].as_str());
    let is_per_unit =
        |field: &String| object.place().fact(field, |it| it.per_unit.then_some(())).is_some();
    let fields = change.body.as_object().into_iter().flat_map(|body| body.keys());
    let (own, synced): (Vec<_>, Vec<_>) = fields.partition(|field| is_per_unit(field));
    steps.is_own_to_unit =
        origin::is_per_unit(&object, group) || !own.is_empty() && synced.is_empty();
    if scope.is_pair && (steps.is_own_to_unit || !own.is_empty()) {
        return Err(Error::new(
            "each unit of a pair has its own of this, and it is not synced; give that unit a target of its own",
        ));
    }
    if scope.is_standby {
        let message =
            "this unit is on standby, so the change carries no traffic until it is synced";
        steps.notices.push(Notice::new("standby", message));
    }
    Ok(steps)
}

/// The parts that exist only in the object, and so go with it.
fn contents(object: &Object, have: &Value) -> Vec<Notice> {
    // By the start of a collection. Any other list only refers to objects, which stay.
    const OWN_LISTS: [(&str, &str); 10] = [
        ("gtm/pool", "members"),
        ("gtm/region", "regionMembers"),
        ("gtm/server", "virtualServers"),
        ("ltm/data-group", "records"),
        ("ltm/policy", "rules"),
        ("ltm/pool", "members"),
        ("ltm/snatpool", "members"),
        ("security/firewall", "addresses"),
        ("security/firewall", "ports"),
        ("security/firewall", "rules"),
    ];
    let lists = OWN_LISTS.iter().filter(|(start, _)| object.collection.starts_with(start));
    let notice = |(_, field): &(&str, &str)| {
        let names = element::list(have, field).iter().filter_map(element::name).collect();
        Notice::deletes_contents(&format!("its {field}"), names)
    };
    lists.filter_map(notice).collect()
}

/// Whether a write is sent outside a transaction. The device is not known to take a draft, a
/// partition or a folder in one, and F5's own clients keep them out. It refuses to delete a monitor
/// in the transaction that takes it off a pool.
pub(crate) fn goes_alone(object: &Object, action: Action, sent: &[Request]) -> bool {
    let is_grouping = object.is_a("auth/partition") || object.is_a("sys/folder");
    let is_drafted = sent.iter().any(|request| request.body["command"] == "publish");
    let is_kept_out = match action {
        Action::Create => is_grouping,
        Action::Update => false,
        Action::Delete => {
            is_grouping || object.is_a("ltm/policy") || object.collection.contains("/monitor/")
        }
    };
    is_kept_out || is_drafted || why_not_rolled_back(object, sent).is_some()
}

/// When the live object last changed, and who changed it, as far as the device tells.
fn last_change(have: &Value) -> Option<String> {
    let when = ["lastModifiedTime", "lastModified", "lastUpdateTime"]
        .iter()
        .find_map(|it| have[it].as_str())?;
    let by = have["updatedBy"].as_str().map(|user| format!(" by {user}")).unwrap_or_default();
    // The device shows the start of 1970 for an object that was only loaded.
    (!when.starts_with("1970")).then(|| format!("last changed {when}{by}"))
}

/// Why the device would not take these requests in a transaction.
pub(crate) fn why_not_rolled_back(object: &Object, sent: &[Request]) -> Option<&'static str> {
    let sets_vlans = || sent.iter().any(|request| !request.body["vlans"].is_null());
    match &*object.collection {
        "sys/provision" => Some("provisioning restarts the REST service"),
        "net/route-domain" if object.name == "/Common/0" && sets_vlans() => {
            Some("the VLANs of route domain 0 cannot change in a transaction")
        }
        collection if collection.starts_with("asm/") => Some("ASM has no transactions"),
        _ => None,
    }
}

fn requests(object: &Object, change: &Change, mut fields: Map<String, Value>) -> Vec<Request> {
    let patch = |body| Request::new("PATCH", &object.uri(), body);
    match change.action {
        // The route domain may have to be created in this partition first.
        Action::Create if object.is_a("auth/partition") => {
            let later = fields.shift_remove("defaultRouteDomain");
            let later = later.map(|id| patch(json!({"defaultRouteDomain": id})));
            [request(object, change.action, fields)].into_iter().chain(later).collect()
        }
        // Its route domain may have to be deleted first.
        Action::Delete if change.have["defaultRouteDomain"].as_u64().is_some_and(|id| id != 0) => {
            vec![patch(json!({"defaultRouteDomain": 0})), request(object, change.action, fields)]
        }
        // Or it would vanish with its last virtual server, and the delete would find nothing.
        Action::Delete
            if object.is_a("ltm/virtual-address") && element::is_on(&change.have["autoDelete"]) =>
        {
            vec![patch(json!({"autoDelete": "false"})), request(object, change.action, fields)]
        }
        _ => vec![request(object, change.action, fields)],
    }
}

fn request(object: &Object, action: Action, fields: Map<String, Value>) -> Request {
    match action {
        Action::Create => {
            let mut body = object.identity();
            body.extend(fields);
            Request::new("POST", &object.collection_uri(), body.into())
        }
        // A PATCH would leave the words of the old statement in the new one.
        Action::Update if object.is_statement() => {
            Request::new("PUT", &object.uri(), fields.into())
        }
        Action::Update => Request::new("PATCH", &object.uri(), fields.into()),
        Action::Delete => Request::new("DELETE", &object.uri(), Value::Null),
    }
}

/// The URI names what is created. `config` may repeat that, and is refused if it disagrees.
fn check_identity(object: &Object, fields: &mut Map<String, Value>) -> Result<()> {
    let path = format!("/{}/", object.own_name().trim_start_matches('/'));
    for field in ["name", "partition", "subPath"] {
        let Some(Value::String(given)) = fields.shift_remove(field) else { continue };
        let part = format!("/{}/", given.trim_start_matches('/'));
        let agrees = match field {
            "name" => path.ends_with(&part.replace("  ", " ")) || object.is_pool_member(),
            "partition" => path.starts_with(&part) || !object.own_name().starts_with('/'),
            _ => path.contains(&part),
        };
        if !agrees {
            let name = object.own_name();
            return Err(Error::new(format!(
                "`{field}` is `{given}`, but the uri names {name}; drop it from `config`"
            )));
        }
    }
    Ok(())
}

/// A checksum only states the wanted content. What is sent is where to load that from.
fn load_content(change: &Change, fields: &mut Map<String, Value>, steps: &mut Steps) {
    let checksum = fields.get("checksum").cloned();
    fields.retain(|field, _| !tidy::FILE_MARKS.contains(&&**field));
    let Some(Value::String(checksum)) = checksum else { return };
    if change.options.contains_key(local_file::OPTION) {
        let name = local_file::upload_name(&checksum);
        fields.insert("sourcePath".into(), format!("file:{DOWNLOADS}{name}").into());
        steps.requests.push(Request::new("POST", &format!("{UPLOADS}{name}"), Value::Null));
        if let Some((subject, expiry)) =
            change.have["subject"].as_str().zip(change.have["expirationString"].as_str())
        {
            steps
                .remarks
                .push(format!("it replaces the certificate of {subject}, which expires {expiry}"));
        }
    } else if !fields.contains_key("sourcePath") {
        let message = "there is no content to load; give the `file` option or a `sourcePath`";
        steps.notices.push(Notice::new("no-source", message));
    }
}
