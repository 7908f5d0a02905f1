//! Bytes to text, as editors and shells save it.

use encoding_rs::{Encoding, UTF_8};

use super::MAX_BYTES;
use super::slips::NUL_FIX;
use crate::Problem;

/// Accepts UTF-8, and UTF-8 or UTF-16 behind a byte-order mark.
pub(crate) fn decode(name: &str, mut bytes: Vec<u8>) -> Result<String, Problem> {
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    bytes.drain(..mark_length);
    let text = if encoding == UTF_8 {
        // This takes the bytes over, where the library would copy them.
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            not_text(name, Some(position_after(valid)))
        })?
    } else {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        text.ok_or_else(|| not_text(name, None))?.into_owned()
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

fn not_text(name: &str, position: Option<(u32, u32)>) -> Problem {
    Problem::new("this is not valid UTF-8 or UTF-16 text")
        .at(name, position)
        .help("save the file as UTF-8")
}
