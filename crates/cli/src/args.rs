//! The command line.

#[cfg(test)]
mod reference;

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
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
    /// Set a variable, over any value that a manifest gives it
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = Pair)]
    pub var: Vec<(String, String)>,
    /// Set the variables in a YAML or JSON file
    #[arg(long, global = true, value_name = "FILE")]
    pub var_file: Vec<PathBuf>,
    /// Log each request to standard error, without headers, bodies or secrets
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    /// For a pull request; `plan` and `compare` only
    Markdown,
    /// For a CI system's test view; `plan` and `compare` only
    Junit,
    /// One self-contained page for a change ticket; `plan` and `compare` only
    Html,
    /// The writes as tmsh commands, for BIG-IP; `plan` only
    Tmsh,
}

/// Reads `NAME=VALUE`. Unlike clap's own parsers it quotes no mistake, which may hold a secret.
#[derive(Clone)]
struct Pair;

impl TypedValueParser for Pair {
    type Value = (String, String);

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let pair = text.to_str().and_then(|text| text.split_once('='));
        pair.map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or_else(|| {
            let flag = flag.map(ToString::to_string).unwrap_or_default();
            let message = format!("'{flag}' takes UTF-8 text with an `=` between the two");
            command.clone().error(clap::error::ErrorKind::ValueValidation, message)
        })
    }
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
    /// Compare two whole configurations, both ways. Exits 1 if they differ
    Compare(Compare),
    /// Print the resources that loops, modules and templates stand for, offline
    Render(Manifests),
    /// Try trueup on your own targets, and print a report that is safe to share. Reads only, by default
    Check(Check),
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
    #[arg(long, conflicts_with = "only")]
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
    #[arg(required_unless_present = "from", value_name = "MANIFEST")]
    pub paths: Vec<PathBuf>,
    /// The target to read, if there are several. With --out, `*` is a wildcard and the default is all
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
    /// A resource, a collection, a partition or a resource group. By default, the whole target
    #[arg(long)]
    pub uri: Vec<String>,
    /// Also import all that those resources refer to, as for one whole application
    #[arg(long, requires = "uri")]
    pub follow: bool,
    /// Also import what another tool, such as AS3, manages
    #[arg(long)]
    pub adopt: bool,
    /// Write NAME.yaml for each target into this folder
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Instead of a target, read the vendor's own configuration text, such as bigip.conf
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "target", "uri", "out"])]
    pub from: Vec<PathBuf>,
    /// The plugin that reads that text
    #[arg(long, value_name = "NAME", requires = "from", default_value = "bigip")]
    pub plugin: String,
}

#[derive(Args)]
pub(crate) struct Compare {
    /// `target:NAME`, an import, or the vendor's own configuration text
    pub left: PathBuf,
    /// The same. The output shows what would turn the left side into this
    pub right: PathBuf,
    /// The files that define the targets
    #[arg(value_name = "MANIFEST")]
    pub paths: Vec<PathBuf>,
    /// The plugin, if neither side tells
    #[arg(long, value_name = "NAME")]
    pub plugin: Option<String>,
    /// Compare only this resource, collection, partition or resource group
    #[arg(long)]
    pub uri: Vec<String>,
    /// Compare this partition, group or subscription on the left with that one on the right
    #[arg(long, value_name = "LEFT=RIGHT", value_parser = Pair)]
    pub map: Vec<(String, String)>,
    /// Count what each unit has for itself, such as its host name, as a difference too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub(crate) struct Check {
    /// The files that define the targets. Their resources are planned, and never written
    #[arg(required = true, value_name = "MANIFEST")]
    pub paths: Vec<PathBuf>,
    /// Only these targets; `*` is a wildcard
    #[arg(long, value_name = "GLOB")]
    pub target: Vec<String>,
    /// Also try writes, in a scratch partition, VLAN or resource group that is deleted afterwards
    #[arg(long)]
    pub write: bool,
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
    /// YAML or JSON files, or folders of them, which are merged. One may be an ARM template or a Bicep file. `apply` also takes one saved plan
    #[arg(required = true, value_name = "MANIFEST")]
    pub paths: Vec<PathBuf>,
    /// Only these targets; `*` is a wildcard. The others need no credentials
    #[arg(long, value_name = "GLOB")]
    pub target: Vec<String>,
    /// Only the resources whose id, URI or name matches; `*` is a wildcard
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
    /// For a template: the URI of the group, subscription or management group that it is deployed to
    #[arg(long = "scope", value_name = "URI")]
    pub template_scope: Option<String>,
    /// For a template: a parameters file, or one parameter
    #[arg(long, value_name = "FILE|NAME=VALUE")]
    pub parameters: Vec<String>,
    /// For a template: its deployment's location, and offline its group's
    #[arg(long, value_name = "NAME")]
    pub location: Option<String>,
    /// For a template: the path of a property that is right, though Azure's types lack it
    #[arg(long, value_name = "PATH")]
    pub vouch_for: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Detail {
    /// Also list values that are spelled differently but mean the same, with the reason
    #[arg(long)]
    pub explain: bool,
    /// Also show the exact requests that would be sent, with secrets hidden
    #[arg(long)]
    pub show_requests: bool,
    /// Count what cannot be updated, is out of service or is unmanaged as a change for the exit status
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
    /// Serve two BIG-IP units that fail over and sync, as one target
    #[arg(long)]
    pub pair: bool,
    /// List the faults instead of serving
    #[arg(long)]
    pub list_faults: bool,
}
