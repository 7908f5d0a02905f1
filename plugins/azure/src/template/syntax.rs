//! The expressions that stand between `[` and `]` in a string.

use super::fault::{Fault, Result, check_depth};
use super::value::Value;

pub(super) enum Expression {
    Literal(Value),
    Call(Call),
    /// A value, and the names and positions that lead into it.
    Access(Box<Expression>, Vec<Expression>),
}

pub(super) struct Call {
    pub written: String,
    /// In lower case.
    pub name: String,
    pub arguments: Vec<Expression>,
}

pub(super) fn is_bracketed(text: &str) -> bool {
    text.starts_with('[') && text.ends_with(']')
}

/// Reads a text that [is bracketed](is_bracketed).
pub(super) fn parse(text: &str) -> Result<Expression> {
    if text.starts_with("[[") {
        return Ok(Expression::Literal(text[1..].into()));
    }
    let inside = &text[1..text.len() - 1];
    if inside.is_empty() {
        return Ok(Expression::Literal(text.into()));
    }
    let mut parser = Parser { whole: inside, rest: inside };
    let expression = parser.expression(0)?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.expected("the end"));
    }
    Ok(expression)
}

struct Parser<'t> {
    whole: &'t str,
    rest: &'t str,
}

impl<'t> Parser<'t> {
    fn expected(&self, what: &str) -> Fault {
        let at = self.whole.chars().count() - self.rest.chars().count() + 2;
        format!("expected {what} at character {at} of this expression; plain text starts with `[[`")
            .into()
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, wanted: char) -> Result<()> {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn word(&mut self, what: &str) -> Result<&'t str> {
        self.rest = self.rest.trim_start();
        let end = self.rest.find(|it: char| !it.is_alphanumeric() && !"_$-".contains(it));
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if word.is_empty() { Err(self.expected(what)) } else { Ok(word) }
    }

    fn expression(&mut self, depth: usize) -> Result<Expression> {
        check_depth(depth)?;
        let start = self.operand(depth)?;
        let mut keys = Vec::new();
        loop {
            if self.take('.') {
                keys.push(Expression::Literal(self.word("a property's name")?.into()));
            } else if self.take('[') {
                keys.push(self.expression(depth + 1)?);
                self.expect(']')?;
            } else if keys.is_empty() {
                return Ok(start);
            } else {
                return Ok(Expression::Access(Box::new(start), keys));
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Expression> {
        if self.take('\'') {
            return Ok(Expression::Literal(self.string()?.into()));
        }
        let mut written = self.word("a function, a string or an integer")?.to_owned();
        if written.starts_with(|it: char| it == '-' || it.is_ascii_digit()) {
            let int = written.parse::<i64>().map_err(|_| self.expected("an integer of 64 bits"))?;
            return Ok(Expression::Literal(int.into()));
        }
        if self.take('.') {
            written = format!("{written}.{}", self.word("a function's name")?);
        }
        self.expect('(')?;
        let mut arguments = Vec::new();
        while !self.take(')') {
            if !arguments.is_empty() && !self.take(',') {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.expression(depth + 1)?);
        }
        Ok(Expression::Call(Call { name: written.to_lowercase(), written, arguments }))
    }

    fn string(&mut self) -> Result<String> {
        let mut text = String::new();
        loop {
            let (piece, rest) =
                self.rest.split_once('\'').ok_or_else(|| self.expected("a closing `'`"))?;
            text.push_str(piece);
            self.rest = rest;
            let Some(rest) = rest.strip_prefix('\'') else { return Ok(text) };
            text.push('\'');
            self.rest = rest;
        }
    }
}
