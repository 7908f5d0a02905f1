//! What one entry of `resources` asks for, as plain typed data.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use trueup_doc::document::Builder;
use trueup_doc::form::{Fields, Form, Fragment, suggest};
use trueup_doc::{Doc, Node, Problem, Shape};
use trueup_engine::{Kind, Level, Placements, Query, Rules};

use super::fields::Checked;
use super::settings::Layers;
use super::{Resource, Undoes};
use crate::expand::entries;
use crate::expand::parts::needs_format_2;
use crate::secrets::Secrets;
use crate::sparse::Sparse;
use crate::uri;
use crate::vendor::Vendor;

pub(crate) const KEYS: [&str; 23] = [
    "target",
    "id",
    "uri",
    "config",
    "kind",
    "params",
    "state",
    "method",
    "keys_ignore",
    "config_query",
    "secrets",
    "send_secrets",
    "remove",
    "depends_on",
    "rules",
    "options",
    "protect",
    "undoes",
    "manage",
    "if_absent",
    "replace",
    "vouch_for",
    "out_of_service",
];

/// One desired resource, before its plugin has seen its URI.
#[derive(Clone)]
pub(crate) struct Spec {
    /// Where it was written. It is only for placing mistakes.
    pub source: Fragment,
    /// As the user wrote it, or as its kind made it.
    pub uri: String,
    pub id: Option<Fragment>,
    pub depends_on: Box<[Fragment]>,
    /// The method that the user or the kind chose.
    pub method: Option<String>,
    pub is_absent: bool,
    /// What becomes of it if it does not exist.
    pub if_absent: IfAbsent,
    pub is_protected: bool,
    /// Whether what `config` leaves out has to be at its default.
    pub manages_all: bool,
    /// Whether it is deleted and created again where a value cannot be updated.
    pub may_be_replaced: bool,
    /// The paths of the fields and words that are right, although its plugin does not know them.
    pub vouched: Box<[String]>,
    /// The names of the elements that are known to be out of service.
    pub out_of_service: Box<[String]>,
    pub sends_secrets_only_to_create: bool,
    pub config: Option<Fragment>,
    pub placements: Placements,
    /// With those that `remove`, `keys_ignore` and its kind stand for.
    pub rules: Rules,
    pub remove: Vec<String>,
    pub keys_ignore: Box<[String]>,
    pub query: Option<Box<Query>>,
    /// Whether anything but `config` decides what is compared.
    pub is_narrowed: bool,
    pub options: Sparse<Map<String, Value>>,
    pub undoes: Option<Box<Undoes>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfAbsent {
    Create,
    Fail,
    Skip,
}

impl Spec {
    /// A resource that only has to exist.
    pub(crate) fn present(uri: &str) -> Self {
        static NOWHERE: LazyLock<Fragment> = LazyLock::new(|| Doc::from(&Value::Null).into());
        Self {
            source: NOWHERE.clone(),
            uri: uri.to_owned(),
            id: None,
            depends_on: Box::default(),
            method: None,
            is_absent: false,
            if_absent: IfAbsent::Create,
            is_protected: false,
            manages_all: false,
            may_be_replaced: false,
            vouched: Box::default(),
            out_of_service: Box::default(),
            sends_secrets_only_to_create: false,
            config: None,
            placements: Placements::default(),
            rules: Rules::default(),
            remove: Vec::new(),
            keys_ignore: Box::default(),
            query: None,
            is_narrowed: false,
            options: Sparse::default(),
            undoes: None,
        }
    }

    pub(crate) fn absent(uri: &str) -> Self {
        Self { is_absent: true, ..Self::present(uri) }
    }

    /// A problem at one of its keys, or at its start if it has no such key.
    pub(crate) fn problem_at(&self, key: &str, problem: Problem) -> Problem {
        self.source.node().get(key).unwrap_or(self.source.node()).place(problem)
    }
}

pub(super) struct Reader<'r> {
    /// The manifest's own kinds; `None` for one whose mistakes have been reported.
    pub kinds: &'r HashMap<String, Option<Kind>>,
    pub folder: &'r Path,
    /// Those of the target's settings that shape a URI.
    pub settings: &'r Map<String, Value>,
    pub secrets: &'r Secrets,
    pub form: &'r mut Form,
}

/// What `uri` and `config`, or `kind` and `params`, come to.
struct Content {
    uri: String,
    config: Option<Fragment>,
    kind: Option<Kind>,
    placements: Placements,
}

impl Reader<'_> {
    /// Without a vendor, which is a mistake reported elsewhere, it checks what it can.
    pub(super) fn read(&mut self, source: &Fragment, vendor: Option<&Vendor>) -> Option<Resource> {
        self.read_next(source, vendor, &mut Checked::default())
    }

    /// The same for one of many.
    pub(super) fn read_next(
        &mut self,
        source: &Fragment,
        vendor: Option<&Vendor>,
        checked: &mut Checked,
    ) -> Option<Resource> {
        let spec = self.spec(source, vendor)?;
        Resource::locate(spec, vendor, self.settings, self.secrets, checked, self.form)
    }

    fn spec(&mut self, source: &Fragment, vendor: Option<&Vendor>) -> Option<Spec> {
        if let Some(key) = entries::KEYS.into_iter().find(|key| source.node().get(key).is_some()) {
            let node = source.node().get(key).unwrap_or(source.node());
            self.form.report(match key {
                "for_each" | "when" | "module" | "template" => needs_format_2(node, key),
                _ if source.node().get("template").is_some() => needs_format_2(node, "template"),
                _ => node.problem(format!("`{key}` goes only with `template`")).help("drop it"),
            });
            return None;
        }
        let fields = self.form.fields(source.node(), "a resource", &KEYS)?;
        let mut spec = Spec { source: source.clone(), ..Spec::present("") };
        for secret in self.texts(fields, "secrets") {
            self.secrets.add(secret.text());
        }
        self.read_state(fields, &mut spec);
        self.read_links(fields, &mut spec);
        self.read_comparison(fields, &mut spec);
        let methods = [("PUT", "PUT"), ("PATCH", "PATCH")];
        let method = self.choice(fields, "method", &methods);
        if let Some(vendor) = vendor {
            spec.options = self.options(fields, vendor).into();
        }

        let content = self.content(source, fields, spec.is_absent, vendor);
        let kind = content.as_ref().and_then(|content| content.kind.as_ref());
        spec.method = method.or(kind.and_then(Kind::method)).map(str::to_owned);
        if let Some(kind) = kind {
            spec.rules.extend(kind.rules());
        }
        if let Some(vendor) = vendor {
            self.form.take(vendor.engine.check(&spec.rules));
        }
        let Content { uri, config, placements, .. } = content?;
        Some(Spec { uri, config, placements, ..spec })
    }

    fn read_state(&mut self, fields: Fields<'_>, spec: &mut Spec) {
        let states = [("present", "present"), ("existing", "existing"), ("absent", "absent")];
        let state = self.choice(fields, "state", &states);
        spec.is_absent = state == Some("absent");
        let fates = [("error", IfAbsent::Fail), ("skip", IfAbsent::Skip)];
        let if_absent = self.choice(fields, "if_absent", &fates);
        if state == Some("existing") {
            spec.if_absent = if_absent.unwrap_or(IfAbsent::Fail);
        } else if let Some(stray) = fields.get("if_absent") {
            let problem = stray.problem("`if_absent` goes only with `state: existing`");
            self.form.report(problem.help("add that"));
        }
        if let Some(replace) = fields.get("replace") {
            spec.may_be_replaced = self.form.flag(replace, "`replace`").unwrap_or_default();
        }
        if let Some(protect) = fields.get("protect") {
            spec.is_protected = self.form.flag(protect, "`protect`").unwrap_or_default();
            if spec.is_protected && spec.is_absent {
                let problem =
                    protect.problem("this resource is protected, and so cannot be absent");
                self.form.report(problem.help("drop `protect` if it really is to be deleted"));
            }
        }
        let occasions = [("when_changed", false), ("on_create", true)];
        spec.sends_secrets_only_to_create =
            self.choice(fields, "send_secrets", &occasions).unwrap_or_default();
        if let Some(undoes) = fields.get("undoes") {
            spec.undoes = self.form.take(Undoes::read(undoes)).map(Box::new);
        }
    }

    fn read_links(&mut self, fields: Fields<'_>, spec: &mut Spec) {
        let id = fields.get("id").filter(|id| self.form.text(*id, "`id`").is_some());
        spec.id = id.map(|id| spec.source.at(id));
        let names = self.texts(fields, "depends_on");
        spec.depends_on = names.into_iter().map(|name| spec.source.at(name)).collect();
    }

    fn read_comparison(&mut self, fields: Fields<'_>, spec: &mut Spec) {
        let narrowing = ["kind", "keys_ignore", "config_query", "rules"];
        spec.is_narrowed = narrowing.iter().any(|key| fields.get(key).is_some());
        let extents = [("mentioned", false), ("all", true)];
        spec.manages_all = self.choice(fields, "manage", &extents).unwrap_or_default();
        if let Some(query) = fields.get("config_query").filter(|_| spec.manages_all) {
            let problem = query.problem("`config_query` narrows what `manage: all` is to watch");
            self.form.report(problem.help("drop one of them"));
        }
        spec.out_of_service =
            self.texts(fields, "out_of_service").iter().map(|it| it.text().into()).collect();
        spec.vouched = self.texts(fields, "vouch_for").iter().map(|it| it.text().into()).collect();
        if let Some(listed) = fields.get("rules") {
            spec.rules = Rules::from_list(listed, Level::Resource, self.form);
        }
        spec.keys_ignore =
            self.texts(fields, "keys_ignore").iter().map(|it| it.text().into()).collect();
        if !spec.keys_ignore.is_empty() {
            spec.rules.extend(&Rules::ignoring(spec.keys_ignore.iter().map(String::as_str)));
        }
        for path in self.texts(fields, "remove") {
            self.form.take(spec.rules.add_removal(path.text()).map_err(|it| path.place(it)));
            spec.remove.push(path.text().to_owned());
        }
        if let Some(written) = fields.get("config_query")
            && let Some(text) = self.form.text(written, "`config_query`")
            && !text.trim().is_empty()
        {
            spec.query =
                self.form.take(Query::parse(text).map_err(|it| written.place(it))).map(Box::new);
        }
    }

    fn choice<T: Copy>(&mut self, fields: Fields<'_>, key: &str, words: &[(&str, T)]) -> Option<T> {
        self.form.choice(fields.get(key)?, &format!("`{key}`"), words)
    }

    fn texts<'n>(&mut self, fields: Fields<'n>, key: &str) -> Vec<Node<'n>> {
        fields
            .get(key)
            .map(|node| self.form.texts(node, &format!("an entry of `{key}`")))
            .unwrap_or_default()
    }

    fn options(&mut self, fields: Fields<'_>, vendor: &Vendor) -> Map<String, Value> {
        let read = |node| {
            let layers = Layers {
                what: "`options`",
                mappings: vec![(node, self.folder)],
                secrets: self.secrets,
            };
            layers.read(&vendor.description().options, &[], self.form)
        };
        fields.get("options").map(read).unwrap_or_default()
    }

    fn content(
        &mut self,
        source: &Fragment,
        fields: Fields<'_>,
        is_absent: bool,
        vendor: Option<&Vendor>,
    ) -> Option<Content> {
        let node = source.node();
        let written_uri = fields.get("uri").map(|uri| self.form.text(uri, "`uri`"));
        let (stray, help) = match fields.get("kind") {
            Some(_) => ("config", "a resource with a `kind` takes `params`"),
            None => ("params", "name its `kind`, or give `uri` and `config`"),
        };
        if let Some(value) = fields.get(stray) {
            self.form.report(value.problem(format!("`{stray}` does not belong here")).help(help));
            return None;
        }
        let mut content = match fields.get("kind") {
            Some(kind) => self.mapped(kind, fields.get("params"), is_absent, vendor)?,
            None => {
                let config =
                    fields.get("config").and_then(|config| self.form.mapping(config, "`config`"));
                Content {
                    uri: String::new(),
                    config: config.map(|config| source.at(config)),
                    kind: None,
                    placements: Placements::default(),
                }
            }
        };
        match (written_uri, content.uri.is_empty()) {
            (Some(uri), true) => content.uri = uri::split_origin(uri?).1.to_owned(),
            (None, false) => {}
            (Some(_), false) => {
                self.form.report(
                    node.problem("this resource has a `uri`, and so has its kind")
                        .help("drop one of them"),
                );
                return None;
            }
            // A misspelt key has been reported already.
            (None, true) if node.members().any(|(name, _)| !KEYS.contains(&name)) => return None,
            (None, true) => {
                self.form.report(
                    node.problem("this resource has no `uri`")
                        .help("give `uri` and `config`, or `kind` and `params`"),
                );
                return None;
            }
        }
        Some(content)
    }

    fn mapped(
        &mut self,
        kind_node: Node<'_>,
        params: Option<Node<'_>>,
        is_absent: bool,
        vendor: Option<&Vendor>,
    ) -> Option<Content> {
        let kind = self.kind(kind_node, vendor)?;
        let none = Doc::from(&json!({}));
        let params = params.unwrap_or(none.root());
        let completed = self.with_settings(params, &kind);
        let params = completed.as_ref().map_or(params, Doc::root);
        for secret in kind.secrets_in_uri(params) {
            self.secrets.add(secret);
        }
        let mapped = if is_absent {
            kind.map_uri(params).map(|uri| (uri, None, Placements::default()))
        } else {
            kind.map(params)
                .map(|mapped| (mapped.uri, Some(mapped.config.into()), mapped.placements))
        };
        match mapped {
            Ok((uri, config, placements)) => {
                return Some(Content { uri, config, kind: Some(kind), placements });
            }
            Err(problems) => {
                for problem in problems.iter().cloned() {
                    let has_place = !problem.file.is_empty();
                    self.form.report(if has_place { problem } else { kind_node.place(problem) });
                }
            }
        }
        None
    }

    /// The parameters, with the target's settings for those of the kind's URI that they leave out.
    fn with_settings(&self, params: Node<'_>, kind: &Kind) -> Option<Doc> {
        let is_missing = |(name, _): &(&String, &Value)| kind.lacks_in_uri(name, params);
        let missing: Vec<_> = self.settings.iter().filter(is_missing).collect();
        if missing.is_empty() || params.shape() != Shape::Object {
            return None;
        }
        let mut builder = Builder::new(params, None);
        let index = builder.open(Shape::Object, params);
        for (name, value) in params.raw_members() {
            builder.copy(name, &mut |_, _| false);
            builder.copy(value, &mut |_, _| false);
        }
        for (name, value) in missing {
            builder.scalar(Shape::Text, name, params);
            builder.value(value, 1, params);
        }
        builder.close(index);
        Some(builder.finish())
    }

    fn kind(&mut self, node: Node<'_>, vendor: Option<&Vendor>) -> Option<Kind> {
        if node.shape() == Shape::Object {
            return self.form.take(Kind::from_node(node));
        }
        let name = self.form.text(node, "`kind`")?;
        if let Some(own) = self.kinds.get(name) {
            return own.clone();
        }
        let shipped = self.form.take(vendor?.kinds())?;
        let found = shipped.iter().find(|(known, _)| known == name);
        if found.is_none() {
            let mut known: Vec<_> = self
                .kinds
                .keys()
                .chain(shipped.iter().map(|(name, _)| name))
                .map(String::as_str)
                .collect();
            known.sort_unstable();
            self.form.report(
                node.problem(format!("there is no kind `{name}`")).help(suggest(name, known)),
            );
        }
        found.map(|(_, kind)| kind.clone())
    }
}
