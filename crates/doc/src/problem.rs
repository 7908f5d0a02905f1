//! Mistakes in what a user wrote.

use std::fmt;

/// One mistake: where it is, what it is and, if known, how to fix it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Problem {
    /// The file, or whatever else the document was named. Empty if it has no name. For a
    /// document that a program made, a path follows: `manifest at /resources[3]/state`.
    pub file: String,
    /// The line and column, counted from 1.
    pub position: Option<(u32, u32)>,
    /// What is wrong. It never quotes the source, which may hold a secret.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Problem {
    /// A problem that has no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: String::new(), position: None, message: message.into(), help: None }
    }

    /// Places it in a file.
    #[must_use]
    pub fn at(self, file: &str, position: Option<(u32, u32)>) -> Self {
        Self { file: file.to_owned(), position, ..self }
    }

    /// Adds the fix.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// `file:line:column`, or as much of that as is known.
    pub fn place(&self) -> String {
        match self.position {
            Some((line, column)) => format!("{}:{line}:{column}", self.file),
            None => self.file.clone(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.place();
        let colon = if place.is_empty() { "" } else { ": " };
        write!(formatter, "{place}{colon}{}", self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

impl std::error::Error for Problem {}

/// Every mistake that was found, in file order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// The mistakes. There is at least one.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }

    #[doc(hidden)]
    pub fn unless_empty(mut problems: Vec<Problem>) -> Result<(), Self> {
        problems.sort();
        problems.dedup();
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.iter().map(Problem::to_string).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Problems {}
