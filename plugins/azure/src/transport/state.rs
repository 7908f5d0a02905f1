//! The words in which Azure tells how an operation is going.

use serde_json::Value;

pub(super) enum State<'w> {
    Succeeded,
    Failed(&'w str),
    Running(&'w str),
    /// Not final by Azure's contract, so a write waits on. A read does not: some providers rest
    /// in a state of their own, such as `Ready`.
    Unusual(&'w str),
}

impl<'w> State<'w> {
    /// A resource that reports no state has succeeded.
    pub(super) fn of(resource: &'w Value) -> Self {
        let word = resource["properties"]["provisioningState"].as_str();
        // A connection is `Pending` until its owner approves it, and stays so if it is rejected.
        let mut names = resource["properties"].as_object().into_iter().flatten();
        let awaits_approval = word.is_some_and(|word| word.eq_ignore_ascii_case("pending"))
            && names.any(|(name, _)| name.ends_with("ConnectionState"));
        word.filter(|word| !word.is_empty() && !awaits_approval)
            .map_or(Self::Succeeded, Self::named)
    }

    pub(super) fn named(word: &'w str) -> Self {
        match word.to_lowercase().as_str() {
            "succeeded" => Self::Succeeded,
            "failed" | "canceled" | "cancelled" => Self::Failed(word),
            "accepted" | "deleted" | "inprogress" => Self::Running(word),
            waiting if waiting.starts_with("pending") => Self::Unusual(word),
            activity if activity.contains("ing") => Self::Running(word),
            _ => Self::Unusual(word),
        }
    }
}
