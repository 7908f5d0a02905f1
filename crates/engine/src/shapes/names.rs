//! Names that secrets go by, and values that cannot be one whatever their name.

use super::KEEP_MARKER;
use crate::finding::HIDDEN;

/// How a secret's name ends, once its case, punctuation and final digits are gone.
const ENDINGS: [&str; 20] = [
    "authcode",
    "authorization",
    "authorizationcode",
    "bindpw",
    "community",
    "communityname",
    "communitystring",
    "credential",
    "passcode",
    "passphrase",
    "passwd",
    "password",
    "passwordencrypted",
    "psk",
    "pwd",
    "requirepass",
    "secret",
    "secrettext",
    "secretvalue",
    "token",
];
/// Short words, which count only as the whole last word of a name.
const LAST_WORDS: [&str; 5] = ["pass", "pat", "pfx", "pw", "sas"];
/// Many keys are for sorting, routing or looking up, so a name that ends in `key` needs one of
/// these words before it.
const KEY_QUALIFIERS: [&str; 45] = [
    "access",
    "account",
    "admin",
    "api",
    "app",
    "application",
    "auth",
    "authentication",
    "authorization",
    "client",
    "connection",
    "decryption",
    "developer",
    "encrypt",
    "encrypted",
    "encryption",
    "function",
    "functions",
    "hmac",
    "ingestion",
    "instrumentation",
    "licence",
    "license",
    "locker",
    "management",
    "master",
    "preshared",
    "primary",
    "priv",
    "privacy",
    "private",
    "product",
    "sas",
    "secondary",
    "secret",
    "service",
    "session",
    "shared",
    "sign",
    "signing",
    "storage",
    "subscription",
    "validation",
    "workspace",
    "wpa",
];
/// What a switch or a mode is set to.
const PLAIN_WORDS: [&str; 16] = [
    "allow", "any", "auto", "default", "deny", "disable", "disabled", "enable", "enabled", "false",
    "no", "none", "null", "required", "true", "yes",
];
/// How a pointer to a secret starts: a path or id, a template's expression, or a script's variable.
const POINTERS: [&str; 7] = ["/", "[", "{{", "@Microsoft.", "secretref:", "https://", "http://"];

/// Whether a field, header or variable of this name would hold a secret.
pub fn is_secret_name(name: &str) -> bool {
    const LONGEST: usize = 100;
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit());
    // Nearly every name is ruled out by its last letter.
    let may_end_one =
        name.bytes().last().is_some_and(|it| b"degklnstwxy".contains(&it.to_ascii_lowercase()));
    if !may_end_one || name.len() > LONGEST {
        return false;
    }
    let letters: String =
        name.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect();
    if let Some(start) = letters.strip_suffix("key") {
        // In a variable's name, such as STRIPE_KEY, it is nearly always a credential.
        let is_variable = name.ends_with("_KEY") && !start.ends_with("public");
        return is_variable || KEY_QUALIFIERS.iter().any(|word| start.ends_with(word));
    }
    ENDINGS.iter().any(|ending| letters.ends_with(ending))
        || LAST_WORDS.iter().any(|word| letters.ends_with(word) && starts_a_word(name, word.len()))
}

/// Whether the last `length` bytes of a name are a word of their own.
fn starts_a_word(name: &str, length: usize) -> bool {
    let Some((before, word)) = name.split_at_checked(name.len().saturating_sub(length)) else {
        return false;
    };
    match before.chars().next_back() {
        None => true,
        Some(last) if last.is_alphanumeric() => {
            last.is_lowercase() && word.starts_with(char::is_uppercase)
        }
        Some(_) => true,
    }
}

/// False for what only switches a secret on, points to one, or stands in for one.
pub fn may_be_a_credential(value: &str) -> bool {
    let is_path = value.starts_with('/') && !value.ends_with('=') && !value.contains('+');
    let is_pointer = is_path || POINTERS[1..].iter().any(|start| value.starts_with(start));
    !is_pointer
        && !value.bytes().all(|it| it == b'*')
        && value != HIDDEN
        && !value.contains(KEEP_MARKER)
        && !PLAIN_WORDS.iter().any(|word| word.eq_ignore_ascii_case(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_judged_by_its_end() {
        for name in [
            "signKeyPassPhrase",
            "X-Api-Key",
            "DB_PASS",
            "accessKey2",
            "snmpCommunity",
            "STRIPE_KEY",
            "pw",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in [
            "bypass",
            "partitionKey",
            "SSH_PUBLIC_KEY",
            "secretName",
            "tokenLifetime",
            "key",
            "compat",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
