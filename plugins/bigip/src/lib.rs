//! The trueup plugin for BIG-IP.
//!
//! `rules/` says how the device rewrites what it is sent. The code here adds what data cannot
//! say, turns a change into requests (`steps`), and sends them (`session`).

mod catalog;
mod comparators;
mod element;
mod facts;
mod inheritance;
mod local_file;
mod normalisers;
mod object;
mod origin;
mod prune;
mod scope;
mod session;
mod steps;
mod syntax;
mod tidy;
mod tmsh;

use serde_json::Value;
use trueup_sdk::{
    Address, Answer, BodyForm, Change, Configuration, Declared, Description, Error, Export, Field,
    Host, Location, Outline, Plugin, References, Result, Session, Setting, SettingType, Side,
    Steps, Target, Write,
};

use crate::comparators::{COMPARATORS, LONE};
use crate::local_file::LocalFile;
use crate::normalisers::NORMALISERS;
use crate::object::Object;
use crate::scope::{COMMON, Scope};

const RULES: [(&str, &str); 4] = [
    ("bigip/general.yaml", include_str!("../rules/general.yaml")),
    ("bigip/ltm.yaml", include_str!("../rules/ltm.yaml")),
    ("bigip/policy.yaml", include_str!("../rules/policy.yaml")),
    ("bigip/system.yaml", include_str!("../rules/system.yaml")),
];

/// F5 BIG-IP, through iControl REST.
#[derive(Debug, Default)]
pub struct BigIp;

impl Plugin for BigIp {
    fn describe(&self) -> Description {
        let about = "F5 BIG-IP, through iControl REST";
        let mut description = Description::new("bigip", env!("CARGO_PKG_VERSION"), about);
        description.rules = RULES.map(|(name, text)| (name.into(), text.into())).into();
        description.kinds = include_str!("../kinds.yaml").into();
        description.normalisers = NORMALISERS.map(|(name, _)| name.into()).into();
        description.comparators = COMPARATORS.map(|(name, _)| name.into()).into();
        description.lone_comparators = LONE.map(Into::into).into();
        description.settings = session::settings();
        description.options = vec![Setting::optional(local_file::OPTION, SettingType::Path)];
        description.readers = 4;
        description.writes_together = true;
        description.bulk_reads_are_exact = true;
        description.removes_to_defaults = true;
        description.shows_only_true_flags = true;
        description.has_pairs = true;
        description.reads_configurations = true;
        description.trials = include_str!("../trials.yaml").into();
        description
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        let object = Object::parse(&address.uri)?;
        if address.is_absent && object.is_singleton() {
            return Err(Error::new("these settings always exist; clear their fields instead"));
        }
        let mut location = Location::new(&object.uri());
        location.parents = object.parents();
        location.tier = object.tier;
        location.generated_rules = Some(object.type_name());
        // ASM has an API of its own, whose lists show less than its objects.
        let is_listed_whole = !object.name.is_empty() && !object.collection.starts_with("asm/");
        location.collection = is_listed_whole.then(|| object.collection.clone());
        // The device's PUT resets what it is not sent, so `method: PUT` is carried out by PATCH too.
        location.method = "PATCH".into();
        location.update = if object.is_statement() { BodyForm::Whole } else { BodyForm::Changes };
        location.context = Scope::new(object.partition().unwrap_or(COMMON)).to_context();
        if !address.is_absent
            && let Some(file) = LocalFile::read(&address.options)?
        {
            if !object.collection.starts_with("sys/file/") {
                return Err(Error::new("the `file` option is only for /mgmt/tm/sys/file objects"));
            }
            location.config.insert("checksum".into(), file.checksum().into());
        }
        Ok(location)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        steps::plan(change)
    }

    fn generated_rules(&self, name: &str) -> Result<String> {
        Ok(facts::rule_file(name))
    }

    fn outline(&self, name: &str) -> Option<Outline> {
        // ASM's objects are not those of tmsh, and their names may well hold hyphens.
        (!name.starts_with("asm/")).then(|| facts::outline(name))
    }

    fn remarks_on(&self, writes: &[Write]) -> Vec<String> {
        session::describe_split(writes)
    }

    fn read_configuration(&self, text: &str) -> Result<Configuration> {
        Ok(tmsh::read(text))
    }

    fn commands(&self, write: &Write) -> Result<Vec<String>> {
        write.requests.iter().map(tmsh::command).collect()
    }

    fn references(&self, location: &Location, have: &Value) -> Result<References> {
        prune::references(location, have)
    }

    fn id_patterns(&self, uri: &str) -> Result<Vec<String>> {
        prune::id_patterns(uri)
    }

    fn tidy(&self, export: &mut Export) {
        tidy::tidy(export);
    }

    fn connect(&self, target: &Target, host: Host) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::Device::new(target, host)?))
    }

    fn normalise(&self, name: &str, text: &str, side: Side, context: &str) -> Option<String> {
        let (_, normalise) = NORMALISERS.iter().find(|(known, _)| *known == name)?;
        Scope::with_context(context, |scope| normalise(text, side, scope))
    }

    fn compare(&self, name: &str, field: &Field) -> Result<Answer> {
        match COMPARATORS.iter().find(|(known, _)| *known == name) {
            Some((_, compare)) if field.differs => {
                compare(field, &Scope::from_context(&field.context))
            }
            Some(_) => Ok(Answer::Default),
            None => Err(Error::new(format!("there is no comparator `{name}`"))),
        }
    }

    fn is_error_reply(&self, reply: &Value) -> bool {
        let has_failed = reply["code"].as_u64().is_some_and(|status| status >= 400);
        has_failed && reply["message"].is_string() && reply["name"].is_null()
    }

    /// A list that an object mentions is managed whole, so it leaves no element to another resource.
    fn overlap(&self, outer: &Declared, inner: &Declared) -> Option<String> {
        let below = inner.location.id.strip_prefix(&outer.location.id)?;
        if below.is_empty() {
            return outer.common_path(inner);
        }
        let subcollection = below.strip_prefix('/')?.split('/').next()?;
        let is_listed = |field: &&String| {
            let list = field.strip_suffix("Reference");
            let value = &outer.config[field];
            element::is_field_of(list.unwrap_or(field), subcollection)
                && !if list.is_some() { &value["items"] } else { value }.is_null()
        };
        let field = outer.config.as_object()?.keys().find(is_listed)?;
        if inner.must_exist && !sets_the_same(outer, field, inner) {
            return None;
        }
        Some(format!("/{field}"))
    }
}

/// Whether a list's element gives a field that a resource for just that element gives too. If not,
/// one that only updates it, such as a drain, can stand beside the list.
fn sets_the_same(outer: &Declared, list: &str, inner: &Declared) -> bool {
    let Ok(object) = Object::parse(&inner.location.uri) else { return true };
    let scope = Scope::from_context(&outer.location.context);
    let path = |name: &str| normalisers::member_path(name.to_owned(), &scope);
    let is_it = |element: &&Value| {
        element::name(element).is_some_and(|it| path(&it) == path(object.own_name()))
    };
    let elements = element::list(&outer.config, list.strip_suffix("Reference").unwrap_or(list));
    let mut fields = inner.config.as_object().into_iter().flatten().map(|(field, _)| field);
    match elements.iter().find(is_it) {
        Some(element) => {
            object.inside.len() > 1
                || fields.any(|field| field != "name" && !element[field].is_null())
        }
        // The list would remove it.
        None => true,
    }
}
