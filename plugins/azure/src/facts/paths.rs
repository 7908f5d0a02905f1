//! The paths in a schema at which a fact holds.

use std::collections::HashMap;

use serde_json::json;

use super::schema::{Field, Shape};

/// Types that hold other resources whole would have millions of paths.
const DEEPEST: usize = 14;
const MOST_PATHS: usize = 2000;

/// Where a body has what the API marks as sensitive.
pub(super) fn secrets(body: Shape) -> Vec<String> {
    let is_secret = |field: &Field| innermost(field.shape).0.is_secret();
    let mut search =
        Search { is_wanted: &is_secret, leads_to_one: HashMap::new(), found: Vec::new() };
    search.add(body, "", DEEPEST);
    search.found
}

/// A shape without the lists around it, and the steps through those.
pub(super) fn innermost(mut shape: Shape) -> (Shape, String) {
    let mut steps = String::new();
    while let Some(element) = shape.element() {
        shape = element;
        steps += "[*]";
    }
    (shape, steps)
}

struct Search<'s> {
    is_wanted: &'s dyn Fn(&Field) -> bool,
    leads_to_one: HashMap<Shape, bool>,
    found: Vec<String>,
}

impl Search<'_> {
    fn add(&mut self, object: Shape, path: &str, depth: usize) {
        for field in object.fields().filter(|_| depth > 0) {
            let (inner, steps) = innermost(field.shape);
            if self.found.len() == MOST_PATHS {
                return;
            } else if (self.is_wanted)(&field) {
                self.found.push(format!("{path}/{}", step(field.name)));
            } else if self.leads_to_one(inner) {
                self.add(inner, &format!("{path}/{}{steps}", step(field.name)), depth - 1);
            }
        }
    }

    fn leads_to_one(&mut self, object: Shape) -> bool {
        if let Some(known) = self.leads_to_one.get(&object) {
            return *known;
        }
        let leads = object
            .fields()
            .any(|it| (self.is_wanted)(&it) || self.leads_to_one(innermost(it.shape).0));
        self.leads_to_one.insert(object, leads);
        leads
    }
}

fn step(name: &str) -> String {
    let needs_quotes = name != "*" && name.contains(['/', '[', ']', '*', '"']);
    if needs_quotes { json!(name).to_string() } else { name.to_owned() }
}
