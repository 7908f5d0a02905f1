//! Wanted text with holes, each of which stands for the credential that the live text has there.

use std::ops::Range;

pub use trueup_doc::KEEP_LIVE;

use crate::sorting::Sorting;

use super::text::{credentials, replace};

/// How a hole starts. It ends with `}`, and what stands between is for people.
pub const KEEP_MARKER: &str = "${keep:";

/// The text with a hole for each credential, if it has any.
pub fn as_template(text: &str) -> Option<String> {
    let spans = credentials(text);
    (!spans.is_empty()).then(|| replace(text, &spans, |_| KEEP_LIVE))
}

/// Where the holes are.
pub fn holes(template: &str) -> Vec<Range<usize>> {
    let (mut holes, mut from) = (Vec::new(), 0);
    // Unlike `find`, this needs no setting up.
    if !template.contains(KEEP_MARKER) {
        return holes;
    }
    while let Some(start) = template[from..].find(KEEP_MARKER).map(|it| from + it) {
        let Some(length) = template[start..].find('}') else { break };
        from = start + length + 1;
        holes.push(start..from);
    }
    holes
}

pub(crate) enum Filled {
    /// It is no template.
    NoHoles,
    Text(String),
    /// The live text has no credential for one of the holes.
    Wanting,
}

pub(crate) fn fill(template: &str, live: Option<&str>) -> Filled {
    let holes = holes(template);
    match live {
        _ if holes.is_empty() => Filled::NoHoles,
        None | Some("") => Filled::Wanting,
        Some(live) if holes[0] == (0..template.len()) => Filled::Text(live.to_owned()),
        Some(live) => match by_context(template, &holes, live) {
            Some(found) => Filled::Text(replace(template, &holes, |at| found[at])),
            None if fits_around(template, &holes, live) => Filled::Text(live.to_owned()),
            None => Filled::Wanting,
        },
    }
}

/// For each hole, the live credential that follows the same word. Where that word announces
/// several, there must be as many holes, or one could get another's credential.
fn by_context<'l>(template: &str, holes: &[Range<usize>], live: &'l str) -> Option<Vec<&'l str>> {
    let mut by_word = foldhash::HashMap::<_, (Vec<_>, Vec<_>)>::default();
    for (position, hole) in holes.iter().enumerate() {
        by_word.entry(word_before(template, hole.start)).or_default().0.push(position);
    }
    for span in credentials(live) {
        by_word.entry(word_before(live, span.start)).or_default().1.push(&live[span]);
    }
    let has_namesakes = by_word.values().any(|(positions, _)| positions.len() > 1);
    if has_namesakes && has_moved_words(template, holes, live) {
        return None;
    }
    let mut found = vec![""; holes.len()];
    for (positions, credentials) in
        by_word.into_values().filter(|(positions, _)| !positions.is_empty())
    {
        if positions.len() != credentials.len() {
            return None;
        }
        for (position, credential) in positions.into_iter().zip(credentials) {
            found[position] = credential;
        }
    }
    Some(found)
}

/// Whether a word has moved past a credential, as when two blocks change places. Their order then
/// no longer says which credential is whose.
fn has_moved_words(template: &str, holes: &[Range<usize>], live: &str) -> bool {
    /// For each word that stands between just two of the spans, how many lie before it.
    fn places<'t>(
        text: &'t str,
        spans: &[Range<usize>],
    ) -> foldhash::HashMap<&'t str, Option<usize>> {
        let (mut places, mut start) = (foldhash::HashMap::default(), 0);
        for (place, span) in spans.iter().chain([&(text.len()..text.len())]).enumerate() {
            for word in text[start..span.start].split_whitespace() {
                let known = places.entry(word).or_insert(Some(place));
                *known = known.filter(|known| *known == place);
            }
            start = span.end;
        }
        places
    }
    // The template may have some credentials written out.
    let mut spans = [holes, &credentials(template)].concat();
    spans.order_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    let live = places(live, &credentials(live));
    places(template, &spans).into_iter().any(|(word, place)| {
        place.zip(live.get(word).copied().flatten()).is_some_and(|(wanted, live)| wanted != live)
    })
}

fn word_before(text: &str, at: usize) -> String {
    let mut words = text[..at].rsplit(|it: char| !it.is_ascii_alphanumeric());
    words.find(|word| !word.is_empty()).unwrap_or_default().to_ascii_lowercase()
}

/// Whether the live text is the template with one word in each hole.
fn fits_around(template: &str, holes: &[Range<usize>], live: &str) -> bool {
    let Some(mut rest) = live.strip_prefix(&template[..holes[0].start]) else { return false };
    let ends = holes.iter().skip(1).map(|hole| hole.start).chain([template.len()]);
    for (hole, end) in holes.iter().zip(ends) {
        let between = &template[hole.end..end];
        let parts = match end == template.len() {
            true => rest.strip_suffix(between).map(|word| (word, "")),
            false => rest.split_once(between),
        };
        match parts {
            Some((word, after)) if !word.is_empty() && !word.contains(char::is_whitespace) => {
                rest = after
            }
            _ => return false,
        }
    }
    true
}
