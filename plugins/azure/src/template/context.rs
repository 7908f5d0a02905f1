//! The functions that ask about the deployment and its surroundings.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::evaluator::{Context, Evaluator};
use super::fault::Result;
use super::functions::{self, check_count};
use super::ids::{self, Scope};
use super::value::{Doubt, Members, Value};

pub(super) const STAND_IN_GUID: &str = "ffffffff-ffff-ffff-ffff-ffffffffffff";

/// What `environment()` gives in each cloud, by the name that a target has for it.
static ENVIRONMENTS: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(include_str!("environments.json")).unwrap_or_default());

impl Evaluator<'_> {
    /// `name` is in lower case. `keys` lead to the only part of the result that is used.
    pub(super) fn call_in_context(
        &mut self,
        name: &str,
        arguments: &[Value],
        keys: &[Value],
        context: &Context,
    ) -> Result<Value> {
        let takes = |counts| check_count(arguments.len(), &counts);
        let (deployment, scope) = (context.deployment, &self.deployments[context.deployment].scope);
        match name {
            "parameters" | "variables" | "lambdavariables" => {
                takes(1..=1)?;
                match arguments[0].own_doubt() {
                    Some(doubt) => Ok(Value::unknown(doubt)),
                    None => self.named(name, &arguments[0], context),
                }
            }
            "copyindex" => takes(0..=2).and_then(|()| copy_index(arguments, context)),
            "resourceid"
            | "subscriptionresourceid"
            | "tenantresourceid"
            | "managementgroupresourceid"
            | "extensionresourceid" => {
                functions::derive(arguments, |it| ids::resource_id(name, scope, it))
            }
            "resourcegroup" => takes(0..=0).and_then(|()| self.group(deployment, keys)),
            "subscription" => takes(0..=0).and_then(|()| self.subscription(deployment, keys)),
            "managementgroup" => self.management_group(deployment, arguments.first(), keys),
            "tenant" => takes(0..=0).and_then(|()| self.tenant(deployment)),
            "deployment" => takes(0..=0).map(|()| self.deployment(deployment)),
            "environment" => takes(0..=0).map(|()| self.environment()),
            "newguid" => Ok(self.stand_in(STAND_IN_GUID, "newGuid() is new in each deployment")),
            "utcnow" => {
                let format = arguments.first().map_or(Ok("yyyyMMddTHHmmssZ"), Value::text)?;
                let time = functions::format_time(functions::STAND_IN_TIME, 0, format);
                Ok(self.stand_in(&time, "utcNow() is new in each deployment"))
            }
            "deployer" => Ok(self.not_evaluated("deployer() is known only to a deployment")),
            "roledefinitions" => Ok(self.not_evaluated("roleDefinitions() is not supported")),
            "providers" => takes(1..=2).and_then(|()| self.providers(deployment, arguments)),
            "pickzones" => takes(3..=5).and_then(|()| self.pick_zones(deployment, arguments)),
            "reference" => takes(1..=3).and_then(|()| self.reference(arguments, keys, context)),
            "references" => takes(1..=2).and_then(|()| self.references(arguments, context)),
            "resourceinfo" => {
                takes(1..=1).and_then(|()| self.resource_info(&arguments[0], context))
            }
            "lambda" => Err("it stands only in map(), filter() and their like".into()),
            _ if name.contains('.') => self.call_users(name, arguments, deployment),
            _ if name.starts_with("list") => {
                takes(2..=3).and_then(|()| self.list(name, arguments, keys, context))
            }
            _ => Err("there is no such function".into()),
        }
    }

    fn named(&mut self, function: &str, name: &Value, context: &Context) -> Result<Value> {
        let folded = name.text()?.to_lowercase();
        let found = match (function, &context.arguments) {
            ("variables", _) => self.variable(context.deployment, &folded)?,
            ("parameters", None) => self.parameter(context.deployment, &folded)?,
            ("parameters", Some(arguments)) => arguments.get(&folded).cloned(),
            _ => context.lambda_variables.iter().rfind(|it| it.0 == folded).map(|it| it.1.clone()),
        };
        Ok(found.ok_or_else(|| format!("{} is not declared", name.quoted()))?)
    }

    fn lasting_doubt(&self, why: &str) -> Doubt {
        let mut place = self.source.path.clone();
        if let Some(offset) = self.offset.filter(|_| !self.source.is_compiled) {
            place +=
                &format!(":{}", 1 + self.line_ends.partition_point(|end| *end < offset as usize));
        }
        Doubt::Lasting(format!("{why} ({place})").into())
    }

    pub(super) fn not_evaluated(&self, why: &str) -> Value {
        Value::unknown(self.lasting_doubt(why))
    }

    fn stand_in(&self, text: &str, why: &str) -> Value {
        Value::from(text).doubted(Some(self.lasting_doubt(why)))
    }

    fn deployment(&self, deployment: usize) -> Value {
        let deployment = &self.deployments[deployment];
        let header = ["$schema", "languageVersion", "contentVersion", "metadata"].into_iter();
        let header = header.filter_map(|name| Some((name, deployment.template.get(name)?.clone())));
        let properties = Value::object([
            ("template", Members::from_iter(header).into()),
            ("templateLink", self.not_evaluated("a template that is read from a file has no link")),
            ("mode", "Incremental".into()),
            ("provisioningState", "Accepted".into()),
        ]);
        let mut members =
            Members::from_iter([("name", deployment.name.clone()), ("properties", properties)]);
        if !matches!(deployment.scope, Scope::Group(..)) {
            let why =
                "the deployment has no location; give --location, or `deployment: {location}`";
            let location = deployment.location.clone();
            members.insert("location", location.unwrap_or_else(|| self.stand_in("nowhere", why)));
        }
        members.into()
    }

    fn environment(&self) -> Value {
        let setting = |name| self.input.settings.get(name).and_then(Json::as_str);
        let wanted = setting("cloud").or(setting("url")).unwrap_or("public").trim_end_matches('/');
        let is_wanted = |(name, cloud): &(&String, &Json)| {
            let names = [Some(&***name), cloud["name"].as_str(), cloud["resourceManager"].as_str()];
            names.iter().flatten().any(|it| it.trim_end_matches('/').eq_ignore_ascii_case(wanted))
        };
        let found = ENVIRONMENTS.as_object().into_iter().flatten().find(is_wanted);
        found.map_or(&ENVIRONMENTS["public"], |(_, cloud)| cloud).into()
    }
}

fn copy_index(arguments: &[Value], context: &Context) -> Result<Value> {
    let mut loops = context.loops.iter().rev();
    let (found, offset) = match arguments.split_first().map(|(first, rest)| (first.text(), rest)) {
        Some((Ok(name), rest)) => (loops.find(|it| it.name.eq_ignore_ascii_case(name)), rest),
        _ => (loops.find(|it| it.is_of_a_resource).or(context.loops.last()), arguments),
    };
    let index = found.ok_or("it does not stand inside such a `copy`")?.index;
    functions::derive(offset, |offset| {
        let sum = index.checked_add(offset.first().map_or(Ok(0), Value::int)?);
        Ok(sum.ok_or("its offset is too large")?.into())
    })
}
