//! What the body of each type and API version may hold. `facts/README.md` describes the format.
//!
//! Nothing is parsed ahead: a shape is a place in the text, and reading it touches just its line.

use std::cmp::Ordering;

const TYPES: &str = include_str!("../../facts/schema-types.txt");
const SHAPES: &str = include_str!("../../facts/schema-shapes.txt");

/// A reference to a shape, as the files write it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape(&'static str);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Field {
    /// `*` stands for any name.
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    pub is_read_only: bool,
}

/// A type's API versions, oldest first, each with its body.
pub(crate) fn versions(resource_type: &str) -> impl Iterator<Item = (&'static str, Shape)> + use<> {
    let cells =
        find_line(&resource_type.to_ascii_lowercase()).into_iter().flat_map(|it| it.split('\t'));
    cells.filter_map(|cell| cell.split_once(' ')).map(|(version, shape)| (version, Shape(shape)))
}

/// The body in just this version.
pub(crate) fn exact(resource_type: &str, api_version: &str) -> Option<Shape> {
    let mut known = versions(resource_type);
    known.find(|(version, _)| version.eq_ignore_ascii_case(api_version)).map(|(_, body)| body)
}

/// The body in this version, or else in the next one that is known, or else in the last.
pub(crate) fn nearest(resource_type: &str, api_version: &str) -> Option<(&'static str, Shape)> {
    let wanted = api_version.to_ascii_lowercase();
    versions(resource_type)
        .find(|(known, _)| **known >= *wanted)
        .or_else(|| versions(resource_type).last())
}

/// Whether any type lies below this one.
pub(crate) fn has_children(resource_type: &str) -> bool {
    TYPES.contains(&format!("\n{}/", resource_type.to_ascii_lowercase()))
}

/// A binary search of the text, which touches only a few pages of it.
fn find_line(resource_type: &str) -> Option<&'static str> {
    let mut text = TYPES;
    while !text.is_empty() {
        let start =
            text[..text.floor_char_boundary(text.len() / 2)].rfind('\n').map_or(0, |it| it + 1);
        let (line, after) = text[start..].split_once('\n')?;
        text = match resource_type.cmp(line.split('\t').next()?) {
            Ordering::Equal => return Some(line),
            Ordering::Less => &text[..start],
            Ordering::Greater => after,
        };
    }
    None
}

impl Shape {
    /// Whether the API marks it as sensitive.
    pub(crate) fn is_secret(self) -> bool {
        matches!(self.0, "S" | "J")
    }

    /// Whether it is text that is no member of an enum.
    pub(crate) fn is_text(self) -> bool {
        matches!(self.0, "s" | "S")
    }

    pub(crate) fn element(self) -> Option<Self> {
        self.0.strip_prefix('[').map(Self)
    }

    /// For an enum: its words, and whether it takes other text too.
    pub(crate) fn words(self) -> Option<(impl Iterator<Item = &'static str>, bool)> {
        let (mark, words) = self.line()?.split_once('\t')?;
        matches!(mark, "=" | "~").then(|| (words.split('\t'), mark == "~"))
    }

    /// None, unless it is an object.
    pub(crate) fn fields(self) -> impl Iterator<Item = Field> {
        let cells = self
            .line()
            .and_then(|line| line.strip_prefix("{\t"))
            .into_iter()
            .flat_map(|it| it.split('\t'));
        cells.filter_map(|cell| {
            let (name, marked) = cell.rsplit_once(' ')?;
            let shape = marked.trim_start_matches(['!', '<', '>']);
            let has = |mark| marked[..marked.len() - shape.len()].contains(mark);
            Some(Field { name, shape: Self(shape), is_required: has('!'), is_read_only: has('<') })
        })
    }

    /// The field of this name in any case, or the one that stands for any name.
    pub(crate) fn field(self, name: &str) -> Option<Field> {
        let named = self.fields().find(|field| field.name.eq_ignore_ascii_case(name));
        named.or_else(|| self.fields().find(|field| field.name == "*"))
    }

    fn line(self) -> Option<&'static str> {
        let offset = usize::from_str_radix(self.0.strip_prefix('#')?, 16).ok()?;
        SHAPES.get(offset..)?.split('\n').next()
    }
}
