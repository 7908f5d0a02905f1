//! Entries of format 2, unfolded: one for each target, item and resource of a module or template.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use minijinja::Value as Item;
use serde_json::{Map, Value, json};
use trueup_doc::form::{self, Form, Fragment, describe};
use trueup_doc::{Node, Problem, Shape};

use super::expression::{self, Binding, Scope};
use super::live::Deferred;
use super::module::Module;
pub(crate) use super::render::Renderer;
use super::render::{Rendered, Role, Setting, too_early};
use super::substitute::Variables;
use super::{slips, template};
use crate::vendor::Vendor;

pub(crate) const MOST_ENTRIES: usize = 1_000_000;
const DEEPEST_MODULE: usize = 16;

/// The keys that only format 2 has.
pub(crate) const KEYS: [&str; 7] =
    ["for_each", "when", "module", "template", "scope", "parameters", "deployment"];
/// What a call of a module or a template gives to each resource in it.
pub(super) const PASSED_ON: [&str; 6] =
    ["depends_on", "state", "protect", "manage", "replace", "vouch_for"];
/// What is used up in unfolding.
const CONSUMED: [&str; 3] = ["for_each", "when", "target"];

/// One entry for one target, with nothing left to substitute.
pub(crate) struct Draft<'d> {
    pub target: usize,
    pub source: Fragment,
    pub folder: &'d Path,
    pub deferred: Option<Arc<dyn Deferred>>,
    /// The paths of the values that could not be evaluated, each with why.
    pub not_evaluated: Vec<(String, String)>,
}

/// A target as an entry sees it.
#[derive(Clone)]
pub(crate) struct Surroundings<'s> {
    pub scope: Arc<Scope>,
    pub variables: &'s Variables,
    pub vendor: &'s Arc<Vendor>,
    /// The settings that shape a URI.
    pub settings: &'s Map<String, Value>,
}

pub(crate) trait Targets {
    /// Those that `written` names, or the only one.
    fn choose(&self, written: Option<Node<'_>>, entry: Node<'_>, form: &mut Form) -> Vec<usize>;

    fn count(&self) -> usize;

    /// `None` for one that is not selected.
    fn surroundings(&self, target: usize) -> Option<Surroundings<'_>>;
}

pub(crate) struct Unfolder<'u> {
    pub(super) renderer: &'u Renderer,
    targets: &'u dyn Targets,
    /// The names where there is no target yet.
    global: Arc<Scope>,
    modules: HashMap<PathBuf, Option<Rc<Module>>>,
    made: usize,
    /// Whether anything was left out for a mistake, or because its target is not selected.
    pub has_gaps: bool,
    /// Those of the templates.
    pub outputs: Map<String, Value>,
}

/// Where an entry stands.
#[derive(Clone)]
struct Frame<'f> {
    folder: &'f Path,
    target: Option<usize>,
    /// The items and parameters, without the target's variables.
    locals: Vec<(String, Binding)>,
    context: Option<Arc<str>>,
    passed_on: Map<String, Value>,
    depth: usize,
    /// The product of the lengths of the loops around it.
    repeats: usize,
}

pub(crate) type Take<'t> = dyn FnMut(Draft<'_>, &mut Form) + 't;

impl<'u> Unfolder<'u> {
    pub(crate) fn new(
        renderer: &'u Renderer,
        targets: &'u dyn Targets,
        global: Arc<Scope>,
    ) -> Self {
        let (modules, outputs) = (HashMap::new(), Map::new());
        Self { renderer, targets, global, modules, made: 0, has_gaps: false, outputs }
    }

    pub(crate) fn unfold(
        &mut self,
        entry: Node<'_>,
        folder: &Path,
        take: &mut Take<'_>,
        form: &mut Form,
    ) {
        let known = form.count();
        self.renderer.check_syntax(entry, form);
        let frame = Frame {
            folder,
            target: None,
            locals: Vec::new(),
            context: None,
            passed_on: Map::new(),
            depth: 0,
            repeats: 1,
        };
        if form.count() == known {
            self.entry(entry, &frame, take, form);
        }
        self.has_gaps |= form.count() > known;
    }

    /// A target that is plainly named is chosen first, so that the loop can use its variables.
    fn entry(&mut self, entry: Node<'_>, frame: &Frame<'_>, take: &mut Take<'_>, form: &mut Form) {
        if form.mapping(entry, "a resource").is_none() {
            return;
        }
        let written = entry.get("target").filter(|it| !it.is_null());
        let is_left_to_the_module = entry.get("module").is_some() && self.targets.count() != 1;
        let keeps_target = match written {
            Some(written) => form::has_written_text(written, "${"),
            None => frame.target.is_some() || is_left_to_the_module,
        };
        if keeps_target {
            return self.items(entry, frame, take, form);
        }
        for target in self.selected(written, entry, form) {
            self.items(entry, &Frame { target: Some(target), ..frame.clone() }, take, form);
        }
    }

    fn selected(
        &mut self,
        written: Option<Node<'_>>,
        entry: Node<'_>,
        form: &mut Form,
    ) -> Vec<usize> {
        let mut chosen = self.targets.choose(written, entry, form);
        let count = chosen.len();
        chosen.retain(|target| self.targets.surroundings(*target).is_some());
        self.has_gaps |= chosen.len() < count;
        chosen
    }

    fn items(&mut self, entry: Node<'_>, frame: &Frame<'_>, take: &mut Take<'_>, form: &mut Form) {
        let Some(written) = entry.get("for_each") else {
            return self.item(entry, frame, take, form);
        };
        let Some(items) = self.items_of(written, frame, form) else { return };
        let repeats = frame.repeats.saturating_mul(items.len());
        if repeats > MOST_ENTRIES {
            return self.refuse_as_too_many(written, form);
        }
        let (known, may_be_secret) = (form.count(), gives_item_to_a_secret(entry));
        for (index, item) in items.into_iter().enumerate() {
            // The same mistake would be reported for every item.
            if form.count() > known || self.made > MOST_ENTRIES {
                break;
            }
            let mut frame = Frame { repeats, ..frame.clone() };
            let label = if may_be_secret { String::new() } else { label(&item) };
            frame.within(&format!("for item {index}{label}"));
            frame.locals.push(("item".into(), Binding::Known(item)));
            frame.locals.push(("index".into(), Binding::Known(index.into())));
            self.item(entry, &frame, take, form);
        }
    }

    /// A mapping's items are its pairs of `key` and `value`.
    fn items_of(&self, written: Node<'_>, frame: &Frame<'_>, form: &mut Form) -> Option<Vec<Item>> {
        let setting = self.setting(frame);
        if let Ok(pieces) = self.renderer.pieces(written.text())
            && let Some(items) = expression::named_list(&pieces, &setting.scope)
        {
            return Some(items);
        }
        let list = self.renderer.render_now(written, &setting, form)?;
        let list = list.node();
        if !list.is_container() {
            let problem = list
                .problem(format!("`for_each` must be a list or a mapping, not {}", describe(list)));
            form.report(problem.help("write it like ${{ apps }}"));
            return None;
        }
        let pairs =
            list.members().map(|(key, value)| json!({"key": key, "value": value.to_value()}));
        let items = list.elements().map(Node::to_value).chain(pairs);
        Some(items.map(|item| expression::from_json(&item)).collect())
    }

    fn refuse_as_too_many(&mut self, node: Node<'_>, form: &mut Form) {
        self.made = MOST_ENTRIES + 1;
        let problem = node.problem(format!("this unfolds to over {MOST_ENTRIES} entries"));
        form.report(problem.help("split the manifest, or choose fewer targets with --target"));
    }

    fn item(&mut self, entry: Node<'_>, frame: &Frame<'_>, take: &mut Take<'_>, form: &mut Form) {
        self.made += 1;
        if self.made == MOST_ENTRIES + 1 {
            self.refuse_as_too_many(entry, form);
        }
        if self.made > MOST_ENTRIES {
            return;
        }
        let Some(written) = entry.get("target").filter(|it| form::has_written_text(*it, "${"))
        else {
            return self.unless_skipped(entry, frame, take, form);
        };
        let Some(names) = self.renderer.render_now(written, &self.setting(frame), form) else {
            return;
        };
        for target in self.selected(Some(names.node()), entry, form) {
            self.unless_skipped(
                entry,
                &Frame { target: Some(target), ..frame.clone() },
                take,
                form,
            );
        }
    }

    fn unless_skipped(
        &mut self,
        entry: Node<'_>,
        frame: &Frame<'_>,
        take: &mut Take<'_>,
        form: &mut Form,
    ) {
        let setting = self.setting(frame);
        if let Some(written) = entry.get("when") {
            let condition = self.renderer.render_now(written, &setting, form);
            if condition.and_then(|it| form.flag(it.node(), "`when`")) != Some(true) {
                return;
            }
        }
        if entry.get("module").is_some() {
            self.call(entry, frame, &setting, take, form);
            return;
        }
        let Some((target, rendered)) = frame.target.zip(self.render(entry, frame, &setting, form))
        else {
            return;
        };
        if entry.get("template").is_none() {
            let source = rendered.root.clone();
            let deferred = (!rendered.holes.is_empty()).then(|| Arc::new(rendered) as _);
            take(
                Draft { target, source, folder: frame.folder, deferred, not_evaluated: Vec::new() },
                form,
            );
        } else if let Some(surroundings) = self.targets.surroundings(target) {
            template::unfold(self, rendered, (target, &surroundings), frame.folder, take, form);
        }
    }

    fn setting<'s>(&self, frame: &Frame<'s>) -> Setting<'s>
    where
        'u: 's,
    {
        let surroundings = frame.target.and_then(|target| self.targets.surroundings(target));
        let outer = Arc::clone(surroundings.as_ref().map_or(&self.global, |it| &it.scope));
        let scope =
            Arc::new(Scope { outer: Some(outer), names: frame.locals.iter().cloned().collect() });
        let variables = surroundings.map(|it| it.variables);
        Setting { scope, variables, folder: frame.folder, context: frame.context.clone() }
    }

    /// The entry's own keys, and those that its callers pass on.
    fn render(
        &self,
        entry: Node<'_>,
        frame: &Frame<'_>,
        setting: &Setting<'_>,
        form: &mut Form,
    ) -> Option<Rendered> {
        let (mut rendering, known) = (self.renderer.start(entry, setting), form.count());
        let index = rendering.builder.open(Shape::Object, entry);
        for (name, value) in entry.raw_members() {
            let role = match name.text() {
                key if CONSUMED.contains(&key)
                    || frame.passed_on.contains_key(key) && PASSED_ON.contains(&key) =>
                {
                    continue;
                }
                "uri" | "keep" | "scope" => Role::Uri,
                "config" | "params" | "secrets" => Role::Values,
                _ => Role::Other,
            };
            rendering.builder.scalar(Shape::Text, name.text(), name);
            rendering.add(value, role, form);
        }
        if !frame.passed_on.is_empty() {
            for (key, value) in self.passed_on(entry, frame, setting, form)? {
                if frame.passed_on.contains_key(&key) {
                    rendering.builder.scalar(Shape::Text, &key, entry);
                    rendering.builder.value(&value, 0, entry.get(&key).unwrap_or(entry));
                }
            }
        }
        rendering.builder.close(index);
        let rendered = rendering.finish(form)?;

        let root = rendered.root.node();
        let values = ["config", "params", "parameters"].map(|key| root.get(key));
        for hole in &rendered.holes {
            let holds =
                |it: &Node<'_>| (it.index()..=it.index() + it.descendants()).contains(&hole.index);
            if !values.iter().flatten().any(holds) {
                form.report(too_early(Node::new(root.doc(), hole.index)));
            }
        }
        (form.count() == known).then_some(rendered)
    }

    /// What the callers pass on, under the entry's own values. Lists are joined.
    fn passed_on(
        &self,
        entry: Node<'_>,
        frame: &Frame<'_>,
        setting: &Setting<'_>,
        form: &mut Form,
    ) -> Option<Map<String, Value>> {
        let mut passed_on = frame.passed_on.clone();
        for key in PASSED_ON {
            let Some(written) = entry.get(key) else { continue };
            let own = self.renderer.render_now(written, setting, form)?;
            // A guard that loses to another value is not read again, so a slip in it would pass.
            if matches!(key, "protect" | "replace") && !own.node().is_null() {
                form.flag(own.node(), &format!("`{key}`"))?;
            }
            if key == "depends_on" || key == "vouch_for" {
                let names = passed_on.entry(key).or_insert(json!([])).as_array_mut()?;
                names.extend(form::one_or_many(own.node()).map(Node::to_value));
            } else if passed_on.get(key).is_none_or(|outer| !is_binding(key, outer)) {
                passed_on.insert(key.into(), own.node().to_value());
            }
        }
        Some(passed_on)
    }

    fn call(
        &mut self,
        call: Node<'_>,
        frame: &Frame<'_>,
        setting: &Setting<'_>,
        take: &mut Take<'_>,
        form: &mut Form,
    ) -> Option<()> {
        let keys = [&["module", "params"][..], &CONSUMED, &PASSED_ON].concat();
        let written = form.fields(call, "a call of a module", &keys)?.get("module").unwrap_or(call);
        let name = self.renderer.render_now(written, setting, form)?;
        let path = frame.folder.join(form.text(name.node(), "`module`")?);
        if frame.depth == DEEPEST_MODULE {
            let problem =
                Problem::new(format!("modules are nested more than {DEEPEST_MODULE} deep"));
            form.report(written.place(problem.help("check that none calls itself")));
            self.made = MOST_ENTRIES + 1;
            return None;
        }
        let read = || {
            if !path.is_file() {
                let problem = name.node().problem(format!("there is no module {}", path.display()));
                form.report(problem.help("a path is relative to the file that has it"));
                return None;
            }
            Module::read(&path, self.renderer, form).map(Rc::new)
        };
        let module = self.modules.entry(path.clone()).or_insert_with(read).clone()?;

        let mut inner = Frame {
            folder: &module.folder,
            locals: Vec::new(),
            passed_on: self.passed_on(call, frame, setting, form)?,
            depth: frame.depth + 1,
            ..frame.clone()
        };
        inner.within(&format!("called at {}", call.problem("").place()));
        let inside = self.setting(&inner);
        let mut scope = module.scope(call, (setting, &inside), self.renderer, form)?;
        while !Arc::ptr_eq(&scope, &inside.scope) {
            inner.locals.extend(scope.names.clone());
            scope = scope.outer.clone()?;
        }
        for entry in module.resources() {
            self.entry(entry, &inner, take, form);
        }
        Some(())
    }
}

impl Frame<'_> {
    fn within(&mut self, context: &str) {
        self.context = Some(match &self.context {
            Some(outer) => format!("{context}, {outer}").into(),
            None => context.into(),
        });
    }
}

fn gives_item_to_a_secret(entry: Node<'_>) -> bool {
    entry.objects().flat_map(Node::members).any(|(name, value)| {
        let text = value.text();
        slips::names_a_secret(name) && text.contains("item") && !text.contains("item.")
    })
}

/// What a person would know an item by.
fn label(item: &Item) -> String {
    const LONGEST: usize = 60;
    let [name, key] = ["name", "key"].map(|member| item.get_attr(member).unwrap_or_default());
    let name = [item, &name, &key].into_iter().find_map(Item::as_str);
    name.filter(|it| it.len() <= LONGEST).map(|it| format!(", `{it}`")).unwrap_or_default()
}

/// Whether what a caller passes on beats a value inside the module: it removes or guards all of it.
fn is_binding(key: &str, value: &Value) -> bool {
    let word = value.as_str().unwrap_or_default();
    let flag = value.as_bool().or_else(|| form::truth(word));
    match key {
        "state" => word.eq_ignore_ascii_case("absent"),
        "protect" => flag == Some(true),
        "replace" => flag == Some(false),
        _ => false,
    }
}
