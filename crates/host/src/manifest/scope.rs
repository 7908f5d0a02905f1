//! A manifest's claim on everything in a collection, a partition or the like.

use trueup_engine::form::Form;
use trueup_engine::{Glob, Node};

use super::uri;

pub(crate) const KEYS: [&str; 3] = ["target", "uri", "keep"];

pub(crate) struct Scope {
    pub target: usize,
    pub uri: String,
    pub keep: Vec<Glob>,
}

impl Scope {
    pub(super) fn read(node: Node<'_>, target: usize, form: &mut Form) -> Option<Self> {
        let fields = form.fields(node, "a scope", &KEYS)?;
        let keep = fields
            .get("keep")
            .map(|keep| form.texts(keep, "an entry of `keep`"))
            .unwrap_or_default();
        let Some(written) = fields.get("uri") else {
            form.report(
                node.problem("this scope has no `uri`")
                    .help("name a collection, a partition or a resource group"),
            );
            return None;
        };
        let (_, path) = uri::split_origin(form.text(written, "`uri`")?);
        let uri = uri::clean(path).map_err(|problem| written.place(problem));
        let keep = keep.iter().map(|pattern| kept(pattern.text())).collect();
        Some(Self { target, uri: form.take(uri)?, keep })
    }

    /// Whether the scope leaves a resource to someone else. Case and the query do not count: to
    /// keep too much is the safe mistake.
    pub(crate) fn keeps(&self, uri: &str) -> bool {
        let path = uri::loose_path(uri);
        self.keep.iter().any(|glob| glob.matches(&path))
    }
}

/// An entry of `keep` is forgiven what a `uri` is: what it fails to match would be deleted.
fn kept(pattern: &str) -> Glob {
    let path = uri::loose_path(uri::split_origin(pattern).1.trim());
    let start = if path.starts_with(['/', '*']) { "" } else { "*" };
    Glob::new(&format!("{start}{}", path.trim_end_matches('/')))
}
