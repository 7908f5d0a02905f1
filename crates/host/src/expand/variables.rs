//! The variables of format 2. From weakest to strongest: a manifest's, a target's, files, `--var`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use trueup_doc::form::{self, Form, suggest};
use trueup_doc::{Doc, Node, Problem, Shape};

use super::expression::{self, Binding, Scope};
use super::parts::{self, Definition, Part, definitions};
use super::render::{Rendered, Renderer, Role, Setting};
use super::slips;
use super::substitute::Substitutions;

/// Names that expressions already have.
const RESERVED: [&str; 4] = ["item", "index", "live", "target"];

/// What the caller sets.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub files: Vec<PathBuf>,
    /// Names, and values as they were typed.
    pub values: Vec<(String, String)>,
}

pub(crate) struct Declared<'p> {
    renderer: &'p Renderer,
    definitions: Vec<Definition<'p>>,
    pub overrides: HashMap<String, Value>,
    /// Those that are written out, and so are the same for every target.
    constants: RefCell<HashMap<String, Binding>>,
}

impl Overrides {
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.values.is_empty()
    }
}

impl<'p> Declared<'p> {
    pub(crate) fn read(
        parts: &'p [Part],
        given: &Overrides,
        renderer: &'p Renderer,
        form: &mut Form,
    ) -> Self {
        let definitions = definitions(parts, "vars", form);
        for Definition { name, value, .. } in &definitions {
            check_name(*name, form);
            renderer.check_syntax(*value, form);
        }
        let mut declared = Self {
            renderer,
            definitions,
            overrides: HashMap::new(),
            constants: RefCell::default(),
        };
        for file in &given.files {
            for mut doc in form.take(parts::parse(file)).unwrap_or_default() {
                form.unique_keys(doc.root());
                parts::substitute_in_variables(&mut doc, file, &renderer.substitutions, form);
                let members =
                    form.mapping(doc.root(), "a file of variables").map(Node::raw_members);
                for (name, value) in members.into_iter().flatten() {
                    declared.check_for_slip(name, parts, form);
                    let typed = declared.like_default(name.text(), &value.to_value());
                    let typed = form.take(typed.map_err(|problem| value.place(problem)));
                    declared.overrides.extend(typed.map(|it| (name.text().to_owned(), it)));
                }
            }
        }
        for (name, text) in &given.values {
            if let Some(value) = form.take(declared.typed(name, text, parts)) {
                declared.overrides.insert(name.clone(), value);
            }
        }
        declared
    }

    /// A file may serve other manifests too, so only a near miss of a variable is a mistake.
    fn check_for_slip(&self, name: Node<'_>, parts: &[Part], form: &mut Form) {
        let mut known = self.definitions.iter().map(|it| it.name.text());
        if name.text() == "vars" && !known.clone().any(|it| it == "vars") {
            let problem = name.problem("a file of variables has no `vars` around them");
            return form.report(problem.help("put each name at the top level"));
        }
        let meant =
            known.find(|it| it.len() > 2 && strsim::damerau_levenshtein(it, name.text()) == 1);
        if let Some(meant) =
            meant.filter(|_| !parts.iter().any(|part| mentions(part.root.node(), name.text())))
        {
            let problem = name.problem(format!("no manifest has a variable `{}`", name.text()));
            form.report(problem.help(format!("did you mean `{meant}`?")));
        }
    }

    fn default_of(&self, name: &str) -> Option<Node<'p>> {
        self.definitions.iter().find(|it| it.name.text() == name).map(|it| it.value)
    }

    /// A file's or a target's value, of the sort that the manifest gives that variable. Text
    /// such as `no` would otherwise count as true, and `"15" * 2` be 1515.
    fn like_default(&self, name: &str, value: &Value) -> Result<Value, Problem> {
        let default = self.default_of(name);
        let is_known = |text: &&str| slips::first_missing(text).is_none();
        let (Some(default), Some(text)) = (default, value.as_str().filter(is_known)) else {
            return Ok(value.clone());
        };
        let typed = match default.shape() {
            Shape::Boolean => form::truth(text.trim()).map(Value::from),
            Shape::Number => text.trim().parse().ok().map(Value::Number),
            Shape::List | Shape::Object => None,
            Shape::Text | Shape::Null => Some(value.clone()),
        };
        typed.ok_or_else(|| {
            let message = format!("the variable `{name}` must be {}", form::describe(default));
            Problem::new(message)
                .help(format!("give it one like that at {}", default.problem("").place()))
        })
    }

    /// What was typed, as a value of the sort that the manifest gives that variable.
    fn typed(&self, name: &str, text: &str, parts: &[Part]) -> Result<Value, Problem> {
        let default = self.default_of(name);
        if default.is_none() && !parts.iter().any(|part| mentions(part.root.node(), name)) {
            let help = suggest(name, self.definitions.iter().map(|it| it.name.text()));
            return Err(Problem::new(format!("no manifest has a variable `{name}`")).help(help));
        }
        if text.is_empty() && default.is_none_or(|it| !it.text().is_empty()) {
            let problem = Problem::new(format!("the variable `{name}` is given as empty"));
            return Err(
                problem.help("check the shell's variable; if it is meant, give it in a --var-file")
            );
        }
        let is_computed = |it: &Node<'_>| it.is_null() || it.text().contains(expression::MARKER);
        let default = default.filter(|it| !is_computed(it));
        let docs = Doc::parse("", text).unwrap_or_default();
        let parsed = docs.first().map(Doc::root);
        let is_plainly_typed = |it: &Node<'_>| !it.is_container() || text.starts_with(['[', '{']);
        match (default, parsed.filter(is_plainly_typed)) {
            (Some(default), _) if default.shape() == Shape::Text => Ok(text.into()),
            (Some(default), _)
                if default.shape() == Shape::Boolean && form::truth(text).is_some() =>
            {
                Ok(form::truth(text).into())
            }
            (Some(default), Some(parsed)) if default.shape() == parsed.shape() => {
                Ok(parsed.to_value())
            }
            (Some(default), _) => {
                let message = format!("the variable `{name}` must be {}", form::describe(default));
                Err(default.problem(message).help("give it one like this, in YAML or JSON"))
            }
            (None, Some(parsed)) if !matches!(parsed.shape(), Shape::Text | Shape::Null) => {
                Ok(parsed.to_value())
            }
            (None, _) => Ok(text.into()),
        }
    }

    /// The names for one target, or for none. A variable can use those before it.
    pub(crate) fn scope(&self, target: Option<(&str, &HashMap<String, Value>)>) -> Arc<Scope> {
        let substitutions = &self.renderer.substitutions;
        let mut given = Scope::default();
        let of_target = target.into_iter().flat_map(|(_, values)| values);
        for (name, value) in of_target.chain(&self.overrides) {
            if let Some(hole) = value.as_str().filter(|text| slips::first_missing(text).is_some()) {
                given.names.insert(name.clone(), Binding::Missing(hole.to_owned()));
                continue;
            }
            let binding = match self.like_default(name, value) {
                Ok(value) => Binding::of(name, &value, substitutions),
                Err(problem) => Binding::Broken(problem),
            };
            given.names.insert(name.clone(), binding);
        }
        if let Some((name, _)) = target {
            given.names.entry("target".into()).or_insert(Binding::Known(name.into()));
        }

        let mut scope = Arc::new(given);
        for Definition { name, value, part } in &self.definitions {
            if scope.find(name.text()).is_some() {
                continue;
            }
            if !value.texts().any(|text| text.bytes().contains(&b'$')) {
                let bind =
                    || Rendered::known(part.root.at(*value)).bind(name.text(), substitutions);
                let mut constants = self.constants.borrow_mut();
                let binding = constants.entry(name.text().to_owned()).or_insert_with(bind).clone();
                scope = with(scope, name.text(), binding);
                continue;
            }
            let setting = Setting {
                scope: Arc::clone(&scope),
                variables: None,
                folder: &part.folder,
                context: None,
            };
            let mut form = Form::default();
            let rendered =
                self.renderer.render(*value, Role::of_variable(*value), &setting, &mut form);
            drop(setting);
            let binding = match (rendered, form.finish(())) {
                (Some(rendered), Ok(())) => rendered.bind(name.text(), substitutions),
                (_, outcome) => {
                    let first = outcome.err().and_then(|all| all.iter().next().cloned());
                    Binding::Broken(first.unwrap_or_else(|| value.problem("this has no value")))
                }
            };
            scope = with(scope, name.text(), binding);
        }
        scope
    }
}

impl Binding {
    /// A variable's value. It is a secret if its name says so, as `password` or `tokens` does.
    pub(super) fn of(name: &str, value: &Value, substitutions: &Substitutions) -> Self {
        let (name, texts): (_, Vec<_>) = match value {
            Value::Array(elements) => (name.trim_end_matches('s'), elements.iter().collect()),
            scalar => (name, vec![scalar]),
        };
        let texts = texts.into_iter().filter_map(|it| match it {
            Value::Number(number) => Some(number.to_string()),
            other => other.as_str().map(str::to_owned),
        });
        let secrets: Vec<_> = texts.filter(|text| slips::is_secret_variable(name, text)).collect();
        let bind = if secrets.is_empty() { Self::Known } else { Self::Secret };
        substitutions.secrets.borrow_mut().extend(secrets);
        bind(expression::from_json(value))
    }
}

/// A scope with one more name. It grows in place unless a deferred value holds on to it.
pub(super) fn with(mut scope: Arc<Scope>, name: &str, binding: Binding) -> Arc<Scope> {
    if let Some(own) = Arc::get_mut(&mut scope) {
        own.names.insert(name.to_owned(), binding);
        return scope;
    }
    let names = std::iter::once((name.to_owned(), binding)).collect();
    Arc::new(Scope { outer: Some(scope), names })
}

pub(super) fn check_name(name: Node<'_>, form: &mut Form) {
    let text = name.text();
    let is_word = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if RESERVED.contains(&text) {
        let problem = name.problem(format!("expressions already have a `{text}`"));
        form.report(problem.help("give it another name"));
    } else if !is_word {
        let problem = name.problem(format!("no expression can name `{text}`"));
        form.report(problem.help("use only letters, digits and `_`"));
    }
}

fn mentions(root: Node<'_>, name: &str) -> bool {
    let is_in_name = |it: char| it.is_alphanumeric() || it == '_' || it == '-';
    let mut is_found = false;
    root.visit(&mut |node| {
        is_found |= node.get("vars").is_some_and(|vars| vars.get(name).is_some())
            || node.text().contains("${")
                && node.text().split(|it| !is_in_name(it)).any(|it| it == name);
    });
    is_found
}

impl Renderer {
    /// Finds what is wrong with expressions that may never be evaluated.
    pub(super) fn check_syntax(&self, root: Node<'_>, form: &mut Form) {
        root.visit(&mut |node| {
            if node.text().contains(expression::MARKER) {
                form.take(self.pieces(node.text()).map_err(|problem| node.place(problem)));
            }
        });
    }

    /// A part's `targets` or `defaults`. Only the members that are `in_use` need their credentials.
    pub(super) fn section(
        &self,
        (part, section): (&Part, Node<'_>),
        scope: &Arc<Scope>,
        in_use: &dyn Fn(&str) -> bool,
        form: &mut Form,
    ) -> Option<form::Fragment> {
        form.mapping(section, "this section")?;
        let setting = Setting {
            scope: Arc::clone(scope),
            variables: None,
            folder: &part.folder,
            context: None,
        };
        let mut rendering = self.start(section, &setting);
        let index = rendering.builder.open(Shape::Object, section);
        for (name, value) in section.raw_members() {
            rendering.builder.scalar(Shape::Text, name.text(), name);
            let unheard = &mut Form::default();
            rendering.add(value, Role::Other, if in_use(name.text()) { form } else { unheard });
        }
        rendering.builder.close(index);
        let rendered = rendering.finish(form)?;
        if let Some(hole) = rendered.holes.first() {
            form.report(super::render::too_early(Node::new(
                rendered.root.node().doc(),
                hole.index,
            )));
        }
        Some(rendered.root)
    }
}
