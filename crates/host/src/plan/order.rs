//! The order of writes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::{Findings, Steps};
use crate::manifest::{ById, Entry, EntryId, PerEntry};

/// Positions, in an order that can be written from first to last.
struct Order {
    sequence: Vec<usize>,
    /// For each, those that must have succeeded before it.
    needs: Vec<Vec<usize>>,
}

/// An entry that another has to wait for.
#[derive(Clone, Copy, PartialEq)]
struct Need {
    entry: usize,
    /// The user asked for it. What was only inferred gives way in a cycle.
    is_stated: bool,
}

/// Fills in what each step needs, and returns the order of all entries.
///
/// Creates and updates come before deletes, and deletes go in reverse. Within that, what a
/// resource depends on, lies in or refers to decides, then its tier, then its place in the files.
pub(super) fn order(entries: &PerEntry<Entry>, steps: &mut Steps) -> Vec<EntryId> {
    let order = sort(needs(entries, steps), |position| {
        let resource = &entries[EntryId(position)].resource;
        let direction = if resource.is_absent { -1 } else { 1 };
        let tier = i64::from(resource.location.common.tier);
        (resource.is_absent, tier * direction, position as i64 * direction)
    });
    for (step, needs) in steps.iter_mut().zip(order.needs) {
        step.needs = needs.into_iter().map(EntryId).collect();
    }
    order.sequence.into_iter().map(EntryId).collect()
}

fn needs(entries: &PerEntry<Entry>, steps: &Steps) -> Vec<Vec<Need>> {
    // Few ids are named by another resource, and a table of only those stays in the cache.
    let mut by_id = ById::default();
    for (entry, step) in entries.iter().zip(steps.iter()) {
        let Findings { references, live_references, .. } = &*step.findings;
        for id in
            [entry.resource.location.parents(), references, live_references].into_iter().flatten()
        {
            by_id.entry((entry.origin, id)).or_default();
        }
    }
    for (id, entry) in entries.with_ids() {
        if let Some(having) = by_id.get_mut(&(entry.origin, &entry.resource.location.id)) {
            having.push(id);
        }
    }
    let is_absent = |entry: EntryId| entries[entry].resource.is_absent;
    let mut needs = vec![Vec::new(); entries.len()];
    let mut add = |waiting: EntryId, first: EntryId, is_stated| {
        if waiting != first {
            needs[waiting.0].push(Need { entry: first.0, is_stated });
        }
    };
    for (id, entry) in entries.with_ids() {
        let having = |id: &String| by_id.get(&(entry.origin, id)).cloned().unwrap_or_default();
        let findings = &steps[id].findings;
        let used = entry.resource.location.parents().iter().chain(&findings.references);
        let inferred = used.flat_map(having).filter(|other| is_absent(*other) == is_absent(id));
        let stated = entry.depends_on.iter().map(|other| (*other, true));
        for (other, is_stated) in stated.chain(inferred.map(|other| (other, false))) {
            if is_absent(id) && is_absent(other) {
                add(other, id, is_stated);
            } else {
                add(id, other, is_stated);
            }
        }
        // One target may be letting go of what another deletes.
        for other in findings.live_references.iter().flat_map(having) {
            if is_absent(other) && !is_absent(id) && entries[other].target != entry.target {
                add(other, id, false);
            }
        }
    }
    needs
}

/// A topological sort that takes the lowest `rank` among what is ready.
fn sort<R: Ord>(needs: Vec<Vec<Need>>, rank: impl Fn(usize) -> R) -> Order {
    let count = needs.len();
    let mut waiting: Vec<_> = needs.iter().map(Vec::len).collect();
    let mut followers = vec![Vec::new(); count];
    for (index, needs) in needs.iter().enumerate() {
        needs.iter().enumerate().for_each(|(at, need)| followers[need.entry].push((index, at)));
    }
    let queued = |index| Reverse((rank(index), index));
    let mut ready: BinaryHeap<_> =
        (0..count).filter(|index| waiting[*index] == 0).map(queued).collect();
    let (mut sequence, mut cycles) = (Vec::with_capacity(count), Cycles::new(&needs));
    while sequence.len() < count {
        let released = if let Some(Reverse((_, index))) = ready.pop() {
            sequence.push(index);
            cycles.is_placed[index] = true;
            followers[index].retain(|link| !cycles.cut.contains(link));
            std::mem::take(&mut followers[index])
        } else {
            let strength = |(index, at): Link| (needs[index][at].is_stated, rank(index));
            let Some(weakest) = cycles.cut_one(strength) else { break };
            vec![weakest]
        };
        for (index, _) in released {
            waiting[index] -= 1;
            ready.extend((waiting[index] == 0).then(|| queued(index)));
        }
    }
    let uncut = |(index, needs): (usize, &Vec<Need>)| {
        let uncut = (0..needs.len()).filter(|at| !cycles.cut.contains(&(index, *at)));
        uncut.map(|at| needs[at].entry).collect()
    };
    Order { sequence, needs: needs.iter().enumerate().map(uncut).collect() }
}

/// An entry, and the position of one of its needs.
type Link = (usize, usize);

/// Finds cycles among what is not placed yet. Each search goes on from where the last one ended.
struct Cycles<'n> {
    needs: &'n [Vec<Need>],
    is_placed: Vec<bool>,
    cut: HashSet<Link>,
    /// For each entry, how many of its first needs are known to be placed or cut.
    passed: Vec<usize>,
    /// From the first entry that is not placed, each waiting for the next.
    path: Vec<Link>,
    /// For each entry, where it was last put on the path.
    depth: Vec<usize>,
    first_unplaced: usize,
}

impl<'n> Cycles<'n> {
    fn new(needs: &'n [Vec<Need>]) -> Self {
        Self {
            needs,
            is_placed: vec![false; needs.len()],
            cut: HashSet::new(),
            passed: vec![0; needs.len()],
            path: Vec::new(),
            depth: vec![0; needs.len()],
            first_unplaced: 0,
        }
    }

    /// Cuts the weakest link of a cycle. Nothing may be ready.
    fn cut_one<S: Ord>(&mut self, strength: impl Fn(Link) -> S) -> Option<Link> {
        let leads_to = |(index, at): Link| self.needs[index][at].entry;
        while self.path.pop_if(|link| self.is_placed[leads_to(*link)]).is_some() {}
        while self.is_placed[self.first_unplaced] {
            self.first_unplaced += 1;
        }
        let mut index = self.path.last().map_or(self.first_unplaced, |link| leads_to(*link));
        while self.path.get(self.depth[index]).is_none_or(|(there, _)| *there != index) {
            let is_open = |at: &usize| {
                !self.is_placed[leads_to((index, *at))] && !self.cut.contains(&(index, *at))
            };
            let at = (self.passed[index]..self.needs[index].len()).find(is_open)?;
            self.passed[index] = at;
            self.depth[index] = self.path.len();
            self.path.push((index, at));
            index = leads_to((index, at));
        }
        let weakest = *self.path[self.depth[index]..].iter().min_by_key(|it| strength(**it))?;
        self.path.truncate(self.depth[weakest.0]);
        self.cut.insert(weakest);
        Some(weakest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(needs: &[&[(usize, bool)]]) -> Vec<usize> {
        let need = |&(entry, is_stated): &(usize, bool)| Need { entry, is_stated };
        sort(needs.iter().map(|needs| needs.iter().map(need).collect()).collect(), |index| index)
            .sequence
    }

    #[test]
    fn ties_keep_file_order() {
        assert_eq!(sorted(&[&[(2, true)], &[], &[], &[]]), [1, 2, 0, 3]);
    }

    #[test]
    fn in_a_cycle_an_inferred_need_gives_way_to_a_stated_one() {
        assert_eq!(sorted(&[&[(1, true)], &[(0, false)]]), [1, 0]);
    }

    #[test]
    fn each_of_many_cycles_is_cut_once() {
        // The first entry and each of the others need one another, behind a chain from the second.
        let hub = [(1, true), (3, true), (4, false)];
        let needs: [&[_]; 5] = [&hub, &[(2, true)], &[(0, false)], &[(0, false)], &[(0, true)]];
        assert_eq!(sorted(&needs), [2, 1, 3, 0, 4]);
    }

    #[test]
    fn what_only_follows_a_cycle_still_waits_for_it() {
        assert_eq!(sorted(&[&[(2, false)], &[(2, false)], &[(1, false)]]), [1, 2, 0]);
    }
}
