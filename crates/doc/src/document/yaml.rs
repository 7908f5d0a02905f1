//! YAML to slots, from the parser's events, so that every scalar keeps its text and its line.

use std::collections::HashMap;
use std::hash::BuildHasher;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};

use super::json::number_length;
use super::{Doc, MAX_BYTES, MAX_DEPTH, Node, Shape, Slot, TOO_DEEP, positions, slips};
use crate::Problem;
use crate::bytes::same_bytes;

/// Anchors and aliases may copy this many bytes, and some for each byte of source, up to a most.
const COPY_ALLOWANCE: usize = 64 << 20;
const COPIES_PER_BYTE: usize = 400;
const MOST_COPIED: usize = 1 << 30;
/// What a value weighs besides its text: its slot and its position.
const VALUE_BYTES: usize = 16;
/// How many texts are at hand to be used again. A manifest repeats a few names and words throughout.
const RECENT_TEXTS: usize = 256;
const NO_TEXT: Slot = Slot { shape: Shape::Text, start: 0, length: 0 };

pub(super) fn parse(name: &str, source: &str) -> Result<Vec<Doc>, Problem> {
    // The parser would take it for the end of the file.
    super::encoding::refuse_nul(name, source)?;
    let allowance = COPY_ALLOWANCE.saturating_add(source.len().saturating_mul(COPIES_PER_BYTE));
    let mut reader = Reader {
        source,
        is_like_json: source.trim_start().starts_with(['{', '[']),
        unseen: ((1, 1), source.chars()),
        events: Parser::new_from_str(source),
        doc: Doc::named(name),
        anchors: HashMap::new(),
        recent: [NO_TEXT; RECENT_TEXTS],
        allowance: allowance.min(MOST_COPIED),
    };
    let mut docs = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(docs),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => {
                reader.value(event, span, 0)?;
                reader.anchors.clear();
                reader.recent.fill(NO_TEXT);
                docs.push(std::mem::replace(&mut reader.doc, Doc::named(name)));
            }
        }
    }
}

struct Reader<'a> {
    source: &'a str,
    is_like_json: bool,
    /// The source from some character on, and that character's line and column.
    unseen: ((u32, u32), std::str::Chars<'a>),
    events: Parser<'a, StrInput<'a>>,
    doc: Doc,
    anchors: HashMap<usize, Anchored>,
    allowance: usize,
    /// Scalars of `doc`, by the hash of their text.
    recent: [Slot; RECENT_TEXTS],
}

struct Anchored {
    slots: Vec<Slot>,
    positions: Vec<positions::Packed>,
    height: usize,
    weight: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Problem> {
        match self.events.next_event() {
            Some(Ok(event)) => Ok(event),
            Some(Err(error)) => Err(self.explain(&error)),
            None => Ok((Event::StreamEnd, Span::default())),
        }
    }

    #[cold]
    fn explain(&self, error: &ScanError) -> Problem {
        let span = Span::empty(*error.marker());
        // Brackets are scanned ahead of the events, so the parser's own limit can come first.
        if error.info().contains("recursion limit") {
            return self.problem(span, TOO_DEEP);
        }
        let fix = slips::likely_yaml_fix(self.source, error.marker().line());
        self.problem(span, error.info()).help(fix)
    }

    fn problem(&self, span: Span, message: &str) -> Problem {
        self.place(span, Problem::new(format!("{INVALID}{message}")))
    }

    fn place(&self, span: Span, problem: Problem) -> Problem {
        problem.at(&self.doc.name, Some(position(span)))
    }

    /// Reads one value, and returns how many containers deep it goes.
    fn value(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<usize, Problem> {
        let index = self.doc.slots.len();
        let (anchor, height) = match event {
            Event::Alias(anchor) => return self.alias(anchor, span, depth),
            Event::Scalar(text, style, anchor, tag) => {
                self.refuse_custom(tag.as_deref(), span)?;
                let typed = match (tag.as_deref().map(|tag| &*tag.suffix), style) {
                    (Some(name @ ("int" | "float" | "bool" | "null")), _) => {
                        tagged(name, &text).map_err(|problem| self.place(span, problem))?
                    }
                    (Some("str"), _) => (Shape::Text, &*text),
                    (_, ScalarStyle::Plain) => {
                        self.refuse_comment(&text, span)?;
                        if self.is_like_json && self.doc.name.ends_with(".json") {
                            slips::check_json_word(&text).map_err(|it| self.place(span, it))?;
                        }
                        plain(&text)
                    }
                    _ => (Shape::Text, &*text),
                };
                self.scalar(typed, span)?;
                (anchor, 0)
            }
            _ if depth >= MAX_DEPTH => return Err(self.problem(span, TOO_DEEP)),
            Event::SequenceStart(anchor, tag) => {
                self.refuse_custom(tag.as_deref(), span)?;
                (anchor, self.sequence(span, depth + 1)? + 1)
            }
            Event::MappingStart(anchor, tag) => {
                self.refuse_custom(tag.as_deref(), span)?;
                (anchor, self.mapping(span, depth + 1)? + 1)
            }
            _ => return Err(self.problem(span, "expected a value")),
        };
        if anchor != 0 {
            let slots = Vec::from_iter(self.doc.slots.iter(index..self.doc.slots.len()));
            let texts = slots.iter().filter(|slot| !slot.is_container());
            let text: usize = texts.map(|slot| slot.length as usize).sum();
            // Text is not copied here, but whatever reads an alias of it later does copy it.
            let weight = text + slots.len() * VALUE_BYTES;
            self.spend(slots.len() * VALUE_BYTES, span)?;
            let positions = self.doc.positions.packed[index..].to_vec();
            self.anchors.insert(anchor, Anchored { slots, positions, height, weight });
        }
        Ok(height)
    }

    fn refuse_custom(&self, tag: Option<&Tag>, span: Span) -> Result<(), Problem> {
        match tag {
            Some(tag) if !tag.is_yaml_core_schema() || tag.suffix == "binary" => Err(self
                // The tag is not quoted: it may be a password that starts with `!`.
                .problem(span, "a `!` starts a tag, and this one is not supported")
                .help("put text in quotes, or take it from `${env:NAME}` or `${file:PATH}`")),
            _ => Ok(()),
        }
    }

    /// YAML would read a comment in JSON as a part of the name or value beside it.
    fn refuse_comment(&self, bare: &str, span: Span) -> Result<(), Problem> {
        if self.is_like_json && slips::holds_comment(bare) {
            return Err(self.place(span, slips::comment()));
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize, span: Span) -> Result<(), Problem> {
        let Some(rest) = self.allowance.checked_sub(bytes) else {
            let problem = Problem::new("aliases expand to far more than the file holds");
            return Err(self.place(span, problem.help("repeat less, or split the file")));
        };
        self.allowance = rest;
        Ok(())
    }

    fn scalar(&mut self, (shape, text): (Shape, &str), span: Span) -> Result<(), Problem> {
        // Escapes and aliases can make more of a file than its size.
        if text.len().max(self.doc.slots.len() + MOST_COPIED / VALUE_BYTES) >= MAX_BYTES {
            return Err(self.place(span, super::too_large()));
        }
        let hash = foldhash::fast::FixedState::default().hash_one(text);
        let recent = &mut self.recent[hash as usize % RECENT_TEXTS];
        if !same_bytes(self.doc.bytes(*recent), text.as_bytes()) {
            *recent = self.doc.store(shape, text);
        }
        self.doc.slots.push(Slot { shape, ..*recent });
        self.doc.positions.push(position(span));
        Ok(())
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<usize, Problem> {
        let Some(anchored) = self.anchors.get(&anchor) else {
            return Err(self.problem(span, "an alias must follow the whole value that it names"));
        };
        if depth + anchored.height > MAX_DEPTH {
            return Err(self.problem(span, TOO_DEEP));
        }
        self.spend(anchored.weight, span)?;
        let anchored = &self.anchors[&anchor];
        for slot in &anchored.slots {
            self.doc.slots.push(*slot);
        }
        self.doc.positions.packed.extend(&anchored.positions);
        Ok(anchored.height)
    }

    fn sequence(&mut self, span: Span, depth: usize) -> Result<usize, Problem> {
        let index = self.doc.open(Shape::List, 0);
        self.doc.positions.push(position(span));
        let mut height = 0;
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => break,
                (event, span) => height = height.max(self.value(event, span, depth)?),
            }
        }
        self.doc.close(index);
        Ok(height)
    }

    fn mapping(&mut self, span: Span, depth: usize) -> Result<usize, Problem> {
        let index = self.doc.open(Shape::Object, 0);
        self.doc.positions.push(position(span));
        let (mut height, mut merge_keys) = (0, Vec::new());
        // A kind's fields may be bare names, as in `fields: {name, location}`.
        let holder = index.checked_sub(1).map(|before| Node::new(&self.doc, before).text());
        let may_be_names = matches!(holder, Some("fields" | "options"));
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(name, style, _, tag), span) => {
                    self.refuse_custom(tag.as_deref(), span)?;
                    if style == ScalarStyle::Plain {
                        self.refuse_comment(&name, span)?;
                        slips::check_bare_key(&name).map_err(|it| self.place(span, it))?;
                        merge_keys.extend((name == "<<").then_some(self.doc.slots.len()));
                    }
                    self.scalar((Shape::Text, &name), span)?;
                    span
                }
                (_, span) => {
                    let problem = self.problem(span, "a key must be text");
                    return Err(problem.help("quote a value that starts with `{`"));
                }
            };
            let (event, span) = self.next()?;
            let is_empty = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, 0, None) if text.is_empty() || text == "~");
            // An empty value is placed at its colon or, if there is none, at what follows the key.
            if is_empty && !may_be_names && matches!(self.character_at(span), Some(',' | '}')) {
                return Err(self.place(key, slips::key_without_colon()));
            }
            height = height.max(self.value(event, span, depth)?);
        }
        self.doc.close(index);
        if !merge_keys.is_empty() {
            self.merge(index, &merge_keys)?;
        }
        Ok(height)
    }

    /// The character that a span starts with. Spans must be asked for in order.
    fn character_at(&mut self, span: Span) -> Option<char> {
        // Not by the span's index, which the parser counts in bytes in some places.
        let (at, characters) = &mut self.unseen;
        while *at < position(span) {
            *at = match characters.next()? {
                '\r' if characters.as_str().starts_with('\n') => *at,
                '\r' | '\n' => (at.0 + 1, 1),
                _ => (at.0, at.1 + 1),
            };
        }
        characters.clone().next().filter(|_| *at == position(span))
    }

    /// Rewrites the mapping at `index` with what its `<<` keys name. Its own keys win.
    fn merge(&mut self, index: usize, merge_keys: &[usize]) -> Result<(), Problem> {
        let (merges, mut members): (Vec<_>, Vec<_>) = Node::new(&self.doc, index)
            .raw_members()
            .partition(|(name, _)| merge_keys.binary_search(&name.index()).is_ok());
        // Each name, with the `<<` that brought it.
        let mut names: HashMap<_, _> =
            members.iter().map(|(name, _)| (name.text(), None)).collect();
        for (key, value) in merges {
            let alone = (value.shape() != Shape::List).then_some(value);
            for source in value.elements().chain(alone) {
                if source.shape() != Shape::Object {
                    return Err(key.problem("`<<` takes a mapping or a list of mappings"));
                }
                // A name that one source repeats is kept twice, so that it is reported.
                let known = members.len();
                for (name, member) in source.raw_members() {
                    match names.get(name.text()) {
                        None => members.push((name, member)),
                        Some(&Some((by, earlier)))
                            if by != key.index() && !member.is_identical(earlier) =>
                        {
                            let message = format!("two `<<` keys both give `{}`", name.text());
                            let help = "write `<<: [*a, *b]`, in which the first one wins";
                            return Err(key.problem(message).help(help));
                        }
                        Some(_) => {}
                    }
                }
                let added = members[known..].iter();
                names.extend(added.map(|(name, it)| (name.text(), Some((key.index(), *it)))));
            }
        }
        let indexes = members
            .iter()
            .flat_map(|(name, value)| name.index()..=value.index() + value.descendants());
        let (slots, positions): (Vec<_>, Vec<_>) =
            indexes.map(|at| (self.doc.slots.get(at), self.doc.positions.packed[at])).unzip();
        self.doc.slots.packed.truncate(index);
        self.doc.slots.push(Slot::new(Shape::Object, 0, slots.len()));
        for slot in slots {
            self.doc.slots.push(slot);
        }
        self.doc.positions.packed.splice(index + 1.., positions);
        Ok(())
    }
}

const INVALID: &str = "invalid YAML: ";

/// A scalar whose tag names its type.
fn tagged<'t>(tag: &str, text: &'t str) -> Result<(Shape, &'t str), Problem> {
    match (tag, plain(text)) {
        ("int" | "float", typed @ (Shape::Number, _))
        | ("bool", typed @ (Shape::Boolean, _))
        | ("null", typed @ (Shape::Null, _)) => Ok(typed),
        _ => Err(Problem::new(format!("this value is not a `!!{tag}` as JSON writes one"))
            .help("drop the tag, and write it like 8, 1.5, true or null")),
    }
}

fn plain(text: &str) -> (Shape, &str) {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => (Shape::Null, "null"),
        "true" | "True" | "TRUE" => (Shape::Boolean, "true"),
        "false" | "False" | "FALSE" => (Shape::Boolean, "false"),
        _ if number_length(text.as_bytes()) == Some(text.len()) => (Shape::Number, text),
        _ => (Shape::Text, text),
    }
}

fn position(span: Span) -> (u32, u32) {
    (span.start.line() as u32, span.start.col() as u32 + 1)
}
