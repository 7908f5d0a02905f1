//! What is wrong with a template, and the limits that it must keep to.

/// The bytes of a file, and about those of any one value.
pub(super) const MOST_BYTES: usize = 16 << 20;
/// Of a value, and of an expression.
pub(super) const MOST_DEPTH: usize = 100;
/// Resource Manager's own limit for a `copy`.
pub(super) const MOST_COPIES: i64 = 800;
/// Across all nested deployments, whether or not their conditions hold.
pub(super) const MOST_RESOURCES: usize = 20_000;
pub(super) const MOST_NESTED_DEPLOYMENTS: usize = 32;
/// Of expressions, variables and parameters that wait for one another.
pub(super) const MOST_PENDING_STEPS: usize = 2_000;
pub(super) const MOST_STEPS: usize = 10_000_000;

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub message: String,
    /// In bytes from the start of the file.
    pub offset: Option<u32>,
}

impl Fault {
    /// The innermost place is kept.
    pub(super) fn at(self, offset: Option<u32>) -> Self {
        Self { offset: self.offset.or(offset), ..self }
    }

    pub(super) fn within(self, what: &str) -> Self {
        Self { message: format!("{what}: {}", self.message), ..self }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { message, offset: None }
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes > MOST_BYTES {
        return Err(format!("a value is over the limit of {} MiB", MOST_BYTES >> 20).into());
    }
    Ok(())
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > MOST_DEPTH {
        return Err(format!("this is nested deeper than the limit of {MOST_DEPTH}").into());
    }
    Ok(())
}

/// The line and column of an offset.
pub(super) fn position(text: &str, offset: u32) -> (u32, u32) {
    let before = text.get(..offset as usize).unwrap_or(text);
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() as u32 + 1, line.chars().count() as u32 + 1)
}
