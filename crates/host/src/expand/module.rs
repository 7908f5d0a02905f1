//! A module: a file of resources, with typed parameters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trueup_doc::form::{Form, Fragment, describe, named_members, suggest};
use trueup_doc::{Node, Problem, Shape};

use super::expression::Scope;
use super::render::{Rendered, Renderer, Role, Setting};
use super::{parts, variables};

/// The key that tells a module from a manifest.
pub(crate) const MARKER: &str = "params";
const KEYS: [&str; 5] = ["format", "description", MARKER, "vars", "resources"];
const PARAMETER_KEYS: [&str; 4] = ["type", "default", "choices", "description"];
const TYPES: [(&str, Option<Shape>); 7] = [
    ("string", Some(Shape::Text)),
    ("integer", Some(Shape::Number)),
    ("number", Some(Shape::Number)),
    ("boolean", Some(Shape::Boolean)),
    ("list", Some(Shape::List)),
    ("object", Some(Shape::Object)),
    ("any", None),
];

pub(super) struct Module {
    root: Fragment,
    pub folder: PathBuf,
}

impl Module {
    pub(super) fn read(path: &Path, renderer: &Renderer, form: &mut Form) -> Option<Self> {
        let known = form.count();
        let mut docs = form.take(parts::parse(path))?;
        let Some(doc) = docs.pop().filter(|_| docs.is_empty()) else {
            let problem = Problem::new("a module is exactly one document");
            form.report(problem.at(&crate::source::name(path), None));
            return None;
        };
        let root = doc.root();
        form.unique_keys(root);
        let fields = form.fields_and(root, "a module", &KEYS, |name| name.starts_with("x-"))?;
        if fields.get("format").is_none_or(|format| format.text() != "2") {
            form.report(root.problem("a module starts with `format: 2`").help("add it"));
        }
        if root.get(MARKER).is_none() {
            let problem = root.problem("a module has `params`, which tell it from a manifest");
            form.report(problem.help("add `params: {}`"));
        }
        for key in [MARKER, "vars"] {
            let section = fields.get(key).and_then(|it| form.mapping(it, &format!("`{key}`")));
            for (name, _) in section.into_iter().flat_map(named_members) {
                variables::check_name(name, form);
            }
        }
        for (_, parameter) in fields.get(MARKER).into_iter().flat_map(Node::members) {
            if !parameter.is_null() {
                let fields = form.fields(parameter, "a parameter", &PARAMETER_KEYS);
                fields.and_then(|it| form.choice(it.get("type")?, "`type`", &TYPES));
            }
        }
        match fields.get("resources") {
            Some(resources) => drop(form.list(resources, "`resources`")),
            None => form.report(root.problem("this module has no `resources`").help("add them")),
        }
        renderer.check_syntax(root, form);
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        (form.count() == known).then(|| Self { root: doc.into(), folder })
    }

    pub(super) fn resources(&self) -> impl Iterator<Item = Node<'_>> {
        self.section("resources").into_iter().flat_map(Node::elements)
    }

    fn section(&self, key: &str) -> Option<Node<'_>> {
        self.root.node().get(key)
    }

    /// The names inside it: its parameters and variables, over those of `inner`.
    pub(super) fn scope(
        &self,
        call: Node<'_>,
        (outer, inner): (&Setting<'_>, &Setting<'_>),
        renderer: &Renderer,
        form: &mut Form,
    ) -> Option<Arc<Scope>> {
        let known = form.count();
        let declared = self.section(MARKER)?;
        let given = call.get(MARKER).filter(|it| !it.is_null());
        let given = given.and_then(|it| arguments(it, outer, renderer, form));
        for (name, _) in given.iter().flatten() {
            if declared.get(name.node().text()).is_none() {
                let problem =
                    Problem::new(format!("the module has no parameter `{}`", name.node().text()));
                let help = suggest(name.node().text(), declared.members().map(|(name, _)| name));
                form.report(name.node().place(problem.help(help)));
            }
        }
        if form.count() > known {
            return None;
        }

        let (mut given, mut scope) = (given.unwrap_or_default(), Arc::clone(&inner.scope));
        let own = self.section("vars").into_iter().flat_map(Node::members);
        let parameters = declared.members().map(|(name, it)| (name, Some(it), it.get("default")));
        for (name, parameter, default) in
            parameters.chain(own.map(|(name, it)| (name, None, Some(it))))
        {
            let is_given = |(it, value): &(Fragment, Rendered)| {
                it.node().text() == name && !value.root.node().is_null()
            };
            let value = match (given.iter().position(is_given), default) {
                (Some(at), _) => given.swap_remove(at).1,
                (None, Some(default)) => {
                    let setting = Setting { scope: Arc::clone(&scope), ..inner.clone() };
                    renderer.render(default, Role::of_variable(default), &setting, form)?
                }
                (None, None) => {
                    let problem = Problem::new(format!("the parameter `{name}` is required"));
                    form.report(outer.place(call, problem.help("add it to `params`")));
                    return None;
                }
            };
            if let Some(parameter) = parameter.filter(|_| value.holes.is_empty()) {
                form.take(check(name, parameter, value.root.node()))?;
            }
            scope = variables::with(scope, name, value.bind(name, &renderer.substitutions));
        }
        Some(scope)
    }
}

/// The names and values of a call's `params`, which may be one expression.
fn arguments(
    written: Node<'_>,
    setting: &Setting<'_>,
    renderer: &Renderer,
    form: &mut Form,
) -> Option<Vec<(Fragment, Rendered)>> {
    let mut arguments = Vec::new();
    if written.shape() == Shape::Object {
        for (name, value) in written.raw_members() {
            let name = renderer.render_now(name, setting, form)?;
            arguments
                .push((name, renderer.render(value, Role::of_variable(value), setting, form)?));
        }
    } else {
        let computed = renderer.render_now(written, setting, form)?;
        for (name, value) in form.mapping(computed.node(), "`params`")?.raw_members() {
            arguments.push((computed.at(name), Rendered::known(computed.at(value))));
        }
    }
    Some(arguments)
}

fn check(name: &str, parameter: Node<'_>, value: Node<'_>) -> Result<(), Problem> {
    let type_name = parameter.get("type").map_or("any", Node::text).to_lowercase();
    let shape = TYPES.iter().find(|(known, _)| *known == type_name).and_then(|(_, shape)| *shape);
    let fits = match shape {
        _ if value.is_null() => return Ok(()),
        // YAML makes a number of a name such as 2024.
        Some(Shape::Text) => matches!(value.shape(), Shape::Text | Shape::Number),
        Some(Shape::Number) if type_name == "integer" && value.text().parse::<i64>().is_err() => {
            false
        }
        shape => shape.is_none_or(|shape| shape == value.shape()),
    };
    if !fits {
        let message =
            format!("the parameter `{name}` is of type {type_name}, not {}", describe(value));
        return Err(value.problem(message).help(format!("see {}", parameter.problem("").place())));
    }
    match parameter.get("choices") {
        Some(choices) if !choices.elements().any(|it| it.text() == value.text()) => {
            let help = suggest(value.text(), choices.elements().map(Node::text));
            Err(value
                .problem(format!("the parameter `{name}` cannot be `{}`", value.text()))
                .help(help))
        }
        _ => Ok(()),
    }
}
