//! Taking one partition, group or subscription for another.

use std::borrow::Cow;

use serde_json::Value;
use trueup_doc::Problem;

use super::side::Snapshot;

/// What stands around such a name in a URI or a path.
const SEPARATORS: [char; 3] = ['/', '~', '?'];

pub(super) struct Renaming(Vec<(String, String)>);

impl Renaming {
    pub(super) fn new(renames: &[(String, String)]) -> Result<Self, Problem> {
        let bare = |name: &String| name.trim_matches('/').to_owned();
        let renames: Vec<_> = renames.iter().map(|(from, to)| (bare(from), bare(to))).collect();
        if renames.iter().any(|(from, to)| from.is_empty() || to.is_empty()) {
            return Err(
                Problem::new("a name to map is empty").help("write it like staging=production")
            );
        }
        Ok(Self(renames))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps what lies in the names that are mapped.
    pub(super) fn narrow(&self, left: &mut Snapshot, right: &mut Snapshot) -> Result<(), Problem> {
        if self.is_empty() {
            return Ok(());
        }
        for (snapshot, is_left) in [(left, true), (right, false)] {
            let names = || self.0.iter().map(|(from, to)| if is_left { from } else { to });
            if let Some(unknown) =
                names().find(|name| !snapshot.items.iter().any(|it| has(&it.id, name)))
            {
                return Err(Problem::new(format!("nothing on that side lies in `{unknown}`"))
                    .help("check the name"));
            }
            snapshot.items.retain(|item| names().any(|name| has(&item.id, name)));
        }
        Ok(())
    }

    /// An id in which case does not count is all in small letters.
    pub(super) fn id<'i>(&self, id: &'i str) -> Cow<'i, str> {
        if self.is_empty() {
            return id.into();
        }
        let renamed = self.text(id);
        if id == id.to_lowercase() && !id.contains('~') { renamed.to_lowercase() } else { renamed }
            .into()
    }

    pub(super) fn text(&self, text: &str) -> String {
        let mut renamed = String::new();
        for (position, piece) in text.split_inclusive(SEPARATORS).enumerate() {
            let name = piece.trim_end_matches(SEPARATORS);
            match self.0.iter().find(|(from, _)| position > 0 && from.eq_ignore_ascii_case(name)) {
                Some((_, to)) => renamed.extend([to, &piece[name.len()..]]),
                None => renamed += piece,
            }
        }
        renamed
    }

    pub(super) fn value(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                *text = text.split(' ').map(|word| self.text(word)).collect::<Vec<_>>().join(" ");
            }
            Value::Array(elements) => elements.iter_mut().for_each(|it| self.value(it)),
            Value::Object(members) => {
                for (name, member) in members {
                    match self.0.iter().find(|(from, _)| name == "partition" && member == from) {
                        Some((_, to)) => *member = to.as_str().into(),
                        None => self.value(member),
                    }
                }
            }
            _ => {}
        }
    }
}

fn has(id: &str, name: &str) -> bool {
    id.split(SEPARATORS).any(|it| it.eq_ignore_ascii_case(name))
}
