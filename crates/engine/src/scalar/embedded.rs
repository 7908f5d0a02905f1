//! JSON and XML held in a string.

use std::fmt::Write;

use super::canonical_number;
use crate::doc::{Doc, MAX_DEPTH, Node, Shape};
use crate::sorting::Sorting;

/// Layout, the order of members and the spelling of numbers do not count.
pub(super) fn canonical_json(text: &str) -> Option<String> {
    let doc = Doc::from_json("", text).ok()?;
    let mut canonical = String::new();
    write_json(doc.root(), &mut canonical).ok()?;
    Some(canonical)
}

fn write_json(node: Node<'_>, out: &mut String) -> std::fmt::Result {
    match node.shape() {
        Shape::Object => {
            let mut members: Vec<_> = node.members().collect();
            members.order_by_key(|(name, _)| *name);
            out.push('{');
            for (name, value) in members {
                write!(out, "{name:?}:")?;
                write_json(value, out)?;
            }
            write!(out, "}}")
        }
        Shape::List => {
            out.push('[');
            node.elements().try_for_each(|element| write_json(element, out))?;
            write!(out, "]")
        }
        Shape::Number => write!(out, "{},", canonical_number(node.text()).ok_or(std::fmt::Error)?),
        Shape::Text => write!(out, "{:?},", node.text()),
        Shape::Null | Shape::Boolean => write!(out, "{},", node.text()),
    }
}

/// Space between elements, the order of attributes and the choice of escapes do not count.
pub(super) fn canonical_xml(text: &str) -> Option<String> {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    if may_nest_too_deeply(text) {
        return None;
    }
    let document = roxmltree::Document::parse(text).ok()?;
    let mut canonical = String::new();
    write_xml(document.root(), &mut canonical).ok()?;
    Some(canonical)
}

/// The XML parser recurses, so depth is counted before it runs.
fn may_nest_too_deeply(mut text: &str) -> bool {
    const NOT_TAGS: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
    let mut depth = 0_usize;
    while let Some((_, tag)) = text.split_once('<').filter(|_| depth <= MAX_DEPTH) {
        if let Some((start, end)) = NOT_TAGS.iter().find(|(start, _)| tag.starts_with(start)) {
            text = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let is_end = |character: char| {
            match quote {
                None if matches!(character, '"' | '\'') => quote = Some(character),
                Some(open) if open == character => quote = None,
                _ => {}
            }
            character == '>' && quote.is_none()
        };
        let (inside, after) = tag.split_once(is_end).unwrap_or((tag, ""));
        depth = match inside {
            _ if inside.starts_with('/') => depth.saturating_sub(1),
            _ => depth + usize::from(!inside.ends_with('/')),
        };
        text = after;
    }
    depth > MAX_DEPTH
}

fn write_xml(node: roxmltree::Node<'_, '_>, out: &mut String) -> std::fmt::Result {
    let mut attributes: Vec<_> =
        node.attributes().map(|it| (it.namespace(), it.name(), it.value())).collect();
    attributes.order();
    write!(out, "<{:?}{attributes:?}", node.tag_name())?;
    let has_markup = node.children().any(|child| !child.is_text());
    for child in node.children() {
        match child.text() {
            _ if child.is_element() => write_xml(child, out)?,
            Some(text) if child.is_text() && has_markup && text.trim().is_empty() => {}
            text => write!(out, "{:?}{text:?}{:?}", child.node_type(), child.pi())?,
        }
    }
    write!(out, ">")
}
