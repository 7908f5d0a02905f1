//! Results go to standard output, and errors to standard error.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::json;
use trueup_host::Report;

use crate::args::Format;
use crate::exit::Failure;
use crate::render;

/// Colour is dropped unless it goes to a terminal. A closed pipe is a normal ending.
pub(crate) fn text(text: &str) -> Result<(), Failure> {
    write(anstream::stdout().lock(), text.as_bytes())
}

pub(crate) fn json(value: &impl Serialize) -> Result<(), Failure> {
    written(trueup_host::text::write_json(value, &mut io::stdout().lock()))
}

pub(crate) fn aside(text: &str) {
    // With standard error gone there is nowhere left to complain.
    drop(write(anstream::stderr().lock(), text.as_bytes()));
}

/// One line on standard error.
pub(crate) fn tell(line: &str) {
    aside(&format!("{}\n", render::printable(line)));
}

pub(crate) fn notes(notes: &[trueup_host::Note]) {
    for note in notes {
        tell(&format!(
            "{}: {}: {}",
            if note.is_error { "error" } else { "note" },
            note.target,
            note.message
        ));
    }
}

/// Prints a report, whose text form `render` makes.
pub(crate) fn report(
    report: &Report,
    format: Format,
    render: fn(&Report) -> String,
) -> Result<(), Failure> {
    // On one screen, the text form has already shown each error.
    let is_shown =
        format == Format::Text && io::stdout().is_terminal() && io::stderr().is_terminal();
    if !is_shown {
        aside(&render::errors(report));
    }
    let document = match format {
        Format::Text => return text(&render(report)),
        Format::Json => return written(render::write_json(report, &mut io::stdout().lock())),
        // Only a plan has its commands.
        Format::Tmsh => return Ok(()),
        Format::Markdown => render::markdown(report),
        Format::Junit => render::junit(report),
        Format::Html => render::html(report),
    };
    write(io::stdout().lock(), document.as_bytes())
}

pub(crate) fn failure(Failure(problems): &Failure, format: Format) {
    aside(&render::problems(problems));
    if format == Format::Json {
        let errors = problems.iter().map(|problem| {
            let (line, column) = problem.position.unzip();
            let file = Some(&problem.file).filter(|file| !file.is_empty());
            json!({"file": file, "line": line, "column": column, "message": problem.message, "help": problem.help})
        });
        drop(json(&json!({"format": 1, "errors": errors.collect::<Vec<_>>()})));
    }
}

fn write(mut stream: impl Write, bytes: &[u8]) -> Result<(), Failure> {
    written(stream.write_all(bytes).and_then(|()| stream.flush()))
}

fn written(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
