//! A value as it is written, with its expressions and placeholders filled in.
//!
//! Both are filled in one pass, so neither ever sees what the other gave.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;
use trueup_doc::document::Builder;
use trueup_doc::form::{Form, Fragment};
use trueup_doc::sorting::Sorting;
use trueup_doc::{Doc, Node, PENDING, Problem, Shape};

use super::expression::{self, Binding, Piece, Probe, Scope};
use super::live::{Deferred, LiveBody, LiveValues};
use super::substitute::{Substitutions, Variables, substitute};
use super::{empty_names, placeholder, slips};

type Compiled = Result<Rc<[Piece]>, Problem>;

/// What the renderings of one manifest share.
pub(crate) struct Renderer {
    pub(super) substitutions: Rc<Substitutions>,
    compiled: RefCell<foldhash::HashMap<String, Compiled>>,
    /// It has no live values.
    probe: Arc<Probe>,
}

/// Where a value stands.
#[derive(Clone)]
pub(super) struct Setting<'s> {
    pub scope: Arc<Scope>,
    /// For `${var:NAME}`.
    pub variables: Option<&'s Variables>,
    pub folder: &'s Path,
    /// The item and the calls that a mistake in it also names.
    pub context: Option<Arc<str>>,
}

/// A value in which `PENDING` stands for each text that reads live values.
pub(super) struct Rendered {
    pub root: Fragment,
    pub holes: Vec<Hole>,
    /// The ids of the resources that those texts read.
    pub ids: Vec<String>,
    is_secret: bool,
}

pub(super) struct Hole {
    pub index: usize,
    pieces: Vec<Piece>,
    scope: Arc<Scope>,
}

/// One value on its way.
pub(super) struct Rendering<'r> {
    renderer: &'r Renderer,
    setting: &'r Setting<'r>,
    pub builder: Builder,
    holes: Vec<Hole>,
    ids: Vec<String>,
    is_secret: bool,
}

/// What sort of key a value lies under.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Uri,
    /// A resource's values, whose secrets a check for drift can do without.
    Values,
    Other,
}

impl Role {
    /// That of a variable's or a parameter's value. A hole inside a list could not be followed.
    pub(super) fn of_variable(value: Node<'_>) -> Self {
        if value.is_container() { Self::Other } else { Self::Values }
    }
}

impl Renderer {
    pub(crate) fn new(substitutions: Rc<Substitutions>) -> Self {
        Self { substitutions, compiled: RefCell::default(), probe: Arc::default() }
    }

    pub(super) fn start<'r>(&'r self, like: Node<'_>, setting: &'r Setting<'r>) -> Rendering<'r> {
        let builder = Builder::new(like, setting.context.clone());
        let (holes, ids) = (Vec::new(), Vec::new());
        Rendering { renderer: self, setting, builder, holes, ids, is_secret: false }
    }

    /// `None` if it has a mistake.
    pub(super) fn render(
        &self,
        node: Node<'_>,
        role: Role,
        setting: &Setting<'_>,
        form: &mut Form,
    ) -> Option<Rendered> {
        let (mut rendering, known) = (self.start(node, setting), form.count());
        rendering.add(node, role, form);
        rendering.finish(form).filter(|_| form.count() == known)
    }

    /// The same, for a value that is needed before any target is read.
    pub(super) fn render_now(
        &self,
        node: Node<'_>,
        setting: &Setting<'_>,
        form: &mut Form,
    ) -> Option<Fragment> {
        let rendered = self.render(node, Role::Other, setting, form)?;
        if rendered.holes.is_empty() {
            return Some(rendered.root);
        }
        form.report(too_early(rendered.root.node()));
        None
    }

    pub(super) fn pieces(&self, text: &str) -> Result<Rc<[Piece]>, Problem> {
        if let Some(known) = self.compiled.borrow().get(text) {
            return known.clone();
        }
        let pieces = expression::split(text).map(Rc::from);
        self.compiled.borrow_mut().entry(text.to_owned()).or_insert(pieces).clone()
    }
}

pub(super) fn too_early(node: Node<'_>) -> Problem {
    let problem =
        node.problem("this needs a live value, which is not known until a target is read");
    problem.help("use `live` only in a resource's `config` or `params`")
}

impl Setting<'_> {
    pub(super) fn place(&self, node: Node<'_>, mut problem: Problem) -> Problem {
        if let Some(context) = &self.context {
            problem.message = format!("{} ({context})", problem.message);
        }
        // A variable's own mistake keeps its place.
        if problem.file.is_empty() { node.place(problem) } else { problem }
    }
}

impl Rendering<'_> {
    pub(super) fn add(&mut self, node: Node<'_>, role: Role, form: &mut Form) {
        if node.is_container() {
            let index = self.builder.open(node.shape(), node);
            for (name, value) in node.raw_members() {
                self.add_name(name, form);
                self.add(value, role, form);
            }
            for element in node.elements() {
                self.add(element, role, form);
            }
            self.builder.close(index);
        } else if node.shape() == Shape::Text && node.text().contains(placeholder::MARKER) {
            match self.text(node, role, form) {
                Ok(value) => self.builder.value(&value, 0, node),
                Err(problem) => {
                    form.report(self.setting.place(node, problem));
                    self.builder.scalar(Shape::Null, "null", node);
                }
            }
        } else {
            self.builder.scalar(node.shape(), node.text(), node);
        }
    }

    fn add_name(&mut self, name: Node<'_>, form: &mut Form) {
        if !name.text().contains(expression::MARKER) {
            return self.builder.scalar(Shape::Text, name.text(), name);
        }
        let known = self.renderer.render_now(name, self.setting, form);
        let text = known.as_ref().and_then(|it| form.text(it.node(), "a key"));
        self.builder.scalar(Shape::Text, text.unwrap_or(name.text()), name);
    }

    fn text(&mut self, node: Node<'_>, role: Role, form: &mut Form) -> Result<Value, Problem> {
        let Renderer { substitutions, probe, .. } = self.renderer;
        let Setting { scope, variables, folder, .. } = self.setting;
        let may_be_missing = role == Role::Values && substitutions.spares_secrets;
        let written = self.renderer.pieces(node.text())?;
        let mut pieces = written.to_vec();
        let known_secrets = substitutions.secrets.borrow().len();
        for piece in &mut pieces {
            if let Piece::Text(text) = piece
                && text.contains(placeholder::MARKER)
                && !substitutions.is_off
            {
                let report = |problem| form.report(self.setting.place(node, problem));
                *text = substitute(text, folder, *variables, may_be_missing, substitutions, report);
            }
        }
        self.is_secret |= substitutions.secrets.borrow().len() > known_secrets;

        let value = expression::evaluate(&pieces, scope, probe);
        let seen = probe.take_seen();
        let value = value?;
        if !may_be_missing
            && let Some(problem) = seen.missing.and_then(|it| slips::first_missing(&it))
        {
            return Err(problem);
        }
        if !seen.ids.is_empty() {
            self.ids.extend(seen.ids);
            let (index, scope) = (self.builder.next_index(), Arc::clone(scope));
            self.holes.push(Hole { index, pieces, scope });
            return Ok(PENDING.into());
        }
        substitutions.spend(size(&value))?;
        if seen.is_secret {
            self.is_secret = true;
            each_text(&value, &mut |text| substitutions.secrets.borrow_mut().push(text.into()));
        }
        if let Some(uri) = value.as_str().filter(|_| role == Role::Uri) {
            let as_placeholders = written.iter().map(|piece| match piece {
                Piece::Text(text) => text,
                Piece::Code(_) => "${var:...}",
            });
            empty_names::check_substituted(&as_placeholders.collect::<String>(), uri).map_err(
                |_| {
                    Problem::new(format!("a value leaves a name empty in `{}`", node.text()))
                        .help("give it one that is not empty, and does not end in `/`")
                },
            )?;
        }
        Ok(value)
    }

    pub(super) fn finish(mut self, form: &mut Form) -> Option<Rendered> {
        let doc = self.builder.finish();
        form.take(doc.check_limits())?;
        form.unique_keys(doc.root());
        self.ids.order();
        self.ids.dedup();
        Some(Rendered {
            root: doc.into(),
            holes: self.holes,
            ids: self.ids,
            is_secret: self.is_secret,
        })
    }
}

impl Rendered {
    pub(super) fn known(root: Fragment) -> Self {
        Self { root, holes: Vec::new(), ids: Vec::new(), is_secret: false }
    }

    /// As the value of a variable or a parameter.
    pub(super) fn bind(self, name: &str, substitutions: &Substitutions) -> Binding {
        if !self.holes.is_empty() {
            return Binding::Later(Arc::new(self));
        }
        let node = self.root.node();
        if slips::first_missing(node.text()).is_some() {
            return Binding::Missing(node.text().to_owned());
        }
        match Binding::of(name, &node.to_value(), substitutions) {
            // The secrets in a list or a mapping are hidden by their value alone.
            Binding::Known(value) if self.is_secret && !node.is_container() => {
                Binding::Secret(value)
            }
            binding => binding,
        }
    }

    /// With each hole evaluated again. `hide` gets each text that is made from a secret.
    pub(super) fn fill(
        &self,
        bodies: &HashMap<String, Arc<LiveBody>>,
        hide: &mut dyn FnMut(&str),
    ) -> Result<Doc, Problem> {
        let (root, probe) = (self.root.node(), Probe::with(bodies.clone()));
        let (mut builder, mut failure) = (Builder::new(root, None), None);
        builder.copy(root, &mut |builder, node| {
            let Ok(at) = self.holes.binary_search_by_key(&node.index(), |it| it.index) else {
                return false;
            };
            let value = expression::evaluate(&self.holes[at].pieces, &self.holes[at].scope, &probe);
            let seen = probe.take_seen();
            let unforeseen = seen.ids.iter().find(|id| !self.ids.contains(id));
            match (value, unforeseen) {
                (_, Some(id)) => {
                    let message = format!("whether this reads `live.{id}` depends on a live value");
                    failure = Some(node.problem(message).help("name each resource plainly"));
                }
                (Err(problem), _) => failure = Some(node.place(problem)),
                (Ok(value), None) if !seen.is_pending => {
                    if seen.is_secret {
                        each_text(&value, hide);
                    }
                    builder.value(&value, 0, node);
                    return true;
                }
                _ => {}
            }
            false
        });
        failure.map_or_else(|| Ok(builder.finish()), Err)
    }
}

impl Deferred for Rendered {
    fn ids(&self) -> &[String] {
        &self.ids
    }

    fn resolve(&self, live: &dyn LiveValues) -> Result<Fragment, String> {
        let mut bodies = HashMap::new();
        for id in &self.ids {
            bodies.insert(id.clone(), live.by_id(id)?);
        }
        let filled = self.fill(&bodies, &mut |secret| live.hide(secret));
        filled.map(Fragment::from).map_err(|problem| problem.to_string())
    }
}

fn each_text(value: &Value, take: &mut dyn FnMut(&str)) {
    match value {
        Value::String(text) => take(text),
        Value::Array(elements) => elements.iter().for_each(|it| each_text(it, take)),
        Value::Object(members) => members.values().for_each(|it| each_text(it, take)),
        _ => {}
    }
}

/// Roughly the bytes that a document takes for it.
fn size(value: &Value) -> usize {
    const SLOT: usize = 16;
    SLOT + match value {
        Value::String(text) => text.len(),
        Value::Array(elements) => elements.iter().map(size).sum(),
        Value::Object(members) => {
            members.iter().map(|(name, it)| SLOT + name.len() + size(it)).sum()
        }
        _ => 0,
    }
}
