//! JSON as Resource Manager reads it: with comments, line breaks in strings, single quotes, bare
//! names and trailing commas.

use super::fault::{Fault, Result, check_depth};
use super::value::{Members, Value};

/// Each value has its offset.
pub(super) fn parse_file(text: &str) -> Result<Value> {
    Parser { text, at: 0, keeps_offsets: true }.document()
}

pub(super) fn parse(text: &str) -> Result<Value> {
    let parsed = Parser { text, at: 0, keeps_offsets: false }.document();
    parsed.map_err(|fault| format!("the text is not JSON: {}", fault.message).into())
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    keeps_offsets: bool,
}

impl<'t> Parser<'t> {
    fn document(mut self) -> Result<Value> {
        let value = self.value(0)?;
        match self.peek()? {
            None => Ok(value),
            Some(_) => Err(self.fault("there is more text after the value")),
        }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn fault(&self, message: &str) -> Fault {
        Fault::from(message).at(Some(self.at as u32))
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Result<Option<char>> {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            let rest = self.rest();
            if rest.starts_with("//") {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                self.at += 4 + comment.find("*/").ok_or_else(|| self.fault("`/*` has no `*/`"))?;
            } else {
                return Ok(rest.chars().next());
            }
        }
    }

    fn take(&mut self, wanted: char) -> Result<bool> {
        let is_there = self.peek()? == Some(wanted);
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        let first = self.peek()?;
        let offset = Some(self.at as u32);
        check_depth(depth).map_err(|it| it.at(offset))?;
        let mut value = match first {
            Some('{') => self.object(depth)?,
            Some('[') => self.list(depth)?,
            Some(quote @ ('"' | '\'')) => self.string(quote)?.into(),
            _ => literal(self.word()).ok_or_else(|| Fault::from("expected a value").at(offset))?,
        };
        value.offset = offset.filter(|_| self.keeps_offsets);
        Ok(value)
    }

    fn object(&mut self, depth: usize) -> Result<Value> {
        self.at += 1;
        let mut members = Members::default();
        while !self.take('}')? {
            let name = match self.peek()? {
                Some(quote @ ('"' | '\'')) => self.string(quote)?,
                Some(first) if is_in_word(first) => self.word().to_owned(),
                _ => return Err(self.fault("expected a name or `}`")),
            };
            if !self.take(':')? {
                return Err(self.fault("expected `:`"));
            }
            members.insert(&name, self.value(depth + 1)?);
            self.separator('}')?;
        }
        Ok(members.into())
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        self.at += 1;
        let mut elements = Vec::new();
        while !self.take(']')? {
            elements.push(self.value(depth + 1)?);
            self.separator(']')?;
        }
        Ok(elements.into())
    }

    fn separator(&mut self, end: char) -> Result<()> {
        if self.take(',')? || self.peek()? == Some(end) {
            return Ok(());
        }
        Err(self.fault(&format!("expected `,` or `{end}`")))
    }

    fn word(&mut self) -> &'t str {
        let rest = self.rest();
        let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn string(&mut self, quote: char) -> Result<String> {
        let start = Some(self.at as u32);
        let mut text = String::new();
        self.at += 1;
        loop {
            let rest = self.rest();
            let Some(length) = rest.find([quote, '\\']) else {
                return Err(Fault::from("this string has no end").at(start));
            };
            text.push_str(&rest[..length]);
            self.at += length;
            if rest[length..].starts_with(quote) {
                self.at += 1;
                return Ok(text);
            }
            self.escape(&mut text)?;
        }
    }

    fn escape(&mut self, text: &mut String) -> Result<()> {
        let mut units = Vec::new();
        while let Some(unit) = self.rest().strip_prefix("\\u").and_then(code_unit) {
            units.push(unit);
            self.at += 6;
        }
        if !units.is_empty() {
            text.push_str(&String::from_utf16_lossy(&units));
            return Ok(());
        }
        text.push(match self.rest().chars().nth(1) {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some(plain @ ('"' | '\'' | '\\' | '/')) => plain,
            _ => return Err(self.fault("this is no escape; write `\\\\` for a backslash")),
        });
        self.at += 2;
        Ok(())
    }
}

fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.get(..4).filter(|it| !it.starts_with('+'))?, 16).ok()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_$+-.".contains(character)
}

fn literal(word: &str) -> Option<Value> {
    match word {
        "true" => Some(true.into()),
        "false" => Some(false.into()),
        "null" => Some(Value::null()),
        _ => match word.parse::<i64>() {
            Ok(int) => Some(int.into()),
            Err(_) => word.parse::<f64>().ok().filter(|it| it.is_finite()).map(Value::from),
        },
    }
}
