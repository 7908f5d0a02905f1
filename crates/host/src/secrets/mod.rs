//! Keeping known secrets out of text, wherever they turn up.
//!
//! The engine hides a secret by its place. This hides it by its value: in an error that echoes a
//! request, or in a field that no rule calls secret.

mod echoes;
mod escapes;
mod known;

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use foldhash::HashSet;
use serde_json::Value;
use trueup_engine::HIDDEN;

use trueup_engine::inspect::shapes;

use self::echoes::Echoes;
use self::known::{Known, hide_spans};

const SHORTEST_TRACED: usize = 8;

#[derive(Default)]
pub(crate) struct Secrets(RwLock<Lists>);

#[derive(Default)]
struct Lists {
    known: Known,
    echoes: Echoes,
    /// The values of secret fields that are too ordinary to be hidden everywhere.
    ordinary: Known,
    /// The segments of the resources' URIs.
    names: HashSet<String>,
}

impl Secrets {
    pub(crate) fn add(&self, secret: &str) {
        let Lists { known, echoes, .. } = &mut *self.write();
        known.add(secret);
        echoes.add(secret);
    }

    /// Adds the value of a variable that is named like a secret. A few letters are met by chance.
    pub(crate) fn add_by_name(&self, value: &str) {
        const SHORTEST: usize = 4;
        if value.trim().len() >= SHORTEST {
            self.add(value);
        }
    }

    /// Adds the value of a secret field, in case it stands in another field too. One that is
    /// short, a plain word, a path or a resource's name would be met there by chance.
    pub(crate) fn trace(&self, value: &str) {
        if value == trueup_doc::PENDING {
            return;
        }
        let Lists { known, ordinary, names, .. } = &mut *self.write();
        let is_ordinary = value.len() < SHORTEST_TRACED
            || names.contains(value)
            || value.starts_with('/')
            || value.chars().all(char::is_alphabetic);
        if is_ordinary { ordinary } else { known }.add(value);
    }

    pub(crate) fn note_names_in(&self, uri: &str) {
        let segments = uri.split(['/', '~', '=', '?']).filter(|it| it.len() >= SHORTEST_TRACED);
        let names = &mut self.write().names;
        for segment in segments {
            if !names.contains(segment) {
                names.insert(segment.to_owned());
            }
        }
    }

    pub(crate) fn hide(&self, text: &mut String) {
        self.read().known.hide(text);
    }

    /// For what a target or a plugin says, which may hold a piece of a secret, or one that this run
    /// has never seen.
    pub(crate) fn hide_in_message(&self, message: &mut String) {
        self.hide(message);
        let echoes = self.read().echoes.find(message);
        hide_spans(message, echoes);
        let credentials = shapes::credentials(message);
        hide_spans(message, credentials);
    }

    /// For what a plugin says while it waits, which may quote an error about any request.
    pub(crate) fn hidden_however_ordinary(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.hide_in_message(&mut text);
        self.read().ordinary.hide(&mut text);
        text
    }

    pub(crate) fn hidden(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.hide(&mut text);
        text
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.hidden(text) != text
    }

    pub(crate) fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Number(number) if self.hidden(&number.to_string()) == HIDDEN => {
                *value = HIDDEN.into()
            }
            Value::Array(elements) => elements.iter_mut().for_each(|element| self.hide_in(element)),
            Value::Object(members) => {
                members.values_mut().for_each(|member| self.hide_in(member));
                *members = std::mem::take(members)
                    .into_iter()
                    .map(|(name, it)| (self.hidden(&name), it))
                    .collect();
            }
            _ => {}
        }
    }

    /// Hides both sides of a finding. Live text that stands against text with a secret in it most
    /// likely holds the secret before it, or another spelling.
    pub(crate) fn hide_in_pair(&self, have: &mut Option<Value>, want: &mut Option<Value>) {
        if let Some((have, want)) = have.as_mut().zip(want.as_ref())
            && self.stands_for_one(want)
        {
            hide_unless_in(have, want);
        }
        have.iter_mut().chain(&mut *want).for_each(|value| self.hide_in(value));
        // The live side shows the same credential so.
        if let Some(Value::String(text)) = want.as_mut().filter(|_| have.is_some())
            && text.contains(shapes::KEEP_LIVE)
        {
            *text = text.replace(shapes::KEEP_LIVE, HIDDEN);
        }
    }

    /// Whether a wanted text, or one in a list, holds a secret or a variable that is not set.
    pub(crate) fn stands_for_one(&self, wanted: &Value) -> bool {
        match wanted {
            Value::String(text) => {
                let is_variable =
                    |hole: &std::ops::Range<usize>| text[hole.clone()] != *shapes::KEEP_LIVE;
                self.is_in(text) || shapes::holes(text).iter().any(is_variable)
            }
            Value::Array(elements) => {
                elements.iter().any(|it| it.is_string() && self.stands_for_one(it))
            }
            _ => false,
        }
    }

    /// The lists in which a wanted text holds a secret. Any live text there may be the one before it.
    pub(crate) fn lists_with_one<'p>(
        &self,
        wanted: impl Iterator<Item = (&'p str, &'p Option<Value>)>,
    ) -> HashSet<String> {
        let mut lists = HashSet::default();
        for (path, want) in wanted {
            if let Some(list) = list_of(path)
                && want.as_ref().is_some_and(|want| self.stands_for_one(want))
            {
                lists.insert(list.to_owned());
            }
        }
        lists
    }

    /// Whether a text is the value of a secret field, however ordinary, or holds a secret.
    pub(crate) fn is_or_holds_one(&self, text: &str) -> bool {
        let mut hidden = text.to_owned();
        self.read().ordinary.hide(&mut hidden);
        hidden == HIDDEN || self.is_in(text)
    }

    fn read(&self) -> RwLockReadGuard<'_, Lists> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Lists> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The path of the list that has the element at `path`.
pub(crate) fn list_of(path: &str) -> Option<&str> {
    Some(path.strip_suffix(']')?.rsplit_once('[')?.0)
}

/// Hides a live value, or those elements of a live list that the wanted one lacks.
fn hide_unless_in(have: &mut Value, want: &Value) {
    let (Value::Array(live), Value::Array(wanted)) = (&mut *have, want) else {
        *have = HIDDEN.into();
        return;
    };
    let wanted: HashSet<_> = wanted.iter().filter_map(Value::as_str).collect();
    for element in
        live.iter_mut().filter(|it| it.as_str().is_some_and(|text| !wanted.contains(text)))
    {
        *element = HIDDEN.into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hiding(secrets: &[&str], text: &str) -> String {
        let known = Secrets::default();
        for secret in secrets.iter() {
            known.add(secret);
        }
        known.hidden(text)
    }

    #[test]
    fn a_secret_is_hidden_as_json_and_urls_spell_it() {
        let text = r#"{"p":"a \"b\"&c"} p=a+%22b%22%26c"#;
        assert_eq!(hiding(&["a \"b\"&c"], text), r#"{"p":"(secret)"} p=(secret)"#);
    }

    #[test]
    fn a_secret_is_hidden_under_every_escaping_and_under_several() {
        let secret = "é<a/b %41\n😀'";
        for spelling in [
            r"\u00e9\u003Ca\/b %41\n\ud83d\ude00\u0027",
            r"\xe9<a/b\ %41\u{a}\u{1f600}\'",
            "%c3%a9%3ca/b+%2541%0A%F0%9F%98%80'",
            "&#233;&lt;a&#x2F;b %41 😀&#39;",
            r"\\u00e9\u0026lt;a\\\/b %41\\n😀&apos;",
        ] {
            let text = format!(r"\t%20&amp;[{spelling}]\t%20&amp;");
            assert_eq!(hiding(&[secret], &text), r"\t%20&amp;[(secret)]\t%20&amp;");
            assert_eq!(hiding(&[&secret.replace('b', "c")], &text), text);
        }
    }

    #[test]
    fn a_secret_is_hidden_inside_base64() {
        use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
        let secret = "~~~Marked???>>>";
        for engine in [BASE64_STANDARD, BASE64_URL_SAFE] {
            for before in ["", "a", "ab"] {
                let hidden = hiding(&[secret], &engine.encode(format!("{before}{secret}!")));
                assert!(hidden.replace(HIDDEN, "").len() <= before.len() + 4, "{hidden}");
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn broken_escapes_around_a_secret_neither_panic_nor_shield_it(
            around in proptest::array::uniform2(r"(\\|\\u|\\x|%|%c3|%f0|&|&#|d83d|[{};x1aé😀]){0,6}"),
        ) {
            let hidden = hiding(&["Marked&é-1"], &around.join(" Marked%26%C3%A9-1 "));
            proptest::prop_assert_eq!(hidden, around.join(" (secret) "));
        }
    }

    #[test]
    fn a_secret_that_holds_another_is_hidden_whole() {
        assert_eq!(hiding(&["hunter2", "hunter2-and-more"], "hunter2-and-more"), "(secret)");
    }

    #[test]
    fn a_short_secret_is_hidden_only_as_a_word() {
        assert_eq!(hiding(&["po"], "pool po"), "pool (secret)");
        assert_eq!(hiding(&["p"], "p pool, p"), "(secret) pool, (secret)");
    }

    #[test]
    fn a_secret_fields_value_is_traced_unless_it_is_an_ordinary_word_or_name() {
        let known = Secrets::default();
        known.note_names_in("/sites/shop-frontend?v=1");
        for it in ["shop-frontend", "production", "/subscriptions/1", "Pa55-word"] {
            known.trace(it);
        }
        let text = "shop-frontend production /subscriptions/1";
        assert_eq!(known.hidden(&format!("{text} Pa55-word")), format!("{text} (secret)"));
    }

    #[test]
    fn the_placeholder_is_left_alone() {
        assert_eq!(hiding(&["secret"], "(secret) secret"), "(secret) (secret)");
        assert_eq!(hiding(&["(secret)-1"], "(secret)-1"), "(secret)");
    }
}
