//! Loads trueup plugins and manifests, then plans and applies.
//!
//! This is the library behind the `trueup` command. It never prints or exits, and knows no vendor.
//! Its types are `Send + Sync`, and it keeps no global state. Its calls block: any thread of a
//! tokio program may make them, but `spawn_blocking` keeps them from holding up other tasks.
//!
//! ```no_run
//! use trueup_host::{Host, Options};
//!
//! let mut host = Host::default();
//! host.load_plugins("plugins")?;
//! let manifest = host.read_manifest(&["estate.yaml"], &[])?;
//!
//! let plan = manifest.plan(Options::default());
//! if plan.report().has_changes() {
//!     let applied = plan.apply();
//!     println!("{:?}", applied.summary());
//! }
//! # Ok::<(), trueup_host::Error>(())
//! ```

mod apply;
mod check;
mod compare;
mod connect;
mod error;
mod expand;
mod export;
mod host;
mod http;
mod manifest;
mod options;
mod plan;
mod report;
mod rule_info;
mod run;
mod schema;
mod secrets;
mod source;
mod sparse;
#[doc(hidden)]
pub mod text;
mod uri;
mod vendor;

pub use check::Checked;
pub use compare::{Compared, Comparison};
pub use connect::Note;
pub use error::Error;
pub use export::{Export, Learned, SavedPlan};
pub use host::Host;
pub use http::Outgoing;
pub use manifest::Manifest;
pub use options::{Event, Options};
pub use plan::{Change, Configs, Equivalent, NotCompared, Request, Unmanaged, Warning};
pub use report::{Action, Outcome, Report, ResourceReport, Summary, Unfinished};
pub use rule_info::RuleInfo;
pub use run::Plan;
pub use trueup_engine::{Answer, Comparators, Doc, Field, HIDDEN, Problem, Problems, Side};
pub use trueup_sdk::{
    Error as HttpError, ErrorKind as HttpErrorKind, HttpRequest, HttpResponse, Table,
};
pub use vendor::PluginInfo;

/// What a report shows for a value that a target has yet to choose.
pub const PENDING: &str = trueup_doc::PENDING;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct ManualCompiles;
