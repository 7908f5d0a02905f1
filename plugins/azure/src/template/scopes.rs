//! What a template may ask about its group, subscription, tenant and providers.
//!
//! Names and ids follow from the scope, so only the other properties are asked of Azure.

use serde_json::Value as Json;
use trueup_doc::sorting::Sorting;

use super::context::STAND_IN_GUID;
use super::evaluator::Evaluator;
use super::fault::Result;
use super::functions::{self, element};
use super::ids::{GROUP_TYPE, Scope, is_guid};
use super::value::{Doubt, Members, Value, worst_doubt};

const RESOURCES_VERSION: &str = "2021-04-01";
const SUBSCRIPTIONS_VERSION: &str = "2022-12-01";
const MANAGEMENT_GROUPS_VERSION: &str = "2023-04-01";

fn pending() -> Value {
    Value::unknown(Doubt::Pending)
}

fn stand_in(text: &str) -> Value {
    Value::from(text).doubted(Some(Doubt::Pending))
}

fn answers(known: &Members, keys: &[Value]) -> bool {
    keys.first().is_some_and(|key| known.get(&key.spelled()).is_some())
}

/// Adds a live body's other members. Until it is known, those that it `may_have` are pending.
fn complete(mut known: Members, live: &Value, may_have: &[&str]) -> Value {
    let others = match live.members() {
        Ok(members) => Vec::from_iter(members.iter().map(|(name, it)| (name, it.clone()))),
        Err(_) => may_have.iter().map(|name| (*name, pending())).collect(),
    };
    for (name, value) in others {
        if known.get(name).is_none() {
            known.insert(name, value);
        }
    }
    known.into()
}

impl Evaluator<'_> {
    pub(super) fn group(&mut self, deployment: usize, keys: &[Value]) -> Result<Value> {
        let scope = self.deployments[deployment].scope.clone();
        let Scope::Group(_, name) = &scope else {
            return Err(
                "the deployment's scope is not a resource group; give one as `scope` or --scope"
                    .into(),
            );
        };
        let mut known = Members::from_iter([
            ("id", scope.id().into()),
            ("name", name.as_str().into()),
            ("type", GROUP_TYPE.into()),
        ]);
        if answers(&known, keys) {
            return Ok(known.into());
        }
        let live = self.read_body(&scope.id(), RESOURCES_VERSION);
        let location = match live.get("location").filter(|it| !it.is_unknown()) {
            Some(location) => Some(location.clone()),
            None => self.declared_location(&scope.id())?.or(self.deployments[0].location.clone()),
        };
        known.insert("location", location.unwrap_or_else(|| stand_in("somewhere")));
        Ok(complete(known, &live, &["managedBy", "tags", "properties"]))
    }

    /// That of a group which the template itself makes, as Azure will spell it.
    fn declared_location(&mut self, id: &str) -> Result<Option<Value>> {
        let Some(instance) = self.groups.get(&id.to_lowercase()) else { return Ok(None) };
        let instance = self.instances[*instance].clone();
        let location = self.member(&instance.written, "location", &instance.context)?;
        let spell = |it: &[Value]| Ok(it[0].text()?.replace(' ', "").to_lowercase().into());
        functions::derive(&[location], spell).map(Some)
    }

    fn stated_tenant(&self) -> Option<Value> {
        // The setting may be a domain's name instead.
        let is_id = |it: &&str| is_guid(it);
        self.input.settings.get("tenant_id").and_then(Json::as_str).filter(is_id).map(Value::from)
    }

    pub(super) fn subscription(&mut self, deployment: usize, keys: &[Value]) -> Result<Value> {
        let subscription = self.deployments[deployment].scope.subscription()?;
        let id = Scope::Subscription(subscription.into()).id();
        let mut known = Members::from_iter([
            ("id", id.as_str().into()),
            ("subscriptionId", subscription.into()),
        ]);
        if let Some(tenant) = self.stated_tenant() {
            known.insert("tenantId", tenant);
        }
        if answers(&known, keys) {
            return Ok(known.into());
        }
        let live = self.get(&id, SUBSCRIPTIONS_VERSION);
        if live.is_unknown() && known.get("tenantId").is_none() {
            known.insert("tenantId", stand_in(STAND_IN_GUID));
        }
        Ok(complete(known, &live, &["displayName"]))
    }

    pub(super) fn management_group(
        &mut self,
        deployment: usize,
        name: Option<&Value>,
        keys: &[Value],
    ) -> Result<Value> {
        let name = match (name, &self.deployments[deployment].scope) {
            (Some(Value { doubt: Some(doubt), .. }), _) => {
                return Ok(Value::unknown(doubt.clone()));
            }
            (Some(name), _) => name.text()?.to_owned(),
            (None, Scope::ManagementGroup(name)) => name.clone(),
            _ => return Err("the deployment's scope is not a management group".into()),
        };
        let id = Scope::ManagementGroup(name.clone()).id();
        let known = Members::from_iter([
            ("id", id.as_str().into()),
            ("name", name.into()),
            ("type", "Microsoft.Management/managementGroups".into()),
        ]);
        if answers(&known, keys) {
            return Ok(known.into());
        }
        Ok(complete(known, &self.read_body(&id, MANAGEMENT_GROUPS_VERSION), &["properties"]))
    }

    pub(super) fn tenant(&mut self, deployment: usize) -> Result<Value> {
        let key = Value::from("tenantId");
        let id = match (self.stated_tenant(), &self.deployments[deployment].scope) {
            (Some(id), _) => Some(id),
            (None, Scope::Tenant) => None,
            (None, Scope::ManagementGroup(_)) => {
                let group = self.management_group(deployment, None, &[])?;
                group.get("properties").and_then(|it| element(it, &key))
            }
            (None, _) => element(&self.subscription(deployment, &[])?, &key),
        };
        let id = id.unwrap_or_else(|| self.not_evaluated("the target gives no `tenant_id`"));
        let other = self.not_evaluated("of tenant(), only the id is known");
        Ok(Value::object([
            ("id", functions::call("concat", &["/tenants/".into(), id.clone()])?),
            ("tenantId", id),
            ("displayName", other.clone()),
            ("countryCode", other),
        ]))
    }

    pub(super) fn providers(&mut self, deployment: usize, arguments: &[Value]) -> Result<Value> {
        if let Some(doubt) = worst_doubt(arguments) {
            return Ok(Value::unknown(doubt));
        }
        let subscription = self.deployments[deployment].scope.subscription();
        let base = subscription.map(|it| Scope::Subscription(it.into()).id()).unwrap_or_default();
        let id = format!("{base}/providers/{}", arguments[0].text()?);
        let provider = self.get(&id, RESOURCES_VERSION);
        let Some(wanted) = arguments.get(1).filter(|_| !provider.is_unknown()) else {
            return Ok(provider);
        };
        let found = find(provider.get("resourceTypes"), "resourceType", wanted.text()?);
        Ok(found.ok_or_else(|| format!("the provider has no type {}", wanted.quoted()))?.clone())
    }

    pub(super) fn pick_zones(&mut self, deployment: usize, arguments: &[Value]) -> Result<Value> {
        let resource_type = self.providers(deployment, &arguments[..2])?;
        if let Some(doubt) = worst_doubt(arguments.iter().chain([&resource_type])) {
            return Ok(Value::unknown(doubt));
        }
        let mapping = find(resource_type.get("zoneMappings"), "location", arguments[2].text()?);
        let zones = mapping.and_then(|it| it.get("zones")).map_or(Ok(&[][..]), Value::list)?;
        let mut zones = zones.to_vec();
        zones.order_by_key(Value::spelled);
        let number = |at: usize, usual| arguments.get(at).map_or(Ok(usual), Value::int);
        let (count, offset) = (number(3, 1)?.max(0) as usize, number(4, 0)?.max(0) as usize);
        let picked = zones.iter().cycle().skip(offset % zones.len().max(1));
        Ok(picked.take(count.min(zones.len())).cloned().collect())
    }
}

/// Case and spaces do not count, as in a location's name.
fn find<'v>(list: Option<&'v Value>, key: &str, wanted: &str) -> Option<&'v Value> {
    let fold = |text: &str| text.replace(' ', "").to_lowercase();
    let is_it = |it: &&Value| it.get(key).is_some_and(|it| fold(&it.spelled()) == fold(wanted));
    list?.list().ok()?.iter().find(is_it)
}
