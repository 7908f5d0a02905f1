//! YAML to slots, from the parser's events, so that every scalar keeps its text and its line.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput, Tag};

use super::json::number_length;
use super::{Doc, MAX_DEPTH, Node, Shape, Slot};
use crate::Problem;

/// Aliases may add this many values, plus some for each byte of source.
const ALIAS_ALLOWANCE: usize = 2_000_000;
const ALIASED_VALUES_PER_BYTE: usize = 20;

pub(super) fn parse(name: &str, source: &str) -> Result<Vec<Doc>, Problem> {
    let allowance = ALIAS_ALLOWANCE + source.len() * ALIASED_VALUES_PER_BYTE;
    let mut reader = Reader {
        source,
        events: Parser::new_from_str(source),
        doc: Doc::named(name),
        anchors: HashMap::new(),
        allowance: allowance.min(super::MAX_BYTES / 8),
    };
    let mut docs = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(docs),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => {
                reader.value(event, span, 0)?;
                reader.anchors.clear();
                docs.push(std::mem::replace(&mut reader.doc, Doc::named(name)));
            }
        }
    }
}

struct Reader<'a> {
    source: &'a str,
    events: Parser<'a, StrInput<'a>>,
    doc: Doc,
    anchors: HashMap<usize, Anchored>,
    allowance: usize,
}

struct Anchored {
    slots: Vec<Slot>,
    positions: Vec<(u32, u32)>,
    height: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Problem> {
        let ended = || Ok((Event::StreamEnd, Span::default()));
        self.events.next_event().unwrap_or_else(ended).map_err(|error| {
            let problem = self.problem(Span::empty(*error.marker()), error.info());
            problem.help(likely_fix(self.source, error.marker().line()))
        })
    }

    fn problem(&self, span: Span, message: &str) -> Problem {
        Problem::new(format!("invalid YAML: {message}")).at(&self.doc.name, Some(position(span)))
    }

    /// Reads one value, and returns how many containers deep it goes.
    fn value(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<usize, Problem> {
        let index = self.doc.slots.len();
        let (anchor, height) = match event {
            Event::Alias(anchor) => return self.alias(anchor, span, depth),
            Event::Scalar(text, style, anchor, tag) => {
                self.refuse_custom(tag.as_deref(), span)?;
                let is_text = tag.is_some_and(|tag| tag.suffix == "str");
                match style {
                    ScalarStyle::Plain if !is_text => self.scalar(plain(&text), span),
                    _ => self.scalar((Shape::Text, &text), span),
                }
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
            let slots = self.doc.slots[index..].to_vec();
            let positions = self.doc.positions[index..].to_vec();
            self.anchors.insert(anchor, Anchored { slots, positions, height });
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

    fn scalar(&mut self, (shape, text): (Shape, &str), span: Span) {
        let slot = self.doc.store(shape, text);
        self.doc.slots.push(slot);
        self.doc.positions.push(position(span));
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<usize, Problem> {
        let Some(anchored) = self.anchors.get(&anchor) else {
            return Err(self.problem(span, "an alias must follow the whole value that it names"));
        };
        if depth + anchored.height > MAX_DEPTH {
            return Err(self.problem(span, TOO_DEEP));
        }
        let Some(allowance) = self.allowance.checked_sub(anchored.slots.len()) else {
            return Err(self.problem(span, "aliases expand to far more than the file holds"));
        };
        self.allowance = allowance;
        self.doc.slots.extend(&anchored.slots);
        self.doc.positions.extend(&anchored.positions);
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
        loop {
            match self.next()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(name, style, ..), span) => {
                    if name == "<<" && style == ScalarStyle::Plain {
                        merge_keys.push(self.doc.slots.len());
                    }
                    self.scalar((Shape::Text, &name), span);
                }
                (_, span) => {
                    let problem = self.problem(span, "a key must be text");
                    return Err(problem.help("quote a value that starts with `{`"));
                }
            }
            let (event, span) = self.next()?;
            height = height.max(self.value(event, span, depth)?);
        }
        self.doc.close(index);
        if !merge_keys.is_empty() {
            self.merge(index, &merge_keys)?;
        }
        Ok(height)
    }

    /// Rewrites the mapping at `index` with what its `<<` keys name. Its own keys win.
    fn merge(&mut self, index: usize, merge_keys: &[usize]) -> Result<(), Problem> {
        let (merges, mut members): (Vec<_>, Vec<_>) = Node::new(&self.doc, index)
            .raw_members()
            .partition(|(name, _)| merge_keys.binary_search(&name.index()).is_ok());
        let mut names: HashSet<_> = members.iter().map(|(name, _)| name.text()).collect();
        for (key, value) in merges {
            let alone = (value.shape() != Shape::List).then_some(value);
            for source in value.elements().chain(alone) {
                if source.shape() != Shape::Object {
                    return Err(key.problem("`<<` takes a mapping or a list of mappings"));
                }
                members.extend(source.raw_members().filter(|(name, _)| names.insert(name.text())));
            }
        }
        let indexes = members
            .iter()
            .flat_map(|(name, value)| name.index()..=value.index() + value.descendants());
        let (slots, positions): (Vec<_>, Vec<_>) =
            indexes.map(|at| (self.doc.slots[at], self.doc.positions[at])).unzip();
        self.doc.slots[index] = Slot::new(Shape::Object, 0, slots.len());
        self.doc.slots.splice(index + 1.., slots);
        self.doc.positions.splice(index + 1.., positions);
        Ok(())
    }
}

/// The parser often fails a line after the cause, and cannot see what was pasted by accident.
fn likely_fix(source: &str, line: usize) -> &'static str {
    let mut near = source.lines().take(line).skip(line.saturating_sub(2));
    let fix = near.find_map(|line| match line.trim_start_matches(' ') {
        line if line.starts_with("```") => Some("remove the Markdown fence"),
        line if line.starts_with('\t') => Some("indent with spaces, not tabs"),
        line if line.contains('\u{A0}') => Some("replace the non-breaking space with a plain one"),
        _ => None,
    });
    fix.unwrap_or("check the indentation, and quote text that holds `: `, ` #` or `{`")
}

const TOO_DEEP: &str = "more than 128 levels of nesting";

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
