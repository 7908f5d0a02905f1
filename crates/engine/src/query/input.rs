//! What a query is asked of. An object here may repeat a name, and then the first counts.

use foldhash::HashSet;
use serde_json::Value;

use crate::doc::{Doc, Node, Numbers, Shape, Writer};
use crate::rules::Place;

/// The live value as `config` would have it: without what is read-only or masked.
pub(super) fn config(have: Node<'_>, root: Place<'_>, numbers: Numbers) -> Doc {
    let mut input = Input { out: Writer::default(), numbers, is_writable_only: true };
    if input.keeps(have, root) {
        input.copy(have, root);
    } else {
        input.out.value(&Value::Null);
    }
    input.out.finish()
}

/// All of the live value. A wrapped field is there both as `config` has it and as the reply does.
pub(super) fn reply(have: Node<'_>, root: Place<'_>) -> Doc {
    let numbers = Numbers::KeepValue;
    let mut input = Input { out: Writer::default(), numbers, is_writable_only: false };
    if have.shape() != Shape::Object {
        input.copy(have, root);
        return input.out.finish();
    }
    let object = input.out.open(Shape::Object);
    input.copy_members(have, root);
    let copied: HashSet<_> = have.members().map(|member| unwrapped(member, root).0).collect();
    for (name, value) in have.members().filter(|(name, _)| !copied.contains(name)) {
        input.out.text(name);
        input.out.copy(value, numbers);
    }
    input.out.close(object);
    input.out.finish()
}

struct Input {
    out: Writer,
    numbers: Numbers,
    is_writable_only: bool,
}

impl Input {
    fn keeps(&self, node: Node<'_>, place: Place<'_>) -> bool {
        let facts = place.facts();
        !(self.is_writable_only && (facts.is_read_only(node) || facts.is_mask(node)))
    }

    fn copy(&mut self, node: Node<'_>, place: Place<'_>) {
        if !node.is_container() {
            return self.out.copy(node, self.numbers);
        }
        let container = self.out.open(node.shape());
        self.copy_members(node, place);
        for element in node.elements() {
            if self.keeps(element, place.element()) {
                self.copy(element, place.element());
            }
        }
        self.out.close(container);
    }

    fn copy_members(&mut self, object: Node<'_>, place: Place<'_>) {
        for member in object.members() {
            let (name, value) = unwrapped(member, place);
            let inner = place.member(name);
            if self.keeps(value, inner) {
                self.out.text(name);
                self.copy(value, inner);
            }
        }
    }
}

fn unwrapped<'n>((name, value): (&'n str, Node<'n>), holder: Place<'_>) -> (&'n str, Node<'n>) {
    holder.member(name).facts().unwrap(name, value).unwrap_or((name, value))
}
