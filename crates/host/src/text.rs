//! Keeping text from a manifest or a target inert, wherever a person may look at it.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Whether a character could move the cursor, change colours or reorder a line, or takes no room
/// and so makes two different values look alike. XML cannot hold U+FFFE and U+FFFF.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' | '\u{FFFE}' | '\u{FFFF}'
            | '\u{E0000}'..='\u{E007F}'
        )
}

/// Indented JSON with a final line break. By itself, JSON escapes only the ASCII controls.
pub fn json(value: &impl Serialize) -> serde_json::Result<String> {
    let mut json = Vec::new();
    write_json(value, &mut json).map_err(serde_json::Error::io)?;
    String::from_utf8(json).map_err(serde::ser::Error::custom)
}

/// The same, a piece at a time.
pub fn write_json(value: &impl Serialize, to: &mut dyn Write) -> io::Result<()> {
    const PIECE: usize = 64 << 10;
    let mut buffer = BufWriter::with_capacity(PIECE, Inert(to));
    serde_json::to_writer_pretty(&mut buffer, value)?;
    buffer.write_all(b"\n")?;
    buffer.flush()
}

/// Escapes the active characters in JSON. serde_json writes whole characters, and a buffer splits no write.
struct Inert<'w>(&'w mut dyn Write);

impl Write for Inert<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        if json.is_ascii() && !json.contains(&0x7F) {
            self.0.write_all(json)?;
        } else {
            let escaped =
                escape_active(str::from_utf8(json).map_err(io::Error::other)?, |character| {
                    character
                        .encode_utf16(&mut [0; 2])
                        .iter()
                        .map(|it| format!("\\u{it:04x}"))
                        .collect()
                });
            self.0.write_all(escaped.as_bytes())?;
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Respells the active characters that JSON text still has in its strings.
pub(crate) fn escape_active(json: &str, escape: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_active(character) && character != '\n' {
            escaped += &escape(character);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn json_of_many_pieces_is_inert_and_means_the_same() {
        let value = serde_json::json!(vec!["é\u{202E}😀".repeat(9_000); 3]);
        let written = super::json(&value).unwrap();
        assert!(!written.contains('\u{202E}') && written.contains('😀'));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&written).unwrap(), value);
    }
}
