//! What goes into one comparison, and what comes out.

use crate::body::{Body, BodyForm, FlatBody};
use crate::doc::Node;
use crate::finding::{Finding, Verdict};
use crate::kind::Placements;
use crate::query::Query;
use crate::rules::Rules;

/// One desired resource. Start from `Resource::default()`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Resource<'a> {
    /// What rules' `resource` patterns are matched against.
    pub uri: &'a str,
    /// What rules' `when: {method: ...}` is matched against.
    pub method: &'a str,
    /// Whether it must not exist.
    pub is_absent: bool,
    /// The desired configuration. With none, the resource only has to exist.
    pub config: Option<Node<'a>>,
    /// Rules for this resource alone.
    pub rules: Rules,
    /// The rest of `config`, if it came from a kind: [`Mapped::placements`](crate::Mapped::placements).
    pub placements: Placements,
    /// Narrows `have` before it is compared.
    pub query: Option<&'a Query>,
    /// Where `config` stands in the vendor's data model, for rules with a `model` path.
    pub model_path: &'a str,
    /// Whether it only groups other values, so that being empty and being absent are the same.
    pub is_container: bool,
    /// Handed unchanged to normalisers and comparators.
    pub context: &'a str,
}

/// What to work out besides the findings. Start from `Options::default()`.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Options {
    /// Also report values that are spelled differently but mean the same.
    pub explain: bool,
    /// Also build the body of a create, or of an update in this form.
    pub body: Option<BodyForm>,
    /// Call for an update of a resource that exists, even if nothing differs.
    pub force_update: bool,
    /// Count each secret that cannot be compared as a change, so that it is written.
    pub rotate_secrets: bool,
    #[doc(hidden)]
    pub sending: Sending,
    /// Build a body even if a hole for a credential cannot be filled. It is only for showing.
    #[doc(hidden)]
    pub allows_holes: bool,
    /// Give a `flat_body` in place of a `body`.
    #[doc(hidden)]
    pub keeps_body_flat: bool,
}

/// When an update holds the secrets that cannot be compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sending {
    /// If what holds them is sent whole.
    #[default]
    InPassing,
    /// Always.
    WithEachWrite,
    /// Never.
    OnlyToCreate,
}

/// A wanted secret that could be sent, but not compared.
#[derive(Clone)]
pub struct UncheckedSecret {
    /// Where it is wanted.
    pub path: String,
    /// As JSON.
    pub wanted: String,
    /// The ciphertext that the service shows for it, if it shows any.
    pub stored: Option<String>,
}

/// What has to happen to a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Action {
    None,
    Create,
    Update,
    Delete,
}

/// The result of one comparison.
#[derive(Clone)]
#[non_exhaustive]
pub struct Diff {
    /// What has to happen.
    pub action: Action,
    /// In the order of `want`, each followed by what only `have` has there.
    pub findings: Vec<Finding>,
    /// The body of a create or an update, if it was asked for.
    pub body: Option<Body>,
    #[doc(hidden)]
    pub flat_body: Option<FlatBody>,
    /// The secrets that were met, so that the caller can keep them out of its own messages.
    pub secrets: Vec<String>,
    /// Collected if they are sent with each write.
    #[doc(hidden)]
    pub unchecked: Vec<UncheckedSecret>,
}

impl Diff {
    /// The findings with one verdict.
    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.verdict == verdict)
    }

    pub(crate) fn bare(action: Action) -> Self {
        Self {
            action,
            findings: Vec::new(),
            body: None,
            flat_body: None,
            secrets: Vec::new(),
            unchecked: Vec::new(),
        }
    }
}

impl std::fmt::Debug for Diff {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Diff");
        fields.field("action", &self.action).field("findings", &self.findings);
        fields.field("body", &self.body).finish_non_exhaustive()
    }
}
