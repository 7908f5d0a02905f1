//! A manifest's documents: parsed, substituted, and checked at the top level.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use trueup_doc::document::Builder;
use trueup_doc::form::{self, Form, Fragment, named_members, one_or_many};
use trueup_doc::{Doc, Node, Problem, Shape};

use super::entries::{self, Renderer};
use super::expression::{self, Scope};
use super::placeholder::MARKER;
use super::substitute::{Substitutions, VARIABLE_MARKER, Variables, substitute};
use super::{empty_names, module};
use crate::source;

const FORMAT: u32 = 2;
pub(crate) const KEYS: [&str; 7] =
    ["format", "vars", "targets", "defaults", "resources", "scopes", "kinds"];
/// The key that tells a saved plan from a manifest.
pub(crate) const SAVED_PLAN_MARKER: &str = "saved_plan";
/// Top-level keys that start with this are free, as a place for YAML anchors.
const EXTENSION_PREFIX: &str = "x-";
/// The sections whose entries may use a target's variables.
const PER_TARGET: [&str; 2] = ["resources", "scopes"];
/// The sections that may use the manifest's own.
const OF_TARGETS: [&str; 2] = ["targets", "defaults"];
/// The keys of such an entry that name resources.
const URI_KEYS: [&str; 2] = ["uri", "keep"];

/// And those that hold its values.
const VALUE_KEYS: [&str; 3] = ["config", "params", "secrets"];

/// One document, and the folder that its paths are relative to.
pub(crate) struct Part {
    pub root: Fragment,
    pub folder: PathBuf,
    /// Shared by all parts; `None` where nothing is substituted.
    substitutions: Option<Rc<Substitutions>>,
    /// Whether any entry may use a target's variables. Most large files have none.
    may_use_variables: bool,
    /// What stands for each of `OF_TARGETS` that has expressions.
    computed: [OnceCell<Fragment>; 2],
}

/// `None` if a file cannot be parsed: what it defines is then unknown, and the other files
/// would be blamed for missing it.
pub(crate) fn load(
    paths: &[&Path],
    is_selected: &dyn Fn(&str) -> bool,
    substitutions: &Rc<Substitutions>,
    form: &mut Form,
) -> Option<Vec<Part>> {
    let files = source::expand(paths, form);
    let docs: Vec<_> = files.iter().map(|file| form.take(parse(file))).collect();
    if form.count() > 0 {
        return None;
    }
    let mut parts = Vec::new();
    for (file, docs) in files.iter().zip(docs.into_iter().flatten()) {
        for doc in with_format_of_first(docs) {
            let root = doc.root();
            let other = if root.get(SAVED_PLAN_MARKER).is_some() {
                root.problem("this is a saved plan, not a manifest")
                    .help("give it to `apply` by itself")
            } else if has_expressions(root) && root.get(module::MARKER).is_some() {
                root.problem("this is a module, not a manifest")
                    .help("call it from one, with `module`")
            } else if let Some(schema) = root.get("$schema") {
                schema
                    .problem("this is another tool's file, not a manifest")
                    .help("name it in a `template` entry")
            } else {
                parts.push(Part::new(doc, file, is_selected, substitutions, form));
                continue;
            };
            // A folder of manifests may well hold these too.
            if paths.contains(&&**file) {
                form.report(other);
            }
        }
    }
    parts.retain(|part| part.has_known_keys(form));
    Some(parts)
}

/// A file that starts with `format: 2` has that format in each document that names no other.
fn with_format_of_first(mut docs: Vec<Doc>) -> Vec<Doc> {
    if !docs.first().is_some_and(|first| has_expressions(first.root())) {
        return docs;
    }
    for doc in &mut docs {
        let root = doc.root();
        if root.shape() == Shape::Object && root.get("format").is_none() {
            let mut builder = Builder::new(root, None);
            let index = builder.open(Shape::Object, root);
            builder.scalar(Shape::Text, "format", root);
            builder.scalar(Shape::Number, "2", root);
            for part in root.raw_members().flat_map(<[Node<'_>; 2]>::from) {
                builder.copy(part, &mut |_, _| false);
            }
            builder.close(index);
            *doc = builder.finish();
        }
    }
    docs
}

/// The same for a manifest that a program made.
pub(crate) fn load_literal(doc: Doc, form: &mut Form) -> Option<Vec<Part>> {
    let part = Part::literal(doc, form);
    part.has_known_keys(form).then(|| vec![part])
}

pub(crate) fn parse(file: &Path) -> Result<Vec<Doc>, Problem> {
    let mut docs = Doc::parse(&source::name(file), source::read(file)?)?;
    docs.retain(|doc| doc.root().shape() != Shape::Null);
    Ok(docs)
}

impl Part {
    pub(crate) fn new(
        mut doc: Doc,
        file: &Path,
        is_selected: &dyn Fn(&str) -> bool,
        substitutions: &Rc<Substitutions>,
        form: &mut Form,
    ) -> Self {
        let folder = file.parent().unwrap_or(Path::new("")).to_owned();
        form.unique_keys(doc.root());
        let has_placeholders = doc.may_contain(MARKER);
        let may_use_variables = has_placeholders && doc.may_contain(VARIABLE_MARKER);
        if has_placeholders {
            let in_use = pick(|root| in_use(root, is_selected));
            substitute_in(&mut doc, in_use, &folder, None, substitutions, form);
        }
        Self {
            may_use_variables,
            root: doc.into(),
            folder,
            substitutions: Some(Rc::clone(substitutions)),
            computed: Default::default(),
        }
    }

    /// A document that a program made. Its text may come from anywhere, so nothing in it is
    /// substituted: that would let it read this machine's files and environment.
    pub(crate) fn literal(doc: Doc, form: &mut Form) -> Self {
        form.take(doc.check_limits());
        form.unique_keys(doc.root());
        Self {
            root: doc.into(),
            folder: PathBuf::new(),
            substitutions: None,
            may_use_variables: false,
            computed: Default::default(),
        }
    }

    pub(crate) fn uses_variables(&self, entry: Node<'_>) -> bool {
        self.may_use_variables && uses_variables(entry)
    }

    /// Whether an entry has to be [unfolded](entries::Unfolder).
    pub(crate) fn is_computed(&self, entry: Node<'_>) -> bool {
        is_computed(self.root.node(), entry)
    }

    /// Works out the expressions in its targets, with the manifest's variables.
    pub(crate) fn compute_targets(
        &self,
        renderer: &Renderer,
        scope: &Arc<Scope>,
        is_selected: &dyn Fn(&str) -> bool,
        form: &mut Form,
    ) {
        for (key, computed) in OF_TARGETS.into_iter().zip(&self.computed) {
            let in_use = |name: &str| key != "targets" || is_selected(name);
            if let Some(section) = self.section(key).filter(|it| self.is_computed_section(*it))
                && let Some(section) = renderer.section((self, section), scope, &in_use, form)
            {
                computed.get_or_init(|| section);
            }
        }
    }

    fn is_computed_section(&self, section: Node<'_>) -> bool {
        has_expressions(self.root.node()) && form::has_written_text(section, expression::MARKER)
    }

    pub(crate) fn section(&self, key: &str) -> Option<Node<'_>> {
        let position = OF_TARGETS.iter().position(|known| *known == key);
        if let Some(computed) = position.and_then(|at| self.computed[at].get()) {
            return Some(computed.node());
        }
        self.root.node().get(key).filter(|section| section.shape() != Shape::Null)
    }

    /// A target or an entry that was not substituted with the rest, substituted now.
    pub(crate) fn instance(
        &self,
        entry: Node<'_>,
        variables: Option<&Variables>,
        form: &mut Form,
    ) -> Fragment {
        let mut doc = form::extract(entry);
        let is_filled_in = !std::ptr::eq(entry.doc(), self.root.node().doc());
        if let Some(substitutions) = self.substitutions.as_ref().filter(|_| !is_filled_in) {
            substitute_in(&mut doc, |it| vec![it], &self.folder, variables, substitutions, form);
        }
        doc.into()
    }

    fn has_known_keys(&self, form: &mut Form) -> bool {
        let root = self.root.node();
        let is_free = |name: &str| name.starts_with(EXTENSION_PREFIX);
        let fields = form.fields_and(root, "a manifest", &KEYS, is_free);
        if let Some(vars) = root.get("vars").filter(|_| !has_expressions(root)) {
            form.report(needs_format_2(vars, "vars"));
        }
        fields.map(|fields| form.format(fields, FORMAT)).is_some()
    }
}

pub(crate) fn needs_format_2(node: Node<'_>, key: &str) -> Problem {
    node.problem(format!("`{key}` needs format 2")).help("add `format: 2` at the top of this file")
}

fn has_expressions(root: Node<'_>) -> bool {
    root.get("format").is_some_and(|format| format.text() == "2")
}

fn is_computed(root: Node<'_>, entry: Node<'_>) -> bool {
    let has_computed_name =
        |it: Node<'_>| it.members().any(|(name, _)| name.contains(expression::MARKER));
    has_expressions(root)
        && (entries::KEYS.iter().any(|key| entry.get(key).is_some())
            || form::has_written_text(entry, expression::MARKER)
            || entry.objects().any(has_computed_name))
}

/// Such an entry is substituted later, all in one go, so that nothing is substituted twice.
fn uses_variables(entry: Node<'_>) -> bool {
    form::has_written_text(entry, VARIABLE_MARKER)
}

fn substitute_in(
    doc: &mut Doc,
    parts: impl Fn(Node<'_>) -> Vec<Node<'_>>,
    folder: &Path,
    variables: Option<&Variables>,
    substitutions: &Substitutions,
    form: &mut Form,
) {
    let mut uris = HashSet::new();
    for part in parts(doc.root()) {
        let written = URI_KEYS.into_iter().filter_map(|key| part.get(key)).flat_map(one_or_many);
        let with_placeholders = written.map(Node::text).filter(|it| it.contains(MARKER));
        uris.extend(with_placeholders.map(str::to_owned));
    }
    // Only a resource's values can be secrets that a run does without, so they go by themselves.
    let passes: &[bool] = if substitutions.spares_secrets { &[false, true] } else { &[false] };
    for &may_be_missing in passes {
        let chosen = pick(|root| match substitutions.spares_secrets {
            true => parts(root).into_iter().flat_map(|it| split(it, may_be_missing)).collect(),
            false => parts(root),
        });
        form::replace_texts(doc, MARKER, chosen, |node| {
            let mut report = |problem| form.report(node.place(problem));
            let text = substitute(
                node.text(),
                folder,
                variables,
                may_be_missing,
                substitutions,
                &mut report,
            );
            if uris.contains(node.text()) {
                empty_names::check_substituted(node.text(), &text).unwrap_or_else(report);
            }
            text
        });
    }
}

/// In a file of variables, each that is a lone text may be a secret that a run does without.
pub(super) fn substitute_in_variables(
    doc: &mut Doc,
    file: &Path,
    substitutions: &Substitutions,
    form: &mut Form,
) {
    let folder = file.parent().unwrap_or(Path::new(""));
    let lone: HashSet<_> = doc.root().members().map(|(_, value)| value.index()).collect();
    form::replace_texts(
        doc,
        MARKER,
        |root| vec![root],
        |node| {
            let may_be_missing = substitutions.spares_secrets && lone.contains(&node.index());
            let report = |problem| form.report(node.place(problem));
            substitute(node.text(), folder, None, may_be_missing, substitutions, report)
        },
    );
}

/// Tells the compiler that a closure's nodes are those of its argument.
fn pick<F: Fn(Node<'_>) -> Vec<Node<'_>>>(closure: F) -> F {
    closure
}

/// What holds a resource's values or a target's lone variables, or else all the rest of it.
fn split(part: Node<'_>, wants_values: bool) -> Vec<Node<'_>> {
    let is_resource = part.get("uri").or(part.get("kind")).is_some();
    if let Some(vars) = part.get("vars").filter(|it| !is_resource && it.shape() == Shape::Object) {
        let variables = vars.members().filter(|(_, value)| value.is_container() != wants_values);
        let others = part.members().filter(|(name, _)| *name != "vars" && !wants_values);
        return variables.chain(others).map(|(_, value)| value).collect();
    }
    if !is_resource {
        return if wants_values { Vec::new() } else { vec![part] };
    }
    let members = part.members().filter(|(name, _)| VALUE_KEYS.contains(name) == wants_values);
    members.map(|(_, value)| value).collect()
}

/// What is substituted at once. A target that is not selected needs no credentials.
fn in_use<'n>(root: Node<'n>, is_selected: &dyn Fn(&str) -> bool) -> Vec<Node<'n>> {
    let pick = |(name, section): (&str, Node<'n>)| match name {
        "vars" => Vec::new(),
        "targets" | "defaults"
            if has_expressions(root) && form::has_written_text(section, expression::MARKER) =>
        {
            Vec::new()
        }
        "targets" => {
            section.members().filter(|(name, _)| is_selected(name)).map(|(_, it)| it).collect()
        }
        _ if PER_TARGET.contains(&name) => section
            .elements()
            .filter(|entry| !is_computed(root, *entry))
            .filter(|entry| !uses_variables(*entry) && may_be_selected(*entry, is_selected))
            .collect(),
        _ if name.starts_with(EXTENSION_PREFIX) => Vec::new(),
        _ => vec![section],
    };
    root.members().flat_map(pick).collect()
}

/// Whether an entry could be for a selected target. A pattern could stand for any.
pub(crate) fn may_be_selected(entry: Node<'_>, is_selected: &dyn Fn(&str) -> bool) -> bool {
    let mut names = entry
        .get("target")
        .into_iter()
        .flat_map(one_or_many)
        .filter(|it| it.shape() == Shape::Text)
        .peekable();
    names.peek().is_none()
        || names.any(|name| name.text().contains(['*', '$']) || is_selected(name.text()))
}

/// An entry of `targets`, `defaults` or `kinds`.
pub(crate) struct Definition<'p> {
    pub name: Node<'p>,
    pub value: Node<'p>,
    pub part: &'p Part,
}

/// The entries of one such section across all files. Each may be defined once.
pub(crate) fn definitions<'p>(
    parts: &'p [Part],
    key: &str,
    form: &mut Form,
) -> Vec<Definition<'p>> {
    let (mut definitions, mut first) = (Vec::new(), HashMap::<_, (usize, Node<'_>)>::new());
    for (index, part) in parts.iter().enumerate() {
        let section = part.section(key).and_then(|it| form.mapping(it, &format!("`{key}`")));
        for (name, value) in section.into_iter().flat_map(named_members) {
            match first.get(name.text()) {
                None => definitions.push(Definition { name, value, part }),
                // Within one document it has been reported as a repeated key.
                Some((other, _)) if *other == index => {}
                Some((_, earlier)) => {
                    let message = format!(
                        "`{}` is already defined at {}",
                        name.text(),
                        earlier.problem("").place()
                    );
                    form.report(name.problem(message).help("keep one of them"));
                }
            }
            first.entry(name.text()).or_insert((index, name));
        }
    }
    definitions
}

/// The entries of `resources` or `scopes`, across all files.
pub(crate) fn listed<'p>(
    parts: &'p [Part],
    key: &str,
    form: &mut Form,
) -> Vec<(&'p Part, Node<'p>)> {
    let mut entries = Vec::new();
    for part in parts {
        if let Some(section) = part.section(key) {
            entries
                .extend(form.list(section, &format!("`{key}`")).into_iter().map(|it| (part, it)));
        }
    }
    entries
}
