//! Config sync: how one device group stands, and pushing this unit's configuration to it.

use serde_json::{Value, json};
use trueup_doc::sorting::Sorting;
use trueup_sdk::{Error, Result};

use super::client::{Client, Repeat};
use super::reply::status_in;

const STATUS: &str = "/mgmt/tm/cm/sync-status";
const IN_SYNC: &str = "In Sync";
/// A sync can end each of these.
const PENDING: [&str; 4] =
    ["Changes Pending", "Awaiting Initial Sync", "Not All Devices Synced", "Syncing"];

pub(super) struct Standing {
    pub status: String,
    /// What the device says about the group.
    details: Vec<String>,
}

impl Standing {
    pub(super) fn read(client: &Client, group: &str) -> Result<Self> {
        Self::of(&client.get(STATUS)?, group)
            .ok_or_else(|| Error::new("the sync status cannot be read"))
    }

    /// The overall status sums up all device groups. The details have a line for each, as
    /// `GROUP (STATUS): ...` with advice under it, but may leave out those that are in sync.
    fn of(stats: &Value, group: &str) -> Option<Self> {
        let overall = status_in(stats)?;
        let group = group.rsplit('/').next()?;
        let lines = detail_lines(stats);
        let Some(own) =
            lines.iter().position(|it| heading(it).is_some_and(|(name, _)| name == group))
        else {
            let is_explained =
                lines.iter().filter_map(|it| heading(it)).any(|(_, it)| it == overall);
            let status = if is_explained && PENDING.contains(&overall) { IN_SYNC } else { overall };
            return Some(Self { status: status.into(), details: Vec::new() });
        };
        let advice = lines[own + 1..].iter().take_while(|line| line.starts_with('-'));
        Some(Self {
            status: heading(lines[own])?.1.into(),
            details: [&lines[own]].into_iter().chain(advice).map(|it| it.to_string()).collect(),
        })
    }

    pub(super) fn is_in_sync(&self) -> bool {
        self.status == IN_SYNC
    }

    pub(super) fn names_the_group(&self) -> bool {
        !self.details.is_empty()
    }

    /// Fails if a push would overwrite changes that only a peer has. `own_name` is asked for only
    /// if the device names a unit to sync from.
    pub(super) fn refuse_overwrite(
        &self,
        own_name: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<()> {
        let details = self.details.join(" ");
        let source =
            details.split_once("Synchronize ").and_then(|(_, it)| it.split_once(" to group"));
        let is_peer_ahead = match source {
            _ if details.contains("conflict") => true,
            None | Some(("this device", _)) => false,
            Some((unit, _)) => own_name()?.is_none_or(|own| own != unit),
        };
        if is_peer_ahead {
            return Err(Error::new(format!(
                "a peer has changes that a sync from here would overwrite; sync from it first. \
                 The device says: {details}"
            )));
        }
        Ok(())
    }
}

/// In the order of their numbers, which end their keys.
fn detail_lines(stats: &Value) -> Vec<&str> {
    fn entries(stats: &Value) -> impl Iterator<Item = (&String, &Value)> {
        let entries = stats["entries"].as_object().into_iter().flatten();
        entries.map(|(key, entry)| (key, &entry["nestedStats"]))
    }
    let mut lines = Vec::new();
    for (key, line) in
        entries(stats).flat_map(|(_, it)| entries(it)).flat_map(|(_, it)| entries(it))
    {
        let number = key.rsplit('/').next().and_then(|it| it.parse::<usize>().ok());
        lines.extend(
            line["entries"]["details"]["description"].as_str().map(|it| (number, it.trim())),
        );
    }
    lines.order_by_key(|(number, _)| *number);
    lines.into_iter().map(|(_, line)| line).collect()
}

/// The group and the status that a line starts with.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (group, rest) = line.split_once(" (")?;
    Some((group, rest.split_once(')')?.0)).filter(|_| !group.contains(' '))
}

/// The name becomes part of a command line on the device.
pub(super) fn check_name(group: &str) -> Result<()> {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "._-/".contains(it);
    if group.is_empty() || !group.chars().all(is_plain) {
        return Err(Error::new("`device_group` takes only letters, digits and . _ - /"));
    }
    Ok(())
}

/// Pushes to the group, and waits until it is in sync.
pub(super) fn push(client: &Client, group: &str) -> Result<()> {
    check_name(group)?;
    let command = json!({"command": "run", "utilCmdArgs": format!("config-sync to-group {group}")});
    client.call("POST", "/mgmt/tm/cm", &command, Repeat::Safe)?;
    wait(client, group)
}

pub(super) fn wait(client: &Client, group: &str) -> Result<()> {
    let verdict = |stats: &Value| match &*Standing::of(stats, group)?.status {
        IN_SYNC => Some(Ok(())),
        status if PENDING.contains(&status) => None,
        status => Some(Err(Error::new(format!("the sync status is {status}")).into())),
    };
    Ok(client.poll(STATUS, "the sync", verdict)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(details: &[&str]) -> Standing {
        let nested = |entries: Value| json!({"nestedStats": {"entries": entries}});
        let line =
            |(at, text)| (format!("d/{at}"), nested(json!({"details": {"description": text}})));
        let lines = nested(details.iter().enumerate().map(line).collect());
        let status = nested(json!({"d": lines, "status": {"description": "Changes Pending"}}));
        Standing::of(&json!({"entries": {"0": status}}), "/Common/pair").unwrap()
    }

    #[test]
    fn only_the_targets_own_group_counts() {
        let other = "datasync (Changes Pending): Changes pending";
        assert!(standing(&[other, "pair (In Sync): All devices are in sync"]).is_in_sync());
        assert!(standing(&["b: connected", other]).is_in_sync());
        assert!(!standing(&[other, "pair (Changes Pending): Changes pending"]).is_in_sync());
        assert!(!standing(&["b: connected"]).is_in_sync());
    }

    #[test]
    fn a_push_is_refused_unless_this_unit_is_the_one_to_sync_from() {
        let may_push = |summary: &str, unit: &str| {
            let advice = format!(" - Recommended action: Synchronize {unit} to group pair");
            let standing = standing(&[&format!("pair (Changes Pending): {summary}"), &advice]);
            standing.refuse_overwrite(|| Ok(Some("a".into()))).is_ok()
        };
        assert!(may_push("Changes pending", "a"));
        assert!(may_push("Changes pending", "this device"));
        assert!(!may_push("Changes pending", "b"));
        assert!(!may_push("There is a possible change conflict between a and b.", "a"));
    }
}
