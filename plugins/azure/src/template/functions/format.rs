//! .NET's composite formats, such as `{0,6:D3}`, in the invariant culture.

use super::super::fault::{Result, check_size};
use super::super::value::{Data, Value};

pub(super) fn format(pattern: &str, values: &[Value]) -> Result<String> {
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some(at) = rest.find(['{', '}']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let item = rest.strip_prefix('{').and_then(|it| it.split_once('}'));
        let (item, after) = item.ok_or("a brace stands alone; write `{{` or `}}`")?;
        text.push_str(&fill(item, values)?);
        check_size(text.len())?;
        rest = after;
    }
    Ok(text + rest)
}

fn fill(item: &str, values: &[Value]) -> Result<String> {
    let (item, style) = item.split_once(':').unwrap_or((item, ""));
    let (index, width) = item.split_once(',').unwrap_or((item, "0"));
    let value = index.trim().parse().ok().and_then(|index: usize| values.get(index));
    let value = value.ok_or("a placeholder names no argument; write `{{` and `}}` for braces")?;
    let width: i16 = width.trim().parse().map_err(|_| "a placeholder's width is not valid")?;
    let text = match value.data {
        Data::Int(_) | Data::Float(_) if !style.is_empty() => number(value, style)?,
        Data::List(_) | Data::Object(_) => value.spelled().replace('"', "'"),
        _ => value.spelled(),
    };
    let missing = usize::from(width.unsigned_abs()).saturating_sub(text.encode_utf16().count());
    let padding = " ".repeat(missing);
    Ok(if width < 0 { text + &padding } else { padding + &text })
}

/// How a number's digits are laid out.
#[derive(Default)]
struct Layout {
    least_whole: usize,
    least_decimals: usize,
    most_decimals: usize,
    is_grouped: bool,
    is_percentage: bool,
}

fn number(value: &Value, style: &str) -> Result<String> {
    let letter = style.chars().next().filter(char::is_ascii_alphabetic);
    let Some(letter) = letter.filter(|_| style[1..].bytes().all(|it| it.is_ascii_digit())) else {
        return custom(value, style);
    };
    let precision = style[1..].parse::<u8>().ok().map(usize::from);
    let (digits, decimals) = (precision.unwrap_or(1), precision.unwrap_or(2));
    let fixed = Layout {
        least_whole: 1,
        least_decimals: decimals,
        most_decimals: decimals,
        ..Layout::default()
    };
    Ok(match letter {
        'x' => format!("{:0digits$x}", value.int()?),
        'X' => format!("{:0digits$X}", value.int()?),
        'b' | 'B' => format!("{:0digits$b}", value.int()?),
        'd' | 'D' => {
            value.int()?;
            lay_out(value, &Layout { least_whole: digits.max(1), ..Layout::default() })
        }
        'f' | 'F' => lay_out(value, &fixed),
        'n' | 'N' => lay_out(value, &Layout { is_grouped: true, ..fixed }),
        'p' | 'P' => {
            lay_out(value, &Layout { is_grouped: true, is_percentage: true, ..fixed }) + " %"
        }
        'e' | 'E' => scientific(value, precision.unwrap_or(6), letter),
        'g' | 'G' | 'r' | 'R' if precision.is_none() => value.spelled(),
        _ => return Err(format!("the number format `{letter}` is not supported").into()),
    })
}

fn scientific(value: &Value, decimals: usize, letter: char) -> String {
    let text = format!("{:.decimals$e}", value.spelled().parse::<f64>().unwrap_or_default());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    format!("{mantissa}{letter}{:+04}", exponent.parse::<i32>().unwrap_or_default())
}

fn custom(value: &Value, style: &str) -> Result<String> {
    let (Some(start), Some(last)) = (style.find(['0', '#']), style.rfind(['0', '#'])) else {
        return Ok(style.into());
    };
    let start = style[..start].strip_suffix('.').map_or(start, str::len);
    let digits = &style[start..=last];
    if style.contains([';', '\\', '\'', '"']) || digits.contains(|it| !"0#,.".contains(it)) {
        return Err("this custom number format is not supported".into());
    }
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let layout = Layout {
        least_whole: whole.replace(',', "").trim_start_matches('#').len(),
        least_decimals: decimals.trim_end_matches('#').len(),
        most_decimals: decimals.len(),
        is_grouped: whole.contains(','),
        is_percentage: style.contains('%'),
    };
    let text = lay_out(value, &layout);
    let (sign, text) = text.split_at(usize::from(text.starts_with('-')));
    Ok(format!("{sign}{}{text}{}", &style[..start], &style[last + 1..]))
}

/// Works on the decimal digits, so that no integer goes through a float.
fn lay_out(value: &Value, layout: &Layout) -> String {
    let spelled = value.spelled();
    let (sign, magnitude) = spelled.split_at(usize::from(spelled.starts_with('-')));
    let (whole, decimals) = magnitude.split_once('.').unwrap_or((magnitude, ""));
    let mut digits = format!("0{whole}{decimals}").into_bytes();
    let point = 1 + whole.len() + if layout.is_percentage { 2 } else { 0 };
    let rounds_up = digits.get(point + layout.most_decimals).is_some_and(|it| *it >= b'5');
    digits.resize(point + layout.most_decimals, b'0');
    if let Some(at) = digits.iter().rposition(|it| *it != b'9').filter(|_| rounds_up) {
        digits[at] += 1;
        digits[at + 1..].fill(b'0');
    }
    let digits = String::from_utf8_lossy(&digits);
    let whole = digits[..point].trim_start_matches('0');
    let whole = "0".repeat(layout.least_whole.saturating_sub(whole.len())) + whole;
    let mut text = sign.to_owned();
    for (at, digit) in whole.char_indices() {
        if layout.is_grouped && at > 0 && (whole.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    let shown = digits[point..].trim_end_matches('0').len().max(layout.least_decimals);
    if shown > 0 { format!("{text}.{}", &digits[point..point + shown]) } else { text }
}
