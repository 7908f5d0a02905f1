//! What a comparison says about one value.

use serde_json::Value;

/// What stands in for a secret wherever a value is shown.
pub const HIDDEN: &str = "(secret)";

/// The reasons that callers act on.
pub(crate) const ORDER: &str = "order";
pub(crate) const SECRET: &str = "secret";

/// How one value came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It differs, and a write will change it.
    Changed,
    /// It differs, but no write can change it. The live value is kept.
    NotUpdatable,
    /// It could not be compared.
    NotCompared,
    /// It is spelled differently but means the same. Reported only when asked for, or when a
    /// learned rule accepted it.
    Same,
}

/// One value that is not simply identical on both sides.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// Where it is, following the shape of `want`.
    pub path: String,
    /// How it came out.
    pub verdict: Verdict,
    /// The live value, with secrets hidden. `None` if it is absent or was not compared.
    pub have: Option<Value>,
    /// The desired value, with secrets hidden. `None` if it is to go or was not compared.
    pub want: Option<Value>,
    /// One word. For a difference: `value`, `added`, `removed` or `order`. For a value that was
    /// not compared: `secret`, `write-only`, `read-only`, `ignored` or `null`. For one that is
    /// the same: the comparison or fact that said so.
    pub reason: String,
    /// The explanation given by the rule that decided, if one did.
    pub why: Option<String>,
    /// For an added or removed element, the path of its list.
    pub(crate) list: Option<String>,
}

impl Finding {
    /// Whether only the order of a list differs.
    pub fn is_reorder(&self) -> bool {
        self.reason == ORDER
    }

    /// Whether it was not compared because it is a secret.
    pub fn is_uncompared_secret(&self) -> bool {
        self.verdict == Verdict::NotCompared && self.reason == SECRET
    }
}
