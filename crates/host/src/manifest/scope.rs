//! A manifest's claim on everything in a collection, a partition or the like.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use trueup_doc::form::Form;
use trueup_doc::{Glob, Node, Problem};

use super::{Resource, TargetId};
use crate::expand::slips;
use crate::uri;
use crate::vendor::Vendor;

pub(crate) const KEYS: [&str; 3] = ["target", "uri", "keep"];

pub(crate) struct Scope {
    pub target: TargetId,
    pub uri: String,
    pub place: Place,
    pub keep: Vec<Keep>,
}

/// One entry of `keep`.
#[derive(Clone)]
pub(crate) struct Keep {
    pub written: String,
    pub place: Place,
    /// Its file and line.
    pub origin: Problem,
}

/// The resources that a URI or a pattern stands for, with all that lies inside them. Case,
/// encoding and the query do not count: to keep too much is the safe mistake.
#[derive(Clone)]
pub(crate) struct Place {
    patterns: Vec<String>,
    globs: Vec<Glob>,
    /// Whether the plugin spelled it, so that it can be compared with another place.
    is_exact: bool,
}

impl Scope {
    /// Without a vendor, which is a mistake reported elsewhere, it checks what it can.
    pub(super) fn read(
        node: Node<'_>,
        target: TargetId,
        vendor: Option<&Vendor>,
        form: &mut Form,
    ) -> Option<Self> {
        let fields = form.fields(node, "a scope", &KEYS)?;
        let mut keep = Vec::new();
        if let Some(entries) = fields.get("keep") {
            for entry in form.texts(entries, "an entry of `keep`") {
                keep.extend(form.take(Keep::read(entry, vendor)));
            }
        }
        let Some(written) = fields.get("uri") else {
            form.report(
                node.problem("this scope has no `uri`")
                    .help("name a collection, a partition or a resource group"),
            );
            return None;
        };
        let (_, path) = uri::split_origin(form.text(written, "`uri`")?);
        let uri = form.take(uri::clean(path).map_err(|problem| written.place(problem)))?;
        let place = form.take(Place::of_path(&uri, vendor).map_err(|it| written.problem(it)))?;
        Some(Self { target, uri, place, keep })
    }
}

impl Keep {
    fn read(entry: Node<'_>, vendor: Option<&Vendor>) -> Result<Self, Problem> {
        let path = uri::split_origin(entry.text()).1.trim();
        let path = path.split('?').next().unwrap_or_default().trim_end_matches('/');
        if path.is_empty() {
            let problem = entry.problem("this entry of `keep` is empty");
            return Err(problem.help("write a resource's `uri`, or a pattern"));
        }
        let is_foreign = ["${", "{{", "[", "^", "|", "\\"].iter().any(|sign| path.contains(sign));
        if is_foreign || slips::is_foreign_placeholder(path) {
            let problem =
                entry.problem("this `keep` cannot match: it is another tool's pattern or variable");
            return Err(problem.help("only `*` is a wildcard, and a variable is `${env:NAME}`; percent-encode a name's own signs"));
        }
        let place = if path.starts_with('/') {
            Place::of_path(path, vendor)
                .map_err(|cause| entry.problem(format!("this `keep` cannot match: {cause}")))?
        } else {
            // It is the end of a URI, or a whole one that lacks its first slash.
            let whole = Place::of_path(&format!("/{path}"), vendor).map(|it| it.patterns);
            let ending = format!("*{}", plain(path.trim_start_matches('*')));
            Place::new([vec![ending], whole.unwrap_or_default()].concat(), false)
        };
        Ok(Self { written: entry.text().to_owned(), place, origin: entry.problem("") })
    }
}

impl Place {
    fn new(patterns: Vec<String>, is_exact: bool) -> Self {
        let with_contents = patterns.iter().flat_map(|it| [it.clone(), format!("{it}/*")]);
        Self { globs: with_contents.map(|it| Glob::new(&it)).collect(), patterns, is_exact }
    }

    pub(crate) fn of_path(path: &str, vendor: Option<&Vendor>) -> Result<Self, String> {
        let spelled = match vendor {
            Some(vendor) => vendor.backend().id_patterns(path)?,
            None => None,
        };
        let is_exact = spelled.is_some();
        let spellings = spelled.iter().flatten().map(String::as_str).chain([path]);
        Ok(Self::new(spellings.map(plain).collect(), is_exact))
    }

    pub(crate) fn covers_uri(&self, uri: &str) -> bool {
        let path = plain(uri);
        self.globs.iter().any(|glob| glob.matches(&path))
    }

    pub(crate) fn covers(&self, resource: &Resource) -> bool {
        let location = &resource.location;
        let mut spellings = [&resource.uri, &location.id].into_iter().chain(location.parents());
        spellings.any(|it| self.covers_uri(it))
    }

    /// Whether it is the resource with this id, or lies inside it.
    pub(crate) fn lies_in(&self, id: &str) -> bool {
        let holder = plain(id) + "/";
        self.patterns.iter().any(|pattern| format!("{pattern}/").starts_with(&holder))
    }

    /// Whether one resource could be in both.
    fn may_meet(&self, other: &Self) -> bool {
        let start = |pattern: &String| match pattern.split_once('*') {
            Some((start, _)) => start.to_owned(),
            None => format!("{pattern}/"),
        };
        let meets = |ours: String| {
            let mut starts = other.patterns.iter().map(start);
            starts.any(|theirs| ours.starts_with(&theirs) || theirs.starts_with(&ours))
        };
        !self.is_exact || !other.is_exact || self.patterns.iter().map(start).any(meets)
    }
}

fn plain(uri: &str) -> String {
    percent_decode_str(&uri::loose_path(uri)).decode_utf8_lossy().to_lowercase()
}

/// Refuses a `keep` that lies outside all the scopes of its target.
pub(super) fn refuse_keeps_astray(scopes: &[Scope], form: &mut Form) {
    let mut by_target = HashMap::<_, Vec<_>>::new();
    for scope in scopes {
        by_target.entry(scope.target).or_default().push(scope);
    }
    for scope in scopes {
        for keep in &scope.keep {
            let mut claimed = std::iter::once(&scope).chain(&by_target[&scope.target]);
            if !claimed.any(|other| other.place.may_meet(&keep.place)) {
                let mut problem = keep.origin.clone();
                problem.message = format!("this `keep` cannot match: it is not in {}", scope.uri);
                form.report(problem.help("write it as the resource's `uri`"));
            }
        }
    }
}
