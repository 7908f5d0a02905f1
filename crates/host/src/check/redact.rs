//! Replacing whatever could identify a site.
//!
//! Only what is known to be harmless stays: the words of the plugin's own rules, names in camel
//! case after a `/`, and small numbers. One word always gets one stand-in, so that what is equal
//! stays equal.

use std::collections::{HashMap, HashSet};

use trueup_sdk::Description;

/// What this report and the host's messages say.
const PLAIN_WORDS: &str = "import planning trial deleting scratch resources have want null true false create \
    delete http cannot connect refused failed error run since taken work pending left may did effect took";

pub(super) struct Redactor {
    harmless: HashSet<String>,
    stand_ins: HashMap<String, usize>,
}

impl Redactor {
    pub(super) fn new(plugin: &Description) -> Self {
        let texts = plugin.rules.iter().map(|(_, text)| &**text).chain([
            &plugin.kinds,
            &plugin.trials,
            PLAIN_WORDS,
        ]);
        let words = texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric()));
        let words = words.filter(|word| word.starts_with(char::is_alphabetic));
        Self { harmless: words.map(str::to_lowercase).collect(), stand_ins: HashMap::new() }
    }

    pub(super) fn redact(&mut self, text: &str) -> String {
        let (mut redacted, mut rest) = (String::new(), text);
        while let Some(start) = rest.find(char::is_alphanumeric) {
            redacted.extend(rest[..start].chars().map(|it| if it.is_control() { ' ' } else { it }));
            let end = rest[start..]
                .find(|it: char| !it.is_alphanumeric())
                .map_or(rest.len(), |it| start + it);
            let (word, after) = (&rest[start..end], &rest[end..]);
            if self.is_harmless(word, &redacted, after) {
                redacted += word;
            } else {
                let next = self.stand_ins.len() + 1;
                let number = self.stand_ins.entry(word.to_lowercase()).or_insert(next);
                redacted += &format!(
                    "{}{number}",
                    if word.contains(char::is_uppercase) { 'X' } else { 'x' }
                );
            }
            rest = after;
        }
        redacted + &rest.replace(char::is_control, " ")
    }

    fn is_harmless(&self, word: &str, before: &str, after: &str) -> bool {
        if word.chars().all(|it| it.is_ascii_digit()) {
            // The parts of an address are joined by dots or colons.
            let goes_on = after.starts_with(['.', ':'])
                && after[1..].starts_with(|it: char| it.is_alphanumeric() || it == ':');
            return word.len() <= 3 && !before.ends_with(['.', ':']) && !goes_on;
        }
        let is_field = before.ends_with('/')
            && after.starts_with([':', '['])
            && word.chars().all(|it| it.is_ascii_alphabetic())
            && word.starts_with(char::is_lowercase)
            && word.contains(char::is_uppercase);
        is_field || self.harmless.contains(&word.to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_addresses_go_and_what_is_equal_stays_equal() {
        let mut plugin = Description::new("toy", "1", "");
        plugin.rules = vec![("rules".into(), "/pool/Common".into())];
        let text = "/pool/~Common~shop /slowRamp: have 30, want Shop at 203.0.113.7:80 on lb.corp.example, fd00::5";
        let expected = "/pool/~Common~x1 /slowRamp: have 30, want X1 x2 x3.x4.x5.x6:x7 x8 x9.x10.x11, x12::x13";
        assert_eq!(Redactor::new(&plugin).redact(text), expected);
    }
}
