//! Checking parameters against a kind's fields, and putting each where it belongs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::placement::{Placement, Placements};
use super::{Field, Kind, Type, template_parts};
use crate::Problem;
use crate::doc::{Node, Shape};
use crate::form::{Form, describe, one_or_many, suggest};
use crate::path::Step;
use crate::scalar::boolean;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn uri(kind: &Kind, params: Node<'_>, form: &mut Form) -> String {
    let mut uri = String::new();
    for (text, name) in template_parts(&kind.uri) {
        uri.push_str(text);
        let Some(field) = kind.fields.iter().find(|field| Some(&*field.name) == name) else {
            continue;
        };
        let Some(value) = field.value_in(params) else {
            form.report(field.missing_from(params));
            continue;
        };
        let Some(text) = form.text(value, &format!("`{}`", field.name)) else { continue };
        // No encoding keeps these from naming the collection or its parent.
        if matches!(text, "" | "." | "..") {
            let problem = value.problem(format!("`{}` cannot be `{text}` in a URI", field.name));
            form.report(problem.help("give it a name"));
        }
        uri.extend(utf8_percent_encode(text, RESERVED));
    }
    uri
}

impl Kind {
    /// Whether the URI takes a parameter of this name, and `params` do not give it.
    #[doc(hidden)]
    pub fn lacks_in_uri(&self, name: &str, params: Node<'_>) -> bool {
        let is_missing =
            |field: &Field| field.name == name && field.names().all(|it| params.get(it).is_none());
        template_parts(&self.uri).any(|it| it.1 == Some(name)) && self.fields.iter().any(is_missing)
    }

    /// The values of the secret parameters that go into the URI, where no rule can hide them.
    #[doc(hidden)]
    pub fn secrets_in_uri<'a>(&'a self, params: Node<'a>) -> impl Iterator<Item = &'a str> {
        let is_in_uri =
            |field: &Field| template_parts(&self.uri).any(|it| it.1 == Some(&field.name));
        let secret = self.fields.iter().filter(move |field| field.is_secret && is_in_uri(field));
        secret.filter_map(move |field| Some(field.value_in(params)?.text()))
    }
}

pub(super) fn check_names(fields: &[Field], params: Node<'_>, what: &str, form: &mut Form) {
    let known: Vec<_> = fields.iter().flat_map(Field::names).collect();
    form.fields(params, what, &known);
}

pub(super) fn body(fields: &[Field], params: Node<'_>, form: &mut Form) -> (Value, Placements) {
    let (mut body, deferred) = object(fields, params, "`params`", form);
    let deferred: Vec<_> = deferred.into_iter().map(|(placement, _)| placement).collect();
    let placements = Placements::new(&body, deferred.clone());
    // They are put again once the live lists are known, and any failure is reported then.
    for placement in deferred.iter() {
        drop(placement.put(&mut body));
    }
    (body, placements)
}

/// A value on its way, and the problem to report if it cannot be placed.
type Pending = (Placement, Problem);

/// The object that `params` make, and the values whose place depends on what is live.
fn object(
    fields: &[Field],
    params: Node<'_>,
    what: &str,
    form: &mut Form,
) -> (Value, Vec<Pending>) {
    let (mut object, mut pending) = (json!({}), Vec::new());
    gather(fields, params, what, &[], &mut pending, form);
    let (deferred, ready): (Vec<_>, Vec<_>) =
        pending.into_iter().partition(|(it, _)| it.needs_live());
    for (placement, problem) in ready {
        if let Err(cause) = placement.put(&mut object) {
            form.report(problem.help(cause));
        }
    }
    (object, deferred)
}

fn gather(
    fields: &[Field],
    params: Node<'_>,
    what: &str,
    holder: &[Step],
    pending: &mut Vec<Pending>,
    form: &mut Form,
) {
    check_names(fields, params, what, form);
    for field in fields {
        let Some(written) = field.value_in(params) else {
            if field.is_required {
                form.report(field.missing_from(params));
            }
            continue;
        };
        let is_nested = !field.fields.is_empty()
            && written.shape() == Shape::Object
            && field.value_type != Type::List;
        let value = if is_nested {
            Some(json!({}))
        } else {
            field.convert(written, field.value_type, form)
        };
        for (steps, value) in field
            .dispositions
            .iter()
            .filter_map(|steps| Some(([holder, steps].concat(), value.clone()?)))
        {
            let problem =
                written.problem(format!("`{}` cannot be put at its disposition", field.name));
            pending.push((Placement { steps: steps.clone(), value }, problem));
            if is_nested {
                gather(&field.fields, written, &format!("`{}`", field.name), &steps, pending, form);
            }
        }
    }
}

impl Field {
    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    fn value_in<'n>(&'n self, params: Node<'n>) -> Option<Node<'n>> {
        let written = self.names().filter_map(|name| params.get(name)).find(|it| !it.is_null());
        written.or(self.default.as_ref().map(|default| default.root()))
    }

    fn lone_required_field(&self) -> Option<&Self> {
        let mut required =
            self.fields.iter().filter(|field| field.is_required && field.choices.is_empty());
        required.next().filter(|_| {
            self.value_type == Type::List
                && self.fields.iter().filter(|it| it.is_required).count() == 1
        })
    }

    fn missing_from(&self, params: Node<'_>) -> Problem {
        params.problem(format!("the parameter `{}` is required", self.name)).help("add it")
    }

    fn convert(&self, node: Node<'_>, value_type: Type, form: &mut Form) -> Option<Value> {
        let text = Some(node.text()).filter(|_| !node.is_container() && !node.is_null());
        let choice = self.choices.iter().find(|(choice, _)| Some(&**choice) == text);
        let (converted, expected) = match (value_type, node.shape()) {
            // Its type is checked once it is known.
            _ if text == Some(trueup_doc::PENDING) => return Some(node.to_value()),
            (Type::List, _) if text == Some("") && node.is_substituted() => {
                let problem = node.problem(format!("a variable leaves `{}` empty", self.name));
                form.report(problem.help("set it, or write [] to empty the list"));
                return None;
            }
            // As in Ansible, empty text is an empty list, and a lone value is a list of one.
            (Type::List, _) if text == Some("") => return Some(json!([])),
            (Type::List, _) | (Type::Any, Shape::List) => {
                let elements =
                    one_or_many(node).map(|it| self.convert(it, self.element_type, form));
                return elements.collect::<Vec<_>>().into_iter().collect();
            }
            _ if !self.choices.is_empty() && choice.is_none() => {
                form.report(self.not_a_choice(node));
                return None;
            }
            _ if let Some((_, Some(sent))) = choice => return Some(sent.clone()),
            (Type::Any | Type::Object, Shape::Object) if !self.fields.is_empty() => {
                let (mut element, deferred) =
                    object(&self.fields, node, &format!("`{}`", self.name), form);
                // A list that a parameter gives is managed whole, and so are the lists inside it.
                for (placement, problem) in deferred {
                    if let Err(cause) = placement.put(&mut element) {
                        form.report(problem.help(cause));
                    }
                }
                return Some(element);
            }
            // As in a `config`, a bare name stands for an object that has nothing else.
            (Type::Any, Shape::Text | Shape::Number)
                if let Some(field) = self.lone_required_field() =>
            {
                let named = crate::doc::Doc::from(&json!({&field.name: node.text()}));
                return self.convert(named.root(), value_type, form);
            }
            (Type::Object, shape) => {
                ((shape == Shape::Object).then(|| node.to_value()), "a mapping")
            }
            (Type::Any, _) => (self.fields.is_empty().then(|| node.to_value()), "a mapping"),
            (Type::Text, _) => (text.map(Value::from), "text"),
            (Type::Boolean, _) => (text.and_then(boolean).map(Value::from), "true or false"),
            (Type::Number, _) => {
                (text.and_then(|it| it.parse().ok()).map(Value::Number), "a number")
            }
            (Type::Integer, _) => {
                let number = text.and_then(|text| text.parse::<serde_json::Number>().ok());
                (number.filter(|number| !number.is_f64()).map(Value::Number), "a whole number")
            }
        };
        if converted.is_none() {
            let found =
                if text.is_some() { String::new() } else { format!(", not {}", describe(node)) };
            form.report(node.problem(format!("`{}` must be {expected}{found}", self.name)));
        }
        converted
    }

    fn not_a_choice(&self, node: Node<'_>) -> Problem {
        let written = if self.is_secret { "that".into() } else { format!("`{}`", node.text()) };
        let help = suggest(node.text(), self.choices.iter().map(|(choice, _)| &**choice));
        node.problem(format!("`{}` cannot be {written}", self.name)).help(help)
    }
}
