//! JSON Schemas, for editors. The keys come from the readers and the plugins, and what each
//! takes and means from `keys.yaml`.

#[cfg(test)]
mod tests;

use serde_json::{Map, Value, json};
use trueup_doc::Doc;
use trueup_engine::vocabulary;
use trueup_sdk::{Description, Setting, SettingType};

use crate::expand::entries;
use crate::expand::parts::KEYS as MANIFEST_KEYS;
use crate::manifest::{RESOURCE_KEYS, SCOPE_KEYS, TARGET_KEYS};
use crate::{Error, Host};

/// The draft that most editors know.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

type Members = Map<String, Value>;

impl Host {
    /// A JSON Schema for one document of a manifest, with this host's plugins.
    ///
    /// It checks keys and types. What needs several files or a plugin's code is left to
    /// [`read_manifest`](Self::read_manifest).
    pub fn manifest_schema(&self) -> Result<Value, Error> {
        Ok(self.schemas()?.manifest())
    }

    /// A JSON Schema for one document of a rule file, with this host's plugins' comparisons.
    pub fn rules_schema(&self) -> Result<Value, Error> {
        Ok(self.schemas()?.rule_file())
    }

    fn schemas(&self) -> Result<Schemas, Error> {
        let describe =
            |name: &str| self.registry.vendor(name).map(|vendor| vendor.description().clone());
        let plugins = self.plugins().into_iter().map(|plugin| describe(&plugin.name));
        Schemas::new(plugins.collect::<Result<_, _>>()?)
    }
}

struct Schemas {
    keys: Value,
    plugins: Vec<Description>,
}

impl Schemas {
    fn new(plugins: Vec<Description>) -> Result<Self, Error> {
        let docs = Doc::parse("keys.yaml", include_str!("keys.yaml"))?;
        let mut keys = docs.first().map(|doc| doc.root().to_value()).unwrap_or_default();
        for fact in &vocabulary::FACTS {
            keys["fact"][fact.key] = Doc::parse(fact.key, fact.schema)?[0].root().to_value();
            keys["fact"][fact.key]["description"] = fact.help.into();
        }
        expand_references(&mut keys);
        Ok(Self { keys, plugins })
    }

    fn manifest(&self) -> Value {
        let mut definitions = self.shared_definitions();
        let (mut defaults, mut by_plugin, mut options) = (Map::new(), Vec::new(), Map::new());
        for Description { name, about, settings, options: its_options, .. } in &self.plugins {
            let mut keys = self.described("target", &TARGET_KEYS);
            keys.extend(settings.iter().map(|it| setting(it, "A setting", name)));
            let definition = format!("target_{}", by_plugin.len());
            let target = reference(&definition);
            definitions.insert(definition, closed(keys));
            by_plugin
                .push(json!({"if": {"properties": {"plugin": {"const": name}}}, "then": target}));
            defaults.insert(name.clone(), json!({"description": about, "allOf": [target]}));
            options.extend(its_options.iter().map(|it| setting(it, "An option", name)));
        }
        // A required setting may come from `defaults` in another file, so only `plugin` is.
        let mut target = json!({"type": "object", "required": ["plugin"]});
        target["properties"] = self.described("target", &["plugin"]).into();
        if !by_plugin.is_empty() {
            target["allOf"] = by_plugin.into();
        }
        let mut resource = self.described("resource", &RESOURCE_KEYS);
        resource.extend(self.described("unfolding", &entries::KEYS));
        let mut scope = self.described("scope", &SCOPE_KEYS);
        scope.extend(self.described("unfolding", &["for_each", "when"]));
        let mut scope = closed(scope);
        scope["required"] = json!(["uri"]);
        let mut field = self.described("fact", &vocabulary::FACTS.each_ref().map(|it| it.key));
        field.extend(self.described("field", vocabulary::FIELD));
        let own = [
            ("target", target),
            ("defaults", closed(defaults)),
            ("resource", closed(resource)),
            ("options", closed(options)),
            ("scope", scope),
            ("kind", self.section("kind")),
            ("field", closed(field)),
        ];
        definitions.extend(own.map(|(name, schema)| (name.to_owned(), schema)));

        let mut root = closed(self.described("manifest", &MANIFEST_KEYS));
        root["patternProperties"] = json!({"^x-": {"description": "A place for YAML anchors."}});
        document("trueup manifest", root, definitions)
    }

    fn rule_file(&self) -> Value {
        let mut definitions = self.shared_definitions();
        // Only kinds have fields.
        definitions.shift_remove("fields");
        let root = json!({"anyOf": [self.section("rule_file"), reference("rules")]});
        document("trueup rule file", root, definitions)
    }

    fn shared_definitions(&self) -> Members {
        let mut rule = self.described("rule", vocabulary::RULE);
        rule.extend(self.described("fact", &vocabulary::FACTS.each_ref().map(|it| it.key)));
        let names: Vec<_> = self.plugins.iter().map(|plugin| &plugin.name).collect();
        let made = [
            ("plugin", json!({"enum": names})),
            ("rule", closed(rule)),
            ("comparison", json!({"anyOf": self.comparisons()})),
            ("key", self.section("key")),
            ("learned", self.section("learned")),
        ];
        let mut definitions = self.keys["shapes"].as_object().cloned().unwrap_or_default();
        definitions.extend(made.map(|(name, schema)| (name.to_owned(), schema)));
        definitions
    }

    fn comparisons(&self) -> Vec<Value> {
        let built_in = vocabulary::comparisons().into_iter().map(|name| {
            json!({"const": name, "description": self.keys["comparison"][name]["description"]})
        });
        let added = self.plugins.iter().flat_map(|plugin| {
            let description = format!("A comparison of the {} plugin.", plugin.name);
            (plugin.normalisers.iter().chain(&plugin.comparators))
                .map(move |name| json!({"const": name, "description": description}))
        });
        built_in.chain(added).collect()
    }

    /// A mapping of all that a section of `keys.yaml` lists.
    fn section(&self, section: &str) -> Value {
        let names = self.keys[section].as_object().into_iter().flat_map(Map::keys);
        closed(self.described(section, &names.map(String::as_str).collect::<Vec<_>>()))
    }

    fn described(&self, section: &str, names: &[&str]) -> Members {
        let entry = |name: &str| self.keys[section][name].as_object().cloned().unwrap_or_default();
        names.iter().map(|name| ((*name).to_owned(), property(entry(name)))).collect()
    }
}

/// Any key may be null, which counts as left out, or text that is substituted before it is read.
fn property(mut schema: Members) -> Value {
    let description = schema.shift_remove("description");
    json!({"description": description, "anyOf": [schema, reference("left_out")]})
}

fn setting(setting: &Setting, what: &str, plugin: &str) -> (String, Value) {
    let (shape, remark) = match setting.value_type {
        SettingType::Flag => ("flag", ""),
        SettingType::Secret => ("text", " It is a secret, and is never shown."),
        SettingType::Path => ("text", " A file, from the manifest's folder."),
        _ => ("text", ""),
    };
    let required = if setting.is_required { " Required." } else { "" };
    let mut schema = reference(shape);
    let description = format!("{what} of the {plugin} plugin.{remark}{required}");
    schema.insert("description".into(), description.into());
    (setting.name.clone(), property(schema))
}

fn closed(properties: Members) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn reference(definition: &str) -> Members {
    Map::from_iter([("$ref".into(), format!("#/definitions/{definition}").into())])
}

fn document(title: &str, root: Value, definitions: Members) -> Value {
    let mut document = json!({"$schema": DRAFT, "title": title});
    for (key, value) in root.as_object().into_iter().flatten() {
        document[key] = value.clone();
    }
    document["definitions"] = definitions.into();
    document
}

fn expand_references(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(expand_references),
        Value::Object(members) => {
            if let Some(Value::String(definition)) = members.shift_remove("is") {
                members.extend(reference(&definition));
            }
            members.values_mut().for_each(expand_references);
        }
        _ => {}
    }
}
