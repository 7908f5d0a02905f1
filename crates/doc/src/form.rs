//! Reading typed settings out of a document while collecting every mistake.

use std::sync::Arc;

use foldhash::HashSet;

use crate::document::{Doc, Node, Shape, encoding};
use crate::{Problem, Problems};

/// The mistakes found so far. A reader that fails records why, and returns `None`.
#[derive(Debug, Default)]
pub struct Form {
    problems: Vec<Problem>,
}

impl Form {
    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Keeps a success, and records a failure.
    pub fn take<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|problems| self.problems.extend(problems.into().iter().cloned())).ok()
    }

    pub fn count(&self) -> usize {
        self.problems.len()
    }

    pub fn finish<T>(self, value: T) -> Result<T, Problems> {
        Problems::unless_empty(self.problems).map(|()| value)
    }

    /// A mapping, called `what` in messages, that may hold only the `known` keys.
    pub fn fields<'a>(&mut self, node: Node<'a>, what: &str, known: &[&str]) -> Option<Fields<'a>> {
        self.fields_and(node, what, known, |_| false)
    }

    /// The same, if it may also hold any key that `is_free`.
    pub fn fields_and<'a>(
        &mut self,
        node: Node<'a>,
        what: &str,
        known: &[&str],
        is_free: impl Fn(&str) -> bool,
    ) -> Option<Fields<'a>> {
        self.mapping(node, what)?;
        let is_unknown = |name: &str| !known.contains(&name) && !is_free(name);
        for (name, _) in node.raw_members().filter(|(name, _)| is_unknown(name.text())) {
            let problem = name.problem(format!("unknown key `{}` in {what}", name.text()));
            self.report(problem.help(suggest(name.text(), known.iter().copied())));
        }
        Some(Fields(node))
    }

    pub fn mapping<'a>(&mut self, node: Node<'a>, what: &str) -> Option<Node<'a>> {
        self.expect(node, node.shape() == Shape::Object, what, "a mapping")
    }

    pub fn list<'a>(&mut self, node: Node<'a>, what: &str) -> Vec<Node<'a>> {
        self.expect(node, node.shape() == Shape::List, what, "a list");
        node.elements().collect()
    }

    /// Any scalar, as it was written.
    pub fn text<'a>(&mut self, node: Node<'a>, what: &str) -> Option<&'a str> {
        self.expect(node, !node.is_container() && !node.is_null(), what, "text").map(Node::text)
    }

    /// One scalar, or a list of them.
    pub fn texts<'a>(&mut self, node: Node<'a>, what: &str) -> Vec<Node<'a>> {
        one_or_many(node).filter(|node| self.text(*node, what).is_some()).collect()
    }

    pub fn flag(&mut self, node: Node<'_>, what: &str) -> Option<bool> {
        let flag = truth(node.text());
        self.expect(node, flag.is_some(), what, "true or false").and(flag)
    }

    /// One of a few words, in any case. `yes` and `no` stand for `true` and `false`.
    pub fn choice<T: Copy>(
        &mut self,
        node: Node<'_>,
        what: &str,
        words: &[(&str, T)],
    ) -> Option<T> {
        let written = self.text(node, what)?;
        let flag = truth(written).map(|flag| flag.to_string());
        let is_written =
            |word: &str| word.eq_ignore_ascii_case(written) || flag.as_deref() == Some(word);
        let found = words.iter().find(|(word, _)| is_written(word));
        if found.is_none() {
            let problem = node.problem(format!("{what} cannot be `{written}`"));
            self.report(problem.help(suggest(written, words.iter().map(|(word, _)| *word))));
        }
        found.map(|(_, value)| *value)
    }

    /// Checks a file's optional `format` number against the newest that can be read.
    pub fn format(&mut self, fields: Fields<'_>, newest: u32) {
        let Some(format) = fields.get("format") else { return };
        if !format.text().parse().is_ok_and(|format| (1..=newest).contains(&format)) {
            let problem = format.problem(format!("format `{}` is not known", format.text()));
            self.report(
                problem.help(format!("this release reads format {newest}; try a newer one")),
            );
        }
    }

    /// Reports each key that stands twice in one mapping, at any depth.
    pub fn unique_keys(&mut self, root: Node<'_>) {
        const FEW: usize = 16;
        let mut few = Vec::with_capacity(FEW);
        for object in root.objects().filter(|object| may_repeat_a_name(*object)) {
            few.clear();
            let mut many: Option<HashSet<&[u8]>> = None;
            for (name, _) in object.raw_members() {
                let is_repeat = few.iter().any(|earlier| name.is_identical(*earlier))
                    || few.len() == FEW && !many.get_or_insert_default().insert(name.bytes());
                if is_repeat {
                    let problem = name.problem(format!("the key `{}` appears twice", name.text()));
                    self.report(problem.help("keep one of them"));
                } else if few.len() < FEW {
                    few.push(name);
                }
            }
        }
    }

    fn expect<'a>(
        &mut self,
        node: Node<'a>,
        holds: bool,
        what: &str,
        kind: &str,
    ) -> Option<Node<'a>> {
        if !holds {
            self.report(node.problem(format!("{what} must be {kind}, not {}", describe(node))));
        }
        holds.then_some(node)
    }
}

/// False if each name has a length and a last letter that no other has.
#[inline]
pub(crate) fn may_repeat_a_name(object: Node<'_>) -> bool {
    let mut seen = 0_u128;
    for (name, _) in object.raw_members() {
        let bytes = name.bytes();
        let last = usize::from(bytes.last().copied().unwrap_or_default());
        let bit = 1 << ((bytes.len() * 5 + last) % 128);
        if seen & bit != 0 {
            return true;
        }
        seen |= bit;
    }
    false
}

/// A mapping whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Fields<'a>(Node<'a>);

impl<'a> Fields<'a> {
    /// A key with a null value counts as left out.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        self.0.get(name).filter(|value| !value.is_null())
    }
}

/// A value that keeps its document alive.
#[derive(Debug, Clone)]
pub struct Fragment {
    doc: Arc<Doc>,
    index: usize,
}

impl Fragment {
    /// Another value of the same document.
    #[must_use]
    pub fn at(&self, node: Node<'_>) -> Self {
        assert!(std::ptr::eq(node.doc(), &*self.doc), "the node is of another document");
        Self { doc: Arc::clone(&self.doc), index: node.index() }
    }

    pub fn node(&self) -> Node<'_> {
        Node::new(&self.doc, self.index)
    }
}

impl From<Doc> for Fragment {
    fn from(doc: Doc) -> Self {
        Self { doc: Arc::new(doc), index: 0 }
    }
}

/// A text file's content, in any encoding that a document may have.
pub fn decode_text(name: &str, bytes: Vec<u8>) -> Result<String, Problem> {
    let text = encoding::decode(name, bytes)?;
    encoding::refuse_nul(name, &text).map(|()| text)
}

/// A document of just this value, which keeps its lines.
pub fn extract(node: Node<'_>) -> Doc {
    Doc::part(node)
}

/// Whether any text value inside contains `marker`, other than one that has been replaced.
pub fn has_written_text(node: Node<'_>, marker: &str) -> bool {
    let mut is_found = false;
    node.visit(&mut |it| {
        is_found |= it.shape() == Shape::Text
            && it.text().contains(marker)
            && !it.doc().is_replaced(it.index());
    });
    is_found
}

/// Replaces each text value that contains `marker`, inside the values that `parts` picks from
/// the root. Names are left alone.
pub fn replace_texts(
    doc: &mut Doc,
    marker: &str,
    parts: impl FnOnce(Node<'_>) -> Vec<Node<'_>>,
    mut replace: impl FnMut(Node<'_>) -> String,
) {
    if !doc.may_contain(marker) {
        return;
    }
    let mut replacements = Vec::new();
    for part in parts(doc.root()) {
        part.visit(&mut |node| {
            if node.shape() == Shape::Text && node.text().contains(marker) {
                let text = replace(node);
                if text != node.text() {
                    replacements.push((node.index(), text));
                }
            }
        });
    }
    doc.replace_texts(replacements);
}

/// An object's members with their names as nodes, so that a problem can point at a name.
pub fn named_members(object: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    object.raw_members()
}

/// A list's elements, or any other value by itself.
pub fn one_or_many(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.elements().chain((node.shape() != Shape::List).then_some(node))
}

/// Help for a word that is not one of `known`: the nearest of them, or else the choices.
pub fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 24;
    let known: Vec<_> = known.into_iter().collect();
    match nearest(written, known.iter().copied()) {
        None => "there is none to choose from".into(),
        Some((likeness, word)) if likeness >= 0.6 || known.len() > MOST_LISTED => {
            format!("did you mean `{word}`?")
        }
        Some(_) => format!("use one of: {}", known.join(", ")),
    }
}

/// The word that is most like `written`, and how much: from 0 to 1. Case, `-` and `_` do not count.
pub fn nearest<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> Option<(f64, &'a str)> {
    /// Likeness costs the product of two lengths.
    const MOST_WEIGHED: usize = 300;
    let plain = |word: &str| -> String {
        let letters = word.chars().filter(|it| !matches!(it, '-' | '_'));
        letters.take(MOST_WEIGHED).flat_map(char::to_lowercase).collect()
    };
    let written = plain(written);
    let likeness = |word: &str| strsim::normalized_damerau_levenshtein(&written, &plain(word));
    known.map(|word| (likeness(word), word)).max_by(|a, b| a.0.total_cmp(&b.0))
}

pub fn truth(word: &str) -> Option<bool> {
    let is_any = |words: [&str; 3]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_true = is_any(["true", "yes", "on"]);
    (is_true || is_any(["false", "no", "off"])).then_some(is_true)
}

pub fn describe(node: Node<'_>) -> &'static str {
    match node.shape() {
        Shape::Null => "empty",
        Shape::Boolean => "a boolean",
        Shape::Number => "a number",
        Shape::Text => "text",
        Shape::List => "a list",
        Shape::Object => "a mapping",
    }
}
