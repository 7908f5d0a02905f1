//! Makes `docs/reference.md` from the definitions of the command line.

use clap::builder::StyledStr;
use clap::{Arg, ArgAction, Command, CommandFactory};

use super::Cli;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
const REFRESH: &str = "INSTA_UPDATE=always cargo test -p trueup --lib";

#[test]
fn the_reference_is_current() {
    let page = page();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(PAGE, &page).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap_or_default();
    assert!(written.lines().eq(page.lines()), "docs/reference.md is stale; run `{REFRESH}`");
}

fn page() -> String {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let mut page = format!(
        "# Command reference\n\n<!-- Generated from crates/cli/src/args.rs by `{REFRESH}`. -->\n\n\
         [Commands](commands.md) explains the output and the exit status.\n\n\
         | Command | Does |\n|---|---|\n"
    );
    for command in cli.get_subcommands() {
        let (name, about) = (command.get_name(), sentence(command.get_about()));
        page += &format!("| [`{name}`](#trueup-{name}) | {about} |\n");
    }
    page += "\n## Flags of every command\n";
    page += &table(cli.get_arguments().filter(|arg| arg.is_global_set()));
    page.extend(cli.get_subcommands().map(section));
    page
}

fn section(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string();
    let forms: Vec<_> = usage.trim_start_matches("Usage:").lines().map(str::trim).collect();
    let is_own = |arg: &&Arg| !arg.is_global_set() && arg.get_id() != "help";
    format!(
        "\n## {}\n\n{}\n\n```text\n{}\n```\n{}{}",
        command.get_bin_name().unwrap(),
        sentence(command.get_about()),
        forms.join("\n"),
        table(command.get_arguments().filter(is_own)),
        command.get_subcommands().map(section).collect::<String>()
    )
}

fn table<'a>(args: impl Iterator<Item = &'a Arg>) -> String {
    let rows: String = args.map(row).collect();
    if rows.is_empty() { rows } else { format!("\n| Argument | Meaning |\n|---|---|\n{rows}") }
}

fn row(arg: &Arg) -> String {
    let short = arg.get_short().map(|short| format!("`-{short}`, ")).unwrap_or_default();
    let mut meaning = sentence(arg.get_help());
    if arg.get_action().takes_values() {
        let values: Vec<_> = (arg.get_possible_values().iter())
            .map(|value| {
                let help = value.get_help().map(|help| format!(" ({help})")).unwrap_or_default();
                format!("`{}`{help}", value.get_name())
            })
            .collect();
        if !values.is_empty() {
            meaning += &format!(" One of {}.", values.join(", "));
        }
        if let ([default], false) = (arg.get_default_values(), arg.is_hide_default_value_set()) {
            meaning += &format!(" Default: `{}`.", default.display());
        }
    }
    if matches!(arg.get_action(), ArgAction::Append) && !arg.is_positional() {
        meaning += " May be repeated.";
    }
    format!("| {short}`{arg}` | {} |\n", meaning.replace('|', "\\|"))
}

fn sentence(help: Option<&StyledStr>) -> String {
    format!("{}.", help.expect("each command and argument needs a doc comment"))
}
