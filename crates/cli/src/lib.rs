//! The `trueup` command: arguments, prompts and progress. `trueup-host` makes every decision.

mod args;
mod command;
mod exit;
mod output;
mod progress;
mod prompt;

use std::ffi::OsString;

use clap::Parser;
use trueup_render as render;

/// Runs the command, and returns its exit status. The first argument is the program's name.
///
/// It takes over the process's signals and streams, so it is for a program that does nothing else.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = args::Cli::parse_from(arguments);
    let status = command::run(&cli).unwrap_or_else(|failure| {
        output::failure(&failure, cli.format);
        exit::Status::Error
    });
    status as u8
}
