//! Keeping text from a manifest or a target inert, wherever a person may look at it.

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
    let json = serde_json::to_string_pretty(value)? + "\n";
    if json.is_ascii() && !json.contains('\u{7F}') {
        return Ok(json);
    }
    Ok(escape_active(&json, |character| {
        character.encode_utf16(&mut [0; 2]).iter().map(|it| format!("\\u{it:04x}")).collect()
    }))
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
