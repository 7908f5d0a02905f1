//! From a decided change to the requests that carry it out.

mod body;
mod edits;
mod outage;

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};
use trueup_sdk::{Action, BodyForm, Change, Error, Notice, Request, Result, Steps};

pub(crate) use self::edits::instead_of_put;
use crate::context::Context;
use crate::path::{Path, Step};
use crate::{actions, order, snmp, tenant, tree};

pub(crate) fn steps(change: &Change) -> Result<Steps> {
    let path = Path::parse(&change.location.uri)?;
    let context = Context::decode(&change.location.context);
    if let Some(image) = path.key_in(actions::IMAGES).filter(|_| path.is(actions::IMAGES)) {
        return match change.action {
            Action::Create => Ok(vec![actions::import_image(image, &change.options)?].into()),
            Action::Delete => Ok(vec![actions::remove_image(image)].into()),
            Action::Update => Err(Error::new("an image has no settings; take out its `config`")),
        };
    }
    if change.action == Action::Delete {
        let mut steps = Steps::from(delete(&path, &change.have));
        steps.references = order::references(&path, &change.have);
        steps.notices = contents(&path, &change.have);
        return Ok(steps);
    }
    if path.0.is_empty() && !context.merges {
        return Err(Error::new("a PUT here would replace the whole device; use `method: PATCH`"));
    }
    let is_removal = context.merges && change.form == BodyForm::Whole;
    if !is_removal && change.body.as_object().is_none_or(|members| members.is_empty()) {
        // All that the container holds is to go back to its default.
        if change.action == Action::Update
            && change.location.is_container
            && !change.paths.is_empty()
        {
            return Ok(delete(&path, &change.have).into());
        }
        return Err(Error::new("there is nothing to write it from; give it a `config`"));
    }
    let mut body = body::keys_first(&change.body);
    let passwords = actions::take_passwords(&path, &mut body);
    let mut steps = Steps::from([write(&path, body, change, context), passwords].concat());
    if change.action == Action::Update {
        outage::plan(&path, change, context, &mut steps);
        steps.notices.extend(reboot_notice(&path, change));
    }
    steps.references = order::references(&path, &change.body);
    Ok(steps)
}

fn write(path: &Path, mut body: Value, change: &Change, context: Context) -> Vec<Request> {
    let method = match (change.action, change.form) {
        // A PATCH cannot create, but an empty container is there already.
        (Action::Create, _) if context.merges && context.is_empty => "PATCH",
        (Action::Create, _) => "PUT",
        (_, BodyForm::Wanted) => {
            body::leave_order_alone(&path.parent(), &mut body, &change.have);
            "PATCH"
        }
        _ if context.merges || would_wipe_password(path, &body, &change.have) => {
            let off = hostname_off(path, &change.have).filter(|_| hostname(path, &body).is_none());
            return off
                .into_iter()
                .chain(instead_of_put(path, &body, &change.have, context))
                .collect();
        }
        _ => "PUT",
    };
    let mut request = Request::new(method, &path.uri(), body);
    // A PUT would replace an entry that someone has made since it was read.
    if change.action == Action::Create && path.0.last().is_some_and(Step::is_entry) {
        request.headers.push(("If-None-Match".into(), "*".into()));
    }
    vec![request]
}

/// The outermost entries of each list inside what is deleted, and the data of each tenant.
fn contents(path: &Path, have: &Value) -> Vec<Notice> {
    let mut by_list = BTreeMap::<_, Vec<_>>::new();
    let mut has_tenant = false;
    tree::walk(path, have, |node, value| {
        has_tenant |= node.is(tenant::TENANTS);
        let inside =
            node.0.get(path.0.len() - usize::from(!path.0.last().is_some_and(Step::is_entry))..);
        if let Some([containers @ .., entry]) = inside
            && value.is_object()
            && entry.is_entry()
            && !containers.iter().any(Step::is_entry)
        {
            let name =
                if node.is(snmp::COMMUNITIES) { "(secret)".into() } else { entry.keys.join(",") };
            by_list.entry(entry.local().to_owned()).or_default().push(name);
        }
    });
    let of_list = |(list, keys)| Notice::deletes_contents(&format!("each `{list}` in it"), keys);
    let mut notices: Vec<_> = by_list.into_iter().filter_map(of_list).collect();
    if has_tenant {
        let message = "deleting a tenant deletes its disk, with all its configuration and data";
        notices.push(Notice::new(Notice::DELETES_CONTENTS, message));
    }
    notices
}

fn delete(path: &Path, have: &Value) -> Vec<Request> {
    hostname_off(path, have).into_iter().chain([edits::delete(path)]).collect()
}

/// On some releases `include-hostname` outlives a DELETE, so it is switched off first.
fn hostname_off(path: &Path, have: &Value) -> Option<Request> {
    hostname(path, have).filter(|is_on| *is_on)?;
    let holder = Path::of("openconfig-system:system/logging/f5-openconfig-system-logging:config");
    let off = json!({"f5-openconfig-system-logging:config": {"include-hostname": false}});
    Some(Request::new("PATCH", &holder.uri(), off))
}

/// Whether logging includes the host name, if a body says.
fn hostname(path: &Path, body: &Value) -> Option<bool> {
    let mut is_on = None;
    tree::walk(path, body, |leaf, value| {
        if leaf.is("system/logging/config/include-hostname") {
            is_on = Some(*value == true);
        }
    });
    is_on
}

/// Whether a PUT would keep an SNMP user but drop a password, which no reply shows and so no
/// plan could.
fn would_wipe_password(path: &Path, body: &Value, have: &Value) -> bool {
    let passwords = snmp::passwords(path, have);
    if passwords.is_empty() {
        return false;
    }
    let mut written = HashSet::new();
    tree::walk(path, body, |node, _| _ = written.insert(node.id()));
    passwords.iter().any(|it| written.contains(&it.parent().id()) && !written.contains(&it.id()))
}

fn reboot_notice(path: &Path, change: &Change) -> Option<Notice> {
    let modes = |body| {
        let mut modes = HashSet::new();
        tree::walk(path, body, |leaf, value| {
            if leaf.is("portgroups/portgroup/config/mode") {
                modes.insert((leaf.id(), tree::text(value)));
            }
        });
        modes
    };
    let message = "changing a port group's mode reboots the appliance or blade";
    (!modes(&change.body).is_subset(&modes(&change.have))).then(|| Notice::new("outage", message))
}
