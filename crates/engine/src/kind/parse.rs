//! Reading a kind, and turning what its fields say into rules.

use std::sync::Arc;

use super::{Field, Kind, Type, template_parts};
use crate::doc::{Doc, MAX_DEPTH, Node, Shape};
use crate::form::{Fields, Form, named_members, suggest};
use crate::path::{self, Step};
use crate::rules::fact::{Fact, Secret};
use crate::rules::{FACTS, Level, Pattern, Rule, Rules, Stated};
use crate::scalar::Comparison;

pub(crate) const FIELD_KEYS: [&str; 11] = [
    "type",
    "elements",
    "required",
    "default",
    "choices",
    "aliases",
    "disposition",
    "fields",
    "options",
    "no_log",
    "description",
];

/// Nested fields multiply their holders' places.
const MOST_PLACES: usize = 1024;

/// Ansible's spellings are accepted beside the plain ones.
const TYPES: [(&str, Type); 16] = [
    ("string", Type::Text),
    ("integer", Type::Integer),
    ("number", Type::Number),
    ("boolean", Type::Boolean),
    ("list", Type::List),
    ("object", Type::Object),
    ("any", Type::Any),
    ("str", Type::Text),
    ("path", Type::Text),
    ("int", Type::Integer),
    ("float", Type::Number),
    ("bool", Type::Boolean),
    ("array", Type::List),
    ("dict", Type::Object),
    ("map", Type::Object),
    ("raw", Type::Any),
];

pub(super) fn kind(node: Node<'_>, form: &mut Form) -> Kind {
    let mut kind =
        Kind { uri: String::new(), method: None, fields: Vec::new(), rules: Rules::default() };
    let known = ["uri", "method", "fields", "rules", "description"];
    let Some(keys) = form.fields(node, "a kind", &known) else { return kind };
    let uri = keys.get("uri");
    kind.uri = uri.and_then(|uri| form.text(uri, "`uri`")).unwrap_or_default().to_owned();
    let methods = [("PUT", "PUT"), ("PATCH", "PATCH")];
    kind.method =
        keys.get("method").and_then(|it| form.choice(it, "`method`", &methods)).map(Into::into);
    let in_uri: Vec<_> = template_parts(&kind.uri).filter_map(|(_, name)| name).collect();

    let mut reader = Reader { form, rules: Vec::new() };
    if let Some(fields) = keys.get("fields") {
        kind.fields = reader.fields(fields, &[Vec::new()], &in_uri);
    }
    kind.rules = Rules(reader.rules.into());
    for name in in_uri.iter().filter(|name| !kind.fields.iter().any(|field| field.name == **name)) {
        let problem =
            uri.unwrap_or(node).problem(format!("`{{{name}}}` in the uri is not a field"));
        form.report(problem.help(suggest(name, kind.fields.iter().map(|field| &*field.name))));
    }
    if let Some(rules) = keys.get("rules") {
        kind.rules.extend(&Rules::from_list(rules, Level::Kind, form));
    }
    kind
}

struct Reader<'f> {
    form: &'f mut Form,
    rules: Vec<Arc<Rule>>,
}

impl Reader<'_> {
    /// `parents` are the places in the body of the object that holds these fields.
    fn fields(&mut self, node: Node<'_>, parents: &[Vec<Step>], in_uri: &[&str]) -> Vec<Field> {
        self.form.mapping(node, "`fields`");
        let known = [&FIELD_KEYS[..], &FACTS.each_ref().map(|fact| fact.key)].concat();
        let no_keys = Doc::from(&serde_json::json!({}));
        let mut fields = Vec::new();
        for (name, value) in named_members(node) {
            let value = if value.is_null() { no_keys.root() } else { value };
            if let Some(keys) =
                self.form.fields(value, &format!("the field `{}`", name.text()), &known)
            {
                fields.push(self.field(name, keys, parents, in_uri.contains(&name.text())));
            }
        }
        fields
    }

    fn field(
        &mut self,
        name: Node<'_>,
        keys: Fields<'_>,
        parents: &[Vec<Step>],
        is_in_uri: bool,
    ) -> Field {
        let form = &mut *self.form;
        let mut type_of = |key| keys.get(key).and_then(|it| form.choice(it, "a type", &TYPES));
        let (value_type, element_type) = (type_of("type"), type_of("elements"));
        let dispositions = match keys.get("disposition") {
            Some(node) => {
                let written = form.texts(node, "`disposition`");
                written.into_iter().filter_map(|it| disposition(it, name.text(), form)).collect()
            }
            None if is_in_uri => Vec::new(),
            None => vec![vec![Step::Name(name.text().to_owned())]],
        };
        let aliases = keys.get("aliases").map(|it| form.texts(it, "an alias")).unwrap_or_default();
        let mut field = Field {
            name: name.text().to_owned(),
            aliases: aliases.iter().map(|alias| alias.text().to_owned()).collect(),
            value_type: value_type.unwrap_or(Type::Any),
            element_type: element_type.unwrap_or(Type::Any),
            is_required: keys.get("required").and_then(|it| form.flag(it, "`required`"))
                == Some(true),
            default: keys.get("default").map(|default| Arc::new(Doc::from(&default.to_value()))),
            choices: keys.get("choices").map(|it| choices(it, form)).unwrap_or_default(),
            dispositions,
            is_secret: ["no_log", "secret"]
                .iter()
                .filter_map(|key| keys.get(key))
                .any(|it| crate::scalar::boolean(it.text()) != Some(false)),
            fields: Vec::new(),
        };

        let longest = |all: &[Vec<Step>]| all.iter().map(Vec::len).max().unwrap_or_default();
        if parents.len() * field.dispositions.len() > MOST_PLACES
            || longest(parents) + longest(&field.dispositions) > MAX_DEPTH
        {
            let problem = name.problem(format!(
                "this field has over {MOST_PLACES} possible places, or one over {MAX_DEPTH} levels deep"
            ));
            self.form.report(problem.help("give each field that holds it a `type`, or nest less"));
            return field;
        }
        let places: Vec<_> = (parents.iter())
            .flat_map(|parent| {
                field.dispositions.iter().map(move |steps| [&parent[..], steps].concat())
            })
            .collect();
        self.add_rules(name, keys, &places);
        if let Some(inner) = keys.get("fields").or(keys.get("options")) {
            let spreads = field.dispositions.iter().flatten().any(|step| *step == Step::AnyElement);
            // A field of no stated type may be given an object or a list of them.
            let may_be_list = matches!(field.value_type, Type::List | Type::Any) && !spreads;
            let in_elements = places.iter().map(|place| [&place[..], &[Step::AnyElement]].concat());
            let holders: Vec<_> =
                in_elements.filter(|_| may_be_list).chain(places.clone()).collect();
            field.fields = self.fields(inner, &holders, &[]);
        }
        field
    }

    fn add_rules(&mut self, name: Node<'_>, keys: Fields<'_>, places: &[Vec<Step>]) {
        let stated = |key, fact| Stated { fact, key, written: "true".into() };
        let mut facts: Vec<_> = (FACTS.iter().filter(|fact| fact.key != "default"))
            .filter_map(|fact| fact.read(keys.get(fact.key)?, self.form))
            .collect();
        // A parameter that cannot be compared is still sent.
        if facts
            .iter()
            .any(|it| matches!(&it.fact, Fact::Comparison(by) if by.contains(&Comparison::Ignore)))
        {
            facts.push(stated("write_only", Fact::WriteOnly(true)));
        }
        if keys.get("no_log").and_then(|it| self.form.flag(it, "`no_log`")) == Some(true) {
            facts.push(stated("secret", Fact::Secret(Secret::Compared)));
        }
        if facts.is_empty() {
            return;
        }
        let why = format!("The kind's field `{}` says so.", name.text());
        let patterns = places
            .iter()
            .flat_map(|place| [place.clone(), by_position(place)])
            .map(Pattern::new)
            .collect();
        self.rules.push(Arc::new(Rule::new(Level::Kind, patterns, facts, &why, name.problem(""))));
    }
}

/// A number in a disposition may be a key or a position, whatever key a vendor's rule gives the list.
fn by_position(steps: &[Step]) -> Vec<Step> {
    let step = |step: &Step| match step {
        Step::Key(key) if let Ok(position) = key.parse() => {
            Step::Key(path::wanted_position(position))
        }
        step => step.clone(),
    };
    steps.iter().map(step).collect()
}

/// A final `*` or `/` is the field's own name. `.` is the holder itself.
fn disposition(node: Node<'_>, name: &str, form: &mut Form) -> Option<Vec<Step>> {
    let mut invalid = |cause: &str| {
        let problem = node.problem(format!("`{}` is not a disposition: {cause}", node.text()));
        form.report(
            problem
                .help("write it like /properties/name, or /properties/* for the field's own name"),
        );
        None
    };
    let mut steps = match path::parse(node.text()) {
        Ok(steps) => steps,
        Err(cause) => return invalid(&cause),
    };
    match node.text() {
        "." => return Some(Vec::new()),
        text if text.ends_with('/') || steps.is_empty() => steps.push(Step::Name(name.to_owned())),
        text if text == "*" || text.ends_with("/*") => {
            steps.pop();
            steps.push(Step::Name(name.to_owned()));
        }
        _ => {}
    }
    if steps.iter().any(|step| matches!(step, Step::Names(_) | Step::AnyDepth)) {
        return invalid("only its last name may be `*`");
    }
    if !matches!(steps[0], Step::Name(_)) {
        return invalid("it must start with a name");
    }
    Some(steps)
}

/// A list of the accepted values, or a mapping from each to what is sent for it.
fn choices(node: Node<'_>, form: &mut Form) -> Vec<(String, Option<serde_json::Value>)> {
    if node.shape() == Shape::Object {
        return node
            .members()
            .map(|(name, value)| (name.to_owned(), Some(value.to_value())))
            .collect();
    }
    form.texts(node, "a choice").iter().map(|choice| (choice.text().to_owned(), None)).collect()
}
