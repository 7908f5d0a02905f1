//! Where a deployment goes, and the ids of what it holds.

use serde_json::Value as Json;
use trueup_sdk::Template;

use super::fault::Result;
use super::value::Value;

pub(super) const GROUP_TYPE: &str = "Microsoft.Resources/resourceGroups";
const MANAGEMENT_GROUPS: &str = "/providers/Microsoft.Management/managementGroups";

#[derive(Clone)]
pub(super) enum Scope {
    Tenant,
    ManagementGroup(String),
    Subscription(String),
    Group(String, String),
}

impl Scope {
    pub(super) fn of(template: &Template) -> Result<Self> {
        if !template.scope.is_empty() {
            return Self::parse(&template.scope);
        }
        let setting = |name| template.settings.get(name).and_then(Json::as_str).map(str::to_owned);
        match (setting("subscription"), setting("resource_group")) {
            (Some(subscription), Some(group)) => Ok(Self::Group(subscription, group)),
            (Some(subscription), None) => Ok(Self::Subscription(subscription)),
            _ => Err("a template needs a scope; give `scope` or --scope, \
                      such as /subscriptions/ID/resourceGroups/GROUP"
                .into()),
        }
    }

    pub(super) fn parse(id: &str) -> Result<Self> {
        let segments = Vec::from_iter(id.split('/').filter(|it| !it.is_empty()));
        let folded = Vec::from_iter(segments.iter().map(|it| it.to_lowercase()));
        match Vec::from_iter(folded.iter().map(String::as_str))[..] {
            [] => Ok(Self::Tenant),
            ["subscriptions", _] => Ok(Self::Subscription(segments[1].into())),
            ["subscriptions", _, "resourcegroups", _] => {
                Ok(Self::Group(segments[1].into(), segments[3].into()))
            }
            ["providers", "microsoft.management", "managementgroups", _] => {
                Ok(Self::ManagementGroup(segments[3].into()))
            }
            _ => Err("the scope must be the id of a resource group, a subscription or \
                      a management group, or `/` for the tenant"
                .into()),
        }
    }

    /// Empty for the tenant.
    pub(super) fn id(&self) -> String {
        match self {
            Self::Tenant => String::new(),
            Self::ManagementGroup(name) => format!("{MANAGEMENT_GROUPS}/{name}"),
            Self::Subscription(id) => format!("/subscriptions/{id}"),
            Self::Group(id, name) => format!("/subscriptions/{id}/resourceGroups/{name}"),
        }
    }

    pub(super) fn subscription(&self) -> Result<&str> {
        match self {
            Self::Subscription(id) | Self::Group(id, _) => Ok(id),
            _ => Err("the deployment's scope is not in a subscription".into()),
        }
    }

    /// Where a resource's `subscriptionId`, `resourceGroup` and `scope` lead. An empty one is not given.
    pub(super) fn moved(&self, subscription: &str, group: &str, scope: &str) -> Result<String> {
        let base = match (subscription, group) {
            ("", "") => self.id(),
            ("", group) => Self::Group(self.subscription()?.into(), group.into()).id(),
            (subscription, "") => Self::Subscription(subscription.into()).id(),
            (subscription, group) => Self::Group(subscription.into(), group.into()).id(),
        };
        let folded = scope.to_lowercase();
        Ok(match scope {
            "" => base,
            _ if scope.starts_with('/') => scope.trim_end_matches('/').into(),
            _ if folded.starts_with("subscriptions/") || folded.starts_with("providers/") => {
                format!("/{scope}")
            }
            _ if folded.starts_with("microsoft.management/managementgroups/") => {
                format!("/providers/{scope}")
            }
            _ => format!("{base}/providers/{scope}"),
        })
    }
}

pub(super) fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Each of the type's segments, followed by one of the name's.
pub(super) fn join(base: &str, resource_type: &str, name: &str) -> Result<String> {
    let resource_type = resource_type.trim_matches('/');
    let (namespace, types) =
        resource_type.split_once('/').ok_or("a type is written like Namespace/type")?;
    let name = name.strip_suffix('/').unwrap_or(name);
    let (wanted, given) = (types.split('/').count(), name.split('/').count());
    if wanted != given {
        return Err(format!("the type needs a name of {wanted} segments, and has {given}").into());
    }
    if resource_type.eq_ignore_ascii_case(GROUP_TYPE) {
        let subscription = Vec::from_iter(base.split('/').take(3)).join("/");
        return Ok(format!("{subscription}/resourceGroups/{name}"));
    }
    let pairs = types.split('/').zip(name.split('/')).map(|(it, name)| format!("/{it}/{name}"));
    Ok(format!("{base}/providers/{namespace}{}", String::from_iter(pairs)))
}

/// `resourceId()` and its like. `function` is in lower case.
pub(super) fn resource_id(function: &str, scope: &Scope, arguments: &[Value]) -> Result<Value> {
    let texts = arguments.iter().map(|it| it.int().map(|_| "").or(it.text()).map(|_| it.spelled()));
    let texts = texts.collect::<Result<Vec<_>>>()?;
    let at = match function {
        "extensionresourceid" => Some(1),
        _ => texts.iter().position(|it| it.contains('/')),
    };
    let at = at.filter(|at| at + 1 < texts.len()).ok_or("it needs a type, and then a name")?;
    let base = match (function, &texts[..at], scope) {
        ("resourceid", [], Scope::ManagementGroup(_)) | ("tenantresourceid", [], _) => "".into(),
        ("resourceid", [], _) | ("managementgroupresourceid", [], Scope::ManagementGroup(_)) => {
            scope.id()
        }
        ("resourceid", [subscription], Scope::Tenant | Scope::ManagementGroup(_))
        | ("subscriptionresourceid", [subscription], _) => scope.moved(subscription, "", "")?,
        ("resourceid", [subscription], Scope::Subscription(_)) if is_guid(subscription) => {
            scope.moved(subscription, "", "")?
        }
        ("resourceid", [group], _) => scope.moved("", group, "")?,
        ("resourceid", [subscription, group], _) => scope.moved(subscription, group, "")?,
        ("subscriptionresourceid", [], _) => scope.moved(scope.subscription()?, "", "")?,
        ("managementgroupresourceid", [name], _) => Scope::ManagementGroup(name.clone()).id(),
        ("extensionresourceid", [base], _) => base.trim_end_matches('/').into(),
        _ => return Err("what stands before the type does not name a scope".into()),
    };
    Ok(join(&base, &texts[at], &texts[at + 1..].join("/"))?.into())
}
