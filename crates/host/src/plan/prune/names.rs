//! Searching what stays for the names of what would go.
//!
//! No table of reference fields is ever complete, and a script or a record can name anything. So
//! any text counts in which a name stands as whole words, whatever its case and punctuation.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use percent_encoding::percent_decode_str;
use trueup_doc::{Node, Shape};

/// Fields in which a resource says what it is called.
const OWN_NAME_FIELDS: [&str; 3] = ["name", "username", "fullPath"];

/// A candidate, by its position.
type Candidate = usize;

/// The candidates that a resource names, each with the first field that does.
pub(super) type Named = BTreeMap<Candidate, String>;

#[derive(Default)]
pub(super) struct Names {
    /// By a name's words.
    by_words: HashMap<Vec<String>, Vec<Candidate>>,
    /// How many words the names have.
    lengths: BTreeSet<usize>,
    /// Those named by a number, such as a VLAN, each with the words of its type.
    by_number: HashMap<String, Vec<(Candidate, Vec<String>)>>,
}

/// A piece of a resource that may name another.
pub(super) struct Text {
    /// The names of the fields that lead to it.
    fields: String,
    /// In lower case.
    value: String,
}

impl Names {
    /// `id` says what type the candidate has, and its last part is a name too.
    pub(super) fn add(&mut self, candidate: Candidate, id: &str, names: &[String]) {
        let id = plain(id);
        for name in names.iter().map(|it| plain(it)).chain([last_name(&id).to_owned()]) {
            let words: Vec<_> = words(&name).map(str::to_owned).collect();
            match &words[..] {
                [] => {}
                [number] if is_number(number) => {
                    let type_words = type_words(&id);
                    self.by_number.entry(number.clone()).or_default().push((candidate, type_words));
                }
                _ => {
                    self.lengths.insert(words.len());
                    self.by_words.entry(words).or_default().push(candidate);
                }
            }
        }
    }

    pub(super) fn found_in(&self, texts: &[Text]) -> Named {
        let mut named = Named::new();
        for text in texts {
            let mut found = Vec::<Candidate>::new();
            let words: Vec<_> = words(&text.value).map(str::to_owned).collect();
            for run in self.lengths.iter().flat_map(|length| words.windows(*length)) {
                found.extend(self.by_words.get(run).into_iter().flatten());
            }
            // Any timer or size may equal a number, so it counts only beside a word of its type.
            let is_about = |word: &String| {
                text.fields.to_lowercase().contains(word) || text.value.contains(word)
            };
            for numbered in words.iter().filter_map(|word| self.by_number.get(word)) {
                let meant =
                    numbered.iter().filter(|(_, type_words)| type_words.iter().any(is_about));
                found.extend(meant.map(|(candidate, _)| candidate));
            }
            for candidate in found {
                named.entry(candidate).or_insert_with(|| text.fields.clone());
            }
        }
        named
    }
}

/// The texts in a resource's body, less its own name and id, and less `unrelated_fields`.
pub(super) fn texts(body: Node<'_>, own_id: &str, unrelated_fields: &[String]) -> Vec<Text> {
    let mut collector = Collector { own_id: plain(own_id), unrelated_fields, texts: Vec::new() };
    collector.add(body, "", "");
    collector.texts
}

struct Collector<'c> {
    own_id: String,
    unrelated_fields: &'c [String],
    texts: Vec<Text>,
}

impl Collector<'_> {
    fn add(&mut self, node: Node<'_>, field: &str, fields: &str) {
        match node.shape() {
            Shape::Object => {
                for (name, value) in node.members() {
                    if self.unrelated_fields.iter().any(|it| it.eq_ignore_ascii_case(name)) {
                        continue;
                    }
                    // A map may have ids or host names as its keys.
                    if name.contains(['/', '.']) {
                        self.add_text(name, fields);
                    }
                    self.add(value, name, &format!("{fields}/{name}"));
                }
            }
            Shape::List => node.elements().for_each(|element| self.add(element, field, fields)),
            Shape::Null | Shape::Boolean => {}
            _ if OWN_NAME_FIELDS.contains(&field)
                && last_name(&plain(node.text())) == last_name(&self.own_id) => {}
            _ => self.add_text(node.text(), fields),
        }
    }

    fn add_text(&mut self, text: &str, fields: &str) {
        // A `%` may be an escape, or may stand for itself as before a route domain.
        let as_written = text.contains('%').then(|| text.to_lowercase());
        for spelling in as_written.into_iter().chain([plain(text)]) {
            let value = without_id(&spelling, &self.own_id);
            self.texts.push(Text { fields: fields.to_owned(), value });
        }
    }
}

/// A link to the resource itself, or to a part of it, names no other. A longer id does.
fn without_id(text: &str, id: &str) -> String {
    match text.split_once(id) {
        Some((_, rest))
            if rest.is_empty() || rest.starts_with(['/', '?']) && !text.contains(' ') =>
        {
            rest.to_owned()
        }
        _ => text.to_owned(),
    }
}

fn plain(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().to_lowercase()
}

/// What follows the last separator in an id, a path or a pattern.
pub(super) fn last_name(id: &str) -> &str {
    id.rsplit(['/', '~', '=']).next().unwrap_or(id)
}

/// The words of the collection that an id lies in, such as `vlan`.
fn type_words(id: &str) -> Vec<String> {
    let collection = id.rsplit(['/', '=']).nth(1).unwrap_or_default();
    collection.split('-').map(|word| word.trim_end_matches('s').to_owned()).collect()
}

/// `-` and `_` join a word, so that `web` is not found in `web-2`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|it: char| !it.is_alphanumeric() && !matches!(it, '-' | '_'));
    parts.map(|word| word.trim_matches(['-', '_'])).filter(|word| !word.is_empty())
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|it| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use trueup_engine::Doc;

    use super::*;

    fn is_named(id: &str, address: &str, body: &Value) -> bool {
        let mut names = Names::default();
        names.add(0, id, &[address.into()]);
        let texts = texts(Doc::from(body).root(), "/things/web", &["users".into()]);
        !names.found_in(&texts).is_empty()
    }

    #[test]
    fn a_name_or_address_counts_as_whole_words_in_any_text() {
        let is_named =
            |text: &str| is_named("/pools/~Common~Shop-1", "10.0.0.1", &json!({"a": [text]}));
        for text in
            ["pool shop-1;", "https://SHOP-1.example", "%2FCommon%2Fshop-1", "10.0.0.1%20:80"]
        {
            assert!(is_named(text), "{text}");
        }
        for text in ["shop-10", "my_shop-1", "shop", "10.0.0.10"] {
            assert!(!is_named(text), "{text}");
        }
    }

    #[test]
    fn a_namesake_does_not_count_by_its_own_name_or_by_its_users() {
        let own =
            json!({"name": "web", "link": "https://h/things/web/parts?v=1", "users": ["web"]});
        assert!(!is_named("/pools/web", "", &own));
        assert!(is_named("/pools/web", "", &json!({"name": "web", "pool": "web"})));
        assert!(is_named("/pools/web-2", "", &json!({"link": "/things/web-2"})));
    }

    #[test]
    fn a_number_counts_beside_a_word_of_its_type() {
        let is_named = |body| is_named("/vlans/vlan=30", "", &body);
        assert!(is_named(json!({"trunk-vlans": [30]})));
        assert!(is_named(json!({"description": "uplink for VLAN 30"})));
        assert!(!is_named(json!({"interval": 30, "vlans": [300]})));
    }
}
