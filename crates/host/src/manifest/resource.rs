//! A manifest's resources.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value, json};
use trueup_engine::form::{Fields, Form, Fragment, one_or_many, suggest};
use trueup_engine::{Doc, Kind, Level, Node, Placements, Query, Rules, Shape, inspect};
use trueup_sdk::{Address, Location};

use super::settings::Layers;
use super::{Undoes, slips, uri};
use crate::secrets::Secrets;
use crate::vendor::Vendor;

pub(crate) const KEYS: [&str; 18] = [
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
];

/// One desired resource, as one plugin sees it.
pub(crate) struct Resource {
    /// Where it was written.
    pub source: Fragment,
    /// As the user wrote it, or as its kind made it.
    pub uri: String,
    pub location: Location,
    /// The method that the user or the kind chose.
    pub method: Option<String>,
    pub is_absent: bool,
    pub is_protected: bool,
    pub sends_secrets_only_to_create: bool,
    /// Whether the variable of one of its secrets is not set, so that it cannot be written.
    pub lacks_secrets: bool,
    pub config: Option<Fragment>,
    pub placements: Placements,
    pub rules: Rules,
    pub query: Option<Query>,
    pub options: Map<String, Value>,
    pub undoes: Option<Box<Undoes>>,
}

/// A resource with nothing but its location, as the engine takes it.
pub(crate) fn located(location: &Location) -> trueup_engine::Resource<'_> {
    let mut resource = trueup_engine::Resource::default();
    resource.uri = &location.uri;
    resource.method = &location.method;
    resource.model_path = &location.model_path;
    resource.is_container = location.is_container;
    resource.context = &location.context;
    resource
}

impl Resource {
    /// The paths that `config` and `remove` mention, as [`trueup_sdk::Read::mentions`] has them.
    pub(crate) fn mentions(&self) -> Vec<String> {
        const DEPTH: usize = 3;
        fn add(object: Node<'_>, path: &str, depth: usize, paths: &mut Vec<String>) {
            for (name, value) in object.members().filter(|_| depth > 0) {
                let path = format!("{path}/{name}");
                add(value, &path, depth - 1, paths);
                paths.push(path);
            }
        }
        let mut paths = Vec::new();
        self.config.iter().for_each(|config| add(config.node(), "", DEPTH, &mut paths));
        // What is to be removed has to be read too, or it would seem to be gone already.
        for (names, _) in self.removals() {
            paths.extend(
                (1..=names.len().min(DEPTH)).map(|depth| format!("/{}", names[..depth].join("/"))),
            );
        }
        paths
    }

    /// The names that each path of `remove` starts with, and whether it goes on into a list.
    pub(super) fn removals(&self) -> impl Iterator<Item = (Vec<String>, bool)> {
        let paths = self
            .source
            .node()
            .get("remove")
            .filter(|_| !self.is_absent)
            .into_iter()
            .flat_map(one_or_many);
        paths
            .filter(|path| path.shape() != Shape::Null)
            .map(|path| inspect::leading_names(path.text()))
    }
}

pub(super) struct Reader<'r> {
    /// The manifest's own kinds; `None` for one whose mistakes have been reported.
    pub kinds: &'r HashMap<String, Option<Kind>>,
    pub folder: &'r Path,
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
        let node = source.node();
        let fields = self.form.fields(node, "a resource", &KEYS)?;
        for secret in self.texts(fields, "secrets") {
            self.secrets.add(secret.text());
        }
        let states = [("present", false), ("absent", true)];
        let state = fields.get("state").map(|it| self.form.choice(it, "`state`", &states));
        let is_absent = state == Some(Some(true));
        let protect =
            fields.get("protect").filter(|it| self.form.flag(*it, "`protect`") == Some(true));
        if let Some(protect) = protect.filter(|_| is_absent) {
            let problem = protect.problem("this resource is protected, and so cannot be absent");
            self.form.report(problem.help("drop `protect` if it really is to be deleted"));
        }
        let occasions = [("when_changed", false), ("on_create", true)];
        let only_to_create = fields
            .get("send_secrets")
            .and_then(|it| self.form.choice(it, "`send_secrets`", &occasions));
        let methods = [("PUT", "PUT"), ("PATCH", "PATCH")];
        let method = fields.get("method").and_then(|it| self.form.choice(it, "`method`", &methods));
        let mut rules = self.rules(fields);
        let query = fields.get("config_query").and_then(|written| {
            let text =
                self.form.text(written, "`config_query`").filter(|text| !text.trim().is_empty())?;
            self.form.take(Query::parse(text).map_err(|problem| written.place(problem)))
        });
        let options = vendor.map(|vendor| self.options(fields, vendor));
        let content = self.content(source, fields, is_absent, vendor);
        if let Some(Content { kind: Some(kind), .. }) = &content {
            rules.extend(kind.rules());
        }
        vendor.and_then(|vendor| self.form.take(vendor.engine.check(&rules)));

        let Content { uri, config, kind, placements } = content?;
        let uri_node = fields.get("uri").unwrap_or(node);
        let mut address = Address::default();
        address.uri =
            self.form.take(uri::clean(&uri).map_err(|problem| uri_node.place(problem)))?;
        let vendor = vendor?;
        address.method = method.or(kind.as_ref().and_then(Kind::method)).map(str::to_owned);
        (address.is_absent, address.options) = (is_absent, options.unwrap_or_default());
        let location = vendor.backend().locate(&address).map_err(|it| uri_node.problem(it.message));
        let mut location = self.form.take(location)?;
        location.secrets.iter().for_each(|secret| self.secrets.add(secret));
        self.secrets.note_names_in(&uri);
        if let Some(name) = &location.generated_rules {
            rules.extend(&self.form.take(vendor.generated_rules(name))?);
        }
        let config =
            with_fields(config, std::mem::take(&mut location.config)).filter(|_| !is_absent);
        let mut compared = located(&location);
        (compared.config, compared.rules) = (config.as_ref().map(Fragment::node), rules.clone());
        for problem in vendor.engine.paths_astray(&compared) {
            // An entry of `remove` does not know its own place.
            let removal = fields.get("remove").filter(|_| problem.file.is_empty());
            self.form.report(removal.iter().fold(problem, |problem, it| it.place(problem)));
        }
        let mut lacks_secrets = false;
        if slips::may_have_any(node) {
            // A resource whose rules fail is reported when it is compared.
            slips::check(
                node,
                &inspect::wanted_secrets(&vendor.engine, &compared).unwrap_or_default(),
                self.form,
            );
            node.visit(&mut |it| {
                lacks_secrets |=
                    it.is_substituted() && slips::missing_variables(it.text()).next().is_some()
            });
        }
        Some(Resource {
            sends_secrets_only_to_create: only_to_create == Some(true),
            lacks_secrets,
            source: source.clone(),
            uri,
            location,
            method: address.method,
            is_absent,
            is_protected: protect.is_some(),
            config,
            placements,
            rules,
            query,
            options: address.options,
            undoes: fields
                .get("undoes")
                .and_then(|it| self.form.take(Undoes::read(it)))
                .map(Box::new),
        })
    }

    fn texts<'n>(&mut self, fields: Fields<'n>, key: &str) -> Vec<Node<'n>> {
        fields
            .get(key)
            .map(|node| self.form.texts(node, &format!("an entry of `{key}`")))
            .unwrap_or_default()
    }

    fn rules(&mut self, fields: Fields<'_>) -> Rules {
        let listed = fields.get("rules").map(|it| Rules::from_list(it, Level::Resource, self.form));
        let mut rules = listed.unwrap_or_default();
        let ignored = self.texts(fields, "keys_ignore");
        if !ignored.is_empty() {
            rules.extend(&Rules::ignoring(ignored.iter().map(|name| name.text())));
        }
        for path in self.texts(fields, "remove") {
            let removal = Rules::removing(path.text()).map_err(|problem| path.place(problem));
            rules.extend(&self.form.take(removal).unwrap_or_default());
        }
        rules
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
        kind.secrets_in_uri(params).for_each(|secret| self.secrets.add(secret));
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
            Err(problems) => problems.iter().cloned().for_each(|problem| {
                self.form.report(if problem.file.is_empty() {
                    kind_node.place(problem)
                } else {
                    problem
                });
            }),
        }
        None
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

fn with_fields(config: Option<Fragment>, added: Map<String, Value>) -> Option<Fragment> {
    if added.is_empty() {
        return config;
    }
    let written = config.iter().flat_map(|config| config.node().members());
    let members: Map<_, _> =
        written.map(|(name, value)| (name.to_owned(), value.to_value())).chain(added).collect();
    Some(Doc::from(&Value::Object(members)).into())
}
