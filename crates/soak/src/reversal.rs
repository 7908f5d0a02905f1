//! What must hold of an undo: it takes back the apply's own changes, and nobody else's.

use crate::oracle::{Verdict, require};
use crate::record::{Author, Record};
use crate::tree::{Path, Reach, Tree, differences, overlap};
use crate::world::{Item, World};

pub(crate) fn judge(world: &World, applied: &Record, undone: &Record) -> Verdict {
    // What was deleted with its holder does not come back, and status 1 says so.
    let is_short = undone.status == Some(1) && world.items.iter().any(|it| it.holder.is_some());
    let has_ended_well = undone.status == Some(0) || is_short;
    require!(has_ended_well || undone.status == Some(2), "the status is {:?}", undone.status);
    let (Some(ended), Some(found), Some(last)) =
        (applied.moments.last(), undone.moments.first(), undone.moments.last())
    else {
        return Ok(());
    };
    for path in changes_by(undone, Author::Trueup) {
        let not_own = || format!("it changed what the apply had not: {}", path.join(" "));
        let item = world.owner(path).ok_or_else(not_own)?;
        if item.holder.is_some() {
            return Err(not_own());
        }
        // What others do during an apply that is cut short cannot be told from its own writes.
        if is_contested(applied, item)
            || item.family.interrupted.is_some_and(|it| item.path(it) == *path)
        {
            continue;
        }
        let is_own = changes_by(applied, Author::Trueup).any(|changed| overlap(changed, path));
        let is_as_planned = applied.status.is_none() || is_in_doubt(applied, item);
        require!(is_own || is_as_planned, "{}", not_own());
        let gained = differences(path, ended.state.at(path), found.state.at(path), Reach::Nothing);
        let has_moved = found.state.at(path).is_some() && !gained.is_empty();
        require!(
            !has_moved || is_as_planned,
            "it overwrote what someone else wrote since: {}",
            path.join(" ")
        );
    }

    let is_untouched = |item: &&Item| {
        !is_contested(applied, item) && ended.state.at(&item.root) == found.state.at(&item.root)
    };
    let is_peaceful = world.items.iter().all(|item| is_untouched(&item));
    require!(has_ended_well || !is_peaceful, "it failed although nothing had moved");
    let before = &applied.moments[0].state;
    for item in world.items.iter().filter(is_untouched).filter(|_| has_ended_well) {
        let is_lost_with_holder = item.holder.is_some() && is_short;
        let left = remaining(item, before, &last.state);
        require!(
            left.is_empty() || is_lost_with_holder,
            "it ended well, but this is not as before: {left:?}"
        );
    }
    Ok(())
}

fn changes_by(record: &Record, author: Author) -> impl Iterator<Item = &Path> {
    record.moments.iter().filter(move |it| it.author == author).flat_map(|it| &it.changes)
}

/// Whether someone else changed it while the apply ran.
fn is_contested(applied: &Record, item: &Item) -> bool {
    changes_by(applied, Author::Other).any(|path| overlap(path, &item.root))
}

/// Whether the apply could not read back what it wrote.
fn is_in_doubt(applied: &Record, item: &Item) -> bool {
    applied.reported().any(|it| it["uri"] == *item.uri && it["outcome"] != "applied")
}

fn remaining(item: &Item, before: &Tree, now: &Tree) -> Vec<Path> {
    let (before, now) = (before.at(&item.root), now.at(&item.root));
    let mut paths = differences(&item.root, now, before, Reach::Everything);
    if before.is_some() != now.is_some() {
        paths.push(item.root.clone());
    }
    paths
}
