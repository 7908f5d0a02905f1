//! Styled lines, in which text from a manifest or a target stays text.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const HEADING: Style = AnsiColor::Cyan.on_default().bold();
pub(super) const ADDED: Style = AnsiColor::Green.on_default();
pub(super) const REMOVED: Style = AnsiColor::Red.on_default();
pub(super) const CHANGED: Style = AnsiColor::Yellow.on_default();
pub(super) const WARNING: Style = AnsiColor::Magenta.on_default();
pub(super) const ERROR: Style = AnsiColor::Red.on_default().bold();

#[derive(Default)]
pub(super) struct Page(pub String);

impl Page {
    pub(super) fn line(&mut self, indent: usize, parts: &[(Style, &str)]) {
        self.0.extend(std::iter::repeat_n(' ', indent));
        self.0.extend(parts.iter().map(|(style, text)| paint(*style, text)));
        self.0.push('\n');
    }

    /// The text without its colours.
    pub(super) fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.0).to_string()
    }

    /// An empty line, unless there is one already or nothing at all.
    pub(super) fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }
}

pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// Escapes what is active, and the spaces and accents that make two different values look alike.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |character: char| {
        trueup_host::text::is_active(character) && character != '\t'
            || matches!(character, '\u{A0}' | '\u{300}'..='\u{36F}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    let escape = |it: char| {
        if is_active(it) { it.escape_default().to_string() } else { it.to_string() }
    };
    text.chars().map(escape).collect()
}
