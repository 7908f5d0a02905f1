//! The check of a deployment whose template has no expressions. It changes nothing.

use serde_json::{Value, json};

use super::error::{Outcome, Refusal};
use super::id::Id;
use super::writes::object_body;
use super::{Arm, Call, draft, kinds, tree};
use crate::http::Reply;

const MOST_RESOURCES: usize = 800;

pub(super) fn is_validation(action: &Id) -> bool {
    action.is_a("Microsoft.Resources/deployments/validate")
}

impl Arm {
    pub(super) fn validate(&self, action: &Id, call: &Call) -> Outcome<Reply> {
        let deployment = action.root();
        self.estate.check_parents(deployment)?;
        let scope = deployment.parent.as_deref().unwrap_or(deployment);
        let request = object_body(call.request)?;
        if scope.is_group() == request["location"].is_string() {
            let message = "A deployment has a location unless it is to a resource group.";
            return Err(Refusal::new(400, "InvalidDeployment", message));
        }
        let resources = tree::items(&request, "properties/template/resources");
        if resources.len() > MOST_RESOURCES {
            return Err(invalid("It has too many resources."));
        }
        for resource in resources {
            self.preflight(scope, resource)?;
        }
        Ok(Reply::json(200, &json!({"properties": {"provisioningState": "Succeeded"}})))
    }

    fn preflight(&self, scope: &Id, resource: &Value) -> Outcome {
        let mut body = resource.clone();
        unescape(&mut body)?;
        let id = &self.estate.spelled(&id_of(scope, &body)?);
        let version = tree::text(resource, "apiVersion");
        for key in ["apiVersion", "scope"] {
            tree::take(&mut body, key);
        }
        kinds::check_exists(id)?;
        // What another resource of the deployment may bring about is not checked.
        if id.is_child() && self.estate.check_parents(id).is_err() {
            return Ok(());
        }
        match draft::stage(&self.estate, id, body, version) {
            Err(refusal) if refusal.code != "InvalidResourceReference" => {
                let message = format!("'{}' fails its preflight: {}", id.name, refusal.message);
                let outer = Refusal::new(400, "InvalidTemplateDeployment", message);
                Err(Refusal { detail: Some(refusal.code), ..outer })
            }
            _ => Ok(()),
        }
    }
}

fn id_of(scope: &Id, resource: &Value) -> Outcome<Id> {
    let (namespace, types) = tree::text(resource, "type").split_once('/').unwrap_or_default();
    let names = tree::text(resource, "name");
    if types.split('/').count() != names.split('/').count() {
        return Err(invalid("A name has the wrong number of segments for its type."));
    }
    let mut id = match resource["scope"].as_str() {
        Some(scope) => Id::parse(scope).ok_or_else(|| invalid("A scope is no resource id."))?,
        None => scope.clone(),
    };
    let mut namespace =
        Some(namespace.to_owned()).filter(|_| !types.eq_ignore_ascii_case("resourceGroups"));
    for (collection, name) in types.split('/').zip(names.split('/')) {
        id = Id { namespace: namespace.take(), ..id.child(collection, name) };
    }
    Ok(id)
}

fn unescape(value: &mut Value) -> Outcome {
    match value {
        Value::String(text) if text.starts_with('[') && text.ends_with(']') => {
            if !text.starts_with("[[") {
                return Err(invalid("An expression cannot be evaluated."));
            }
            text.remove(0);
            Ok(())
        }
        Value::Array(items) => items.iter_mut().try_for_each(unescape),
        Value::Object(members) => members.values_mut().try_for_each(unescape),
        _ => Ok(()),
    }
}

fn invalid(message: &str) -> Refusal {
    Refusal::new(400, "InvalidTemplate", message)
}
