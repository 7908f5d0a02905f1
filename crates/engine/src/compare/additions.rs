//! Noting what a write adds, so that an undo can take back just that.

use super::Walk;
use super::marks::Additions;
use super::trail::{At, Holders, Labels};
use crate::doc::{Node, Shape};
use crate::finding::HIDDEN;
use crate::path::push_key;
use crate::rules::fact::Unmentioned;

impl Walk<'_> {
    /// Whether additions are wanted here. Inside something new, the whole of it is the addition.
    pub(super) fn is_undoing(&self) -> bool {
        !self.is_creating && self.marks.as_ref().is_some_and(|marks| marks.additions.is_some())
    }

    pub(super) fn additions(&mut self) -> Option<&mut Additions> {
        self.marks.as_mut()?.additions.as_mut()
    }

    /// Others may add to a new map or list before it is undone, so its entries are noted one by one.
    pub(super) fn mark_new_member(&mut self, want: Node<'_>, at: &At<'_>) {
        if !self.is_undoing() {
            return;
        }
        if self.has_only_noted_lists(want, at) {
            return;
        }
        let is_of_scalars = want.members().all(|(_, value)| !value.is_container());
        if !(want.members().next().is_some() && at.place.is_a_map() && is_of_scalars) {
            return self.mark_addition(at);
        }
        let holders = Holders { want: Some(want), have: None };
        for (name, _) in want.members().filter(|(_, value)| !value.is_null()) {
            self.mark_addition(&at.member(name, at.place.member(name), holders));
        }
    }

    /// Whether a new value is just lists, whose elements have been noted or cannot be.
    fn has_only_noted_lists(&mut self, want: Node<'_>, at: &At<'_>) -> bool {
        if want.shape() == Shape::Object {
            let holders = Holders { want: Some(want), have: None };
            let is_noted = |(name, value)| {
                self.has_only_noted_lists(value, &at.member(name, at.place.member(name), holders))
            };
            return want.descendants() > 0 && want.members().all(is_noted);
        }
        let path = self.removal_path(at);
        // Removing a list whole would take others' elements too, if they cannot even be told apart.
        self.additions()
            .is_some_and(|it| it.divisible_lists.contains(&path) || it.secret_lists.contains(&path))
    }

    /// Notes a new member, or a new element of a list that is merged.
    pub(super) fn mark_addition(&mut self, at: &At<'_>) {
        if !self.is_undoing() {
            return;
        }
        let path = self.removal_path(at);
        let goes_by_itself = at.facts().unmentioned.is_some_and(|fate| fate != Unmentioned::Keep);
        let Some(additions) = self.additions() else { return };
        if is_nameable(&path) {
            additions.paths.push(path);
        } else if !goes_by_itself {
            additions.unnameable.push(path);
        }
    }

    /// Notes a changed list whose order does not count, with the paths of its new elements.
    pub(super) fn mark_divisible(&mut self, new_elements: Vec<String>, at: &At<'_>) {
        let list = self.removal_path(at);
        let is_divisible = new_elements.iter().chain([&list]).all(|path| is_nameable(path));
        let is_merged = at.place.element().facts().unmentioned == Some(Unmentioned::Keep);
        let Some(additions) = self.additions() else { return };
        if !is_divisible {
            if is_merged && is_nameable(&list) {
                additions.secret_lists.push(list);
            }
            return;
        }
        // The new elements of a merged list have been noted already.
        if !is_merged {
            additions.paths.extend(new_elements);
            additions.replaced_lists.push(list.clone());
        }
        additions.divisible_lists.push(list);
    }

    /// A value's path as `remove` takes it. A scalar element goes by its value.
    pub(super) fn removal_path(&self, at: &At<'_>) -> String {
        match (at.step, at.as_element()) {
            (Some((list, _)), Some(element)) if !element.node.is_container() => {
                let mut path = list.path(Labels::KeysOnly, self.scalars);
                push_key(&mut path, element.node.text());
                path
            }
            _ => at.path(Labels::KeysOnly, self.scalars),
        }
    }
}

fn is_nameable(path: &str) -> bool {
    !path.contains("[*]") && !path.contains(HIDDEN)
}
