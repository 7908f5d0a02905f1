//! ARM's error replies.

use serde_json::{Value, json};

use super::id::Id;
use crate::http::Reply;

pub(super) type Outcome<T = ()> = Result<T, Refusal>;

pub(super) struct Refusal {
    pub status: u16,
    pub code: &'static str,
    pub message: String,
    /// The code of a nested error.
    pub detail: Option<&'static str>,
    pub retry_after: Option<u64>,
}

impl Refusal {
    pub(super) fn new(status: u16, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), detail: None, retry_after: None }
    }

    pub(super) fn bad_content(message: impl Into<String>) -> Self {
        Self::new(400, "InvalidRequestContent", message)
    }

    pub(super) fn method_not_allowed(method: &str) -> Self {
        Self::new(405, "MethodNotAllowed", format!("This path does not take {method}."))
    }

    pub(super) fn not_found(id: &Id) -> Self {
        // No role reaches a management group that is not there.
        if id.is_management_group() {
            let message = "The client has no authorization over this scope, or it is invalid.";
            return Self::new(403, "AuthorizationFailed", message);
        }
        let code = match id.kind().to_lowercase().as_str() {
            _ if id.is_group() => "ResourceGroupNotFound",
            "microsoft.authorization/roleassignments" => "RoleAssignmentNotFound",
            kind if kind.starts_with("microsoft.machinelearningservices/workspaces/") => {
                "UserError"
            }
            _ if id.is_child() => "NotFound",
            _ => "ResourceNotFound",
        };
        Self::new(404, code, format!("There is no {} named '{}'.", id.kind(), id.name))
    }

    pub(super) fn unchangeable(field: &str) -> Self {
        let message = format!("The property '{}' cannot be changed.", field.replace('/', "."));
        Self::new(409, "PropertyChangeNotAllowed", message)
    }

    pub(super) fn body(&self) -> Value {
        let mut error = json!({"code": self.code, "message": self.message});
        if let Some(code) = self.detail {
            error["details"] = json!([{"code": code, "message": self.message}]);
        }
        error
    }

    /// Some providers leave out the `error` wrapper.
    pub(super) fn reply(&self, wrapped: bool) -> Reply {
        let body = if wrapped { json!({"error": self.body()}) } else { self.body() };
        let reply = Reply::json(self.status, &body);
        match self.retry_after {
            Some(seconds) => reply.with_header("retry-after", seconds.to_string()),
            None => reply,
        }
    }
}
