//! A type's schema, in the form in which the host checks a `config`.

use std::collections::HashMap;

use trueup_sdk::{MemberOutline, ObjectOutline, Outline};

use super::paths::innermost;
use super::schema::{self, Shape};

/// What Azure takes, and ignores, on any resource and on any child that a resource holds.
const ENVELOPE: [&str; 5] = ["etag", "id", "name", "systemData", "type"];
/// Resource Manager takes these for any type, whether or not its provider keeps them.
const TRACKED: [&str; 2] = ["location", "tags"];

/// Fields whose enums are known to lack words: they name the variants of an object, of which the
/// schema has only some, or they take free text too.
const OPEN_ENDED: [&str; 5] = ["instanceType", "matchValues", "objectType", "streams", "typeName"];

/// Only for the very version, since the next one may have any new field.
pub(crate) fn outline(name: &str) -> Option<Outline> {
    let (resource_type, version) = name.split_once('@')?;
    let mut builder = Builder::default();
    builder.object(schema::exact(resource_type, version)?)?;
    let mut outline = builder.outline;
    outline.ignores_case = true;
    for name in ENVELOPE.into_iter().chain(TRACKED) {
        outline.objects[0].members.insert(name.into(), MemberOutline::default());
    }
    Some(outline)
}

#[derive(Default)]
struct Builder {
    outline: Outline,
    positions: HashMap<Shape, usize>,
}

impl Builder {
    /// The position of its outline, if it is an object with known fields.
    fn object(&mut self, shape: Shape) -> Option<usize> {
        if let Some(position) = self.positions.get(&shape) {
            return Some(*position);
        }
        shape.fields().next()?;
        let position = self.outline.objects.len();
        self.positions.insert(shape, position);
        self.outline.objects.push(ObjectOutline::default());

        let mut object = ObjectOutline::default();
        for field in shape.fields() {
            let mut member = self.member(innermost(field.shape).0);
            if OPEN_ENDED.contains(&field.name) {
                member.choices.clear();
            }
            object.members.insert(field.name.into(), member);
        }
        if object.members.contains_key("properties") {
            for name in ENVELOPE {
                object.members.entry(name.into()).or_default();
            }
        }
        self.outline.objects[position] = object;
        Some(position)
    }

    fn member(&mut self, shape: Shape) -> MemberOutline {
        let mut member = MemberOutline::default();
        match shape.words() {
            Some((words, is_open)) => {
                member.choices = words.map(Into::into).collect();
                member.has_other_choices = is_open;
            }
            None => member.object = self.object(shape),
        }
        member
    }
}
