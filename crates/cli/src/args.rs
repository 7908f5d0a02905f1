//! The command line.

#[cfg(test)]
mod reference;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Makes F5 BIG-IP, F5OS and Azure resources match a desired-state file.
///
/// Start with `trueup demo`, which needs no credentials. Any error is exit status 2.
#[derive(Parser)]
#[command(name = "trueup", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The form of the output
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,
    /// More rules, which beat the plugins' own
    #[arg(long, global = true, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Load a plugin from a shared library, or each in a folder; it replaces a built-in one of the same name
    #[arg(long, global = true, value_name = "PATH")]
    pub plugin_path: Vec<PathBuf>,
    /// Log each request to standard error, without headers, bodies or secrets
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    /// For a pull request; `plan` only
    Markdown,
    /// For a CI system's test view; `plan` only
    Junit,
    /// One self-contained page for a change ticket; `plan` only
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SchemaFile {
    Manifest,
    Rules,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the whole job against built-in simulators
    Demo,
    /// Compare one resource with a saved reply, offline. Exits 1 if there are changes
    Diff(Diff),
    /// Show what would change. Reads, and never writes
    Plan(Plan),
    /// Show the plan, ask, write, and read back. Exits 1 if something did not stick
    Apply(Apply),
    /// Print a manifest of what is live. Reads, and never writes
    Import(Import),
    /// Check manifests, offline
    Validate(Manifests),
    /// Show the rules that apply to a URI, strongest first, and why
    Rules(Rules),
    /// List the plugins, and where each came from
    Plugins,
    /// Print a JSON Schema, with which an editor completes and checks a file
    Schema {
        /// The kind of file
        #[arg(value_enum)]
        file: SchemaFile,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell that will run it
        #[arg(value_enum)]
        shell: clap_complete::Shell,
    },
    /// Serve a simulator on 127.0.0.1 until stopped. Its first line of output works as a target
    Sim(Sim),
}

#[derive(Args)]
pub(crate) struct Diff {
    /// The plugin whose rules apply
    #[arg(long, value_name = "NAME")]
    pub plugin: String,
    /// A file with one resource, in YAML or JSON
    pub resource: PathBuf,
    /// A file with the body of a GET, or `null` if the resource does not exist
    pub have: PathBuf,
    /// Record the differences as accepted, in this rule file
    #[arg(long, value_name = "FILE")]
    pub learn: Option<PathBuf>,
    #[command(flatten)]
    pub detail: Detail,
}

#[derive(Args)]
pub(crate) struct Plan {
    #[command(flatten)]
    pub manifests: Manifests,
    /// Exit 1 if there are changes
    #[arg(long)]
    pub exit_code: bool,
    /// Have each target check its writes without making them, where it can
    #[arg(long)]
    pub validate: bool,
    /// Save the plan, for `apply FILE`
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub detail: Detail,
}

#[derive(Args)]
pub(crate) struct Apply {
    #[command(flatten)]
    pub manifests: Manifests,
    /// Do not ask
    #[arg(long, short)]
    pub yes: bool,
    /// How long to wait for the answer. By default 15 seconds, or for ever on a terminal
    #[arg(long, value_name = "SECONDS", conflicts_with = "yes")]
    pub prompt_timeout: Option<u64>,
    /// Before the first write, save a manifest that puts things back. The file must be new
    #[arg(long, value_name = "FILE")]
    pub undo: Option<PathBuf>,
    /// Record what the service stored in place of what it was sent, in this rule file
    #[arg(long, value_name = "FILE")]
    pub learn: Option<PathBuf>,
    /// Apply to this many targets at a time, and read them back before the next
    #[arg(long, value_name = "N")]
    pub batch: Option<NonZeroUsize>,
    /// Start no write once anything has failed or not stuck
    #[arg(long)]
    pub fail_fast: bool,
    /// Create and update on a target although its plan has errors
    #[arg(long, conflicts_with = "fail_fast")]
    pub keep_going: bool,
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub detail: Detail,
}

#[derive(Args)]
pub(crate) struct Scope {
    /// Delete the unmanaged resources in the manifest's scopes
    #[arg(long)]
    pub prune: bool,
    /// Prune nothing on a target that has more unmanaged resources than this
    #[arg(long, value_name = "N", default_value_t = 5, requires = "prune")]
    pub max_prune: usize,
    /// Make each delete an error, and each update that removes an object from a list
    #[arg(long, conflicts_with = "prune")]
    pub no_delete: bool,
    /// Also write the secrets that cannot be compared
    #[arg(long)]
    pub rotate_secrets: bool,
}

#[derive(Args)]
pub(crate) struct Import {
    /// The files that define the target
    #[arg(required = true, value_name = "MANIFEST")]
    pub paths: Vec<PathBuf>,
    /// The target to read
    #[arg(long, value_name = "NAME")]
    pub target: String,
    /// A resource, a collection, a partition or a resource group. By default, the whole target
    #[arg(long)]
    pub uri: Vec<String>,
}

#[derive(Args)]
#[command(subcommand_negates_reqs = true)]
pub(crate) struct Rules {
    #[command(subcommand)]
    pub command: Option<RulesCommand>,
    /// The plugin whose rules apply
    #[arg(long, value_name = "NAME", required = true)]
    pub plugin: Option<String>,
    /// A resource's URI
    #[arg(required = true)]
    pub uri: Option<String>,
    /// Only the rules that hold at this path of its config
    #[arg(long)]
    pub path: Option<String>,
    /// The resource's method: PUT or PATCH
    #[arg(long)]
    pub method: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum RulesCommand {
    /// Print a rule file made from an Azure Resource Manager API description
    Import {
        /// An OpenAPI 2.0 file
        #[arg(long, value_name = "FILE")]
        openapi: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Manifests {
    /// YAML or JSON files, or folders of them, which are merged. `apply` also takes one saved plan
    #[arg(required = true, value_name = "MANIFEST")]
    pub paths: Vec<PathBuf>,
    /// Only these targets; `*` is a wildcard. The others need no credentials
    #[arg(long, value_name = "GLOB")]
    pub target: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Detail {
    /// Also list values that are spelled differently but mean the same, with the reason
    #[arg(long)]
    pub explain: bool,
    /// Also show the exact requests that would be sent, with secrets hidden
    #[arg(long)]
    pub show_requests: bool,
    /// Count what cannot be updated, or is unmanaged, as a change for the exit status
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub(crate) struct Sim {
    /// bigip, f5os or azure
    pub name: String,
    /// The port; by default a free one
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub port: u16,
    /// Append a JSON line to this file before each reply
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Delay each reply by this many milliseconds
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub latency_ms: u32,
    /// First make the requests in this file: a JSON line each, with method, path and body
    #[arg(long, value_name = "FILE")]
    pub seed: Option<PathBuf>,
    /// Misbehave in this way: always, or as NAME=N the next N times
    #[arg(long, value_name = "NAME")]
    pub fault: Vec<String>,
    /// List the faults instead of serving
    #[arg(long)]
    pub list_faults: bool,
}
