//! Bytes to text, as editors and shells save it.

use super::MAX_BYTES;
use super::slips::NUL_FIX;
use crate::Problem;

/// Accepts UTF-8, and UTF-8 or UTF-16 behind a byte-order mark.
pub(crate) fn decode(name: &str, mut bytes: Vec<u8>) -> Result<String, Problem> {
    let text = match bytes[..] {
        [0xFF, 0xFE, ref rest @ ..] => utf16(name, rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, ref rest @ ..] => utf16(name, rest, u16::from_be_bytes)?,
        _ => {
            if bytes.starts_with("\u{FEFF}".as_bytes()) {
                bytes.drain(..3);
            }
            String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                not_text(name, Some(position_after(valid)))
            })?
        }
    };
    if text.len() >= MAX_BYTES {
        return Err(super::too_large().at(name, None));
    }
    Ok(text)
}

/// No text file holds a zero byte.
pub(crate) fn refuse_nul(name: &str, text: &str) -> Result<(), Problem> {
    let Some(at) = text.find('\0') else { return Ok(()) };
    let position = position_after(&text.as_bytes()[..at]);
    Err(Problem::new("this is a zero byte, not text").at(name, Some(position)).help(NUL_FIX))
}

/// The line and column that follow `text`.
pub(super) fn position_after(text: &[u8]) -> (u32, u32) {
    let line = text.iter().filter(|byte| **byte == b'\n').count();
    let column = text.iter().rev().take_while(|byte| **byte != b'\n').count();
    (line as u32 + 1, column as u32 + 1)
}

fn utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, []) = bytes.as_chunks() else { return Err(not_text(name, None)) };
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>();
    text.map_err(|_| not_text(name, None))
}

fn not_text(name: &str, position: Option<(u32, u32)>) -> Problem {
    Problem::new("this is not valid UTF-8 or UTF-16 text")
        .at(name, position)
        .help("save the file as UTF-8")
}
