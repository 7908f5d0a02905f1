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

mod assess;
mod configs;
mod describe;
mod error;
mod host;
mod http;
mod manifest;
mod options;
mod own_comparators;
mod plugin;
mod report;
mod rule_info;
mod run;
mod schema;
mod secrets;
#[doc(hidden)]
pub mod text;
mod written;

pub use configs::Configs;
pub use error::Error;
pub use host::Host;
pub use http::Outgoing;
pub use manifest::Manifest;
pub use options::{Event, Options};
pub use plugin::PluginInfo;
pub use report::{
    Action, Change, Equivalent, NotCompared, Note, Outcome, Report, Request, ResourceReport,
    Summary, Unmanaged, Warning,
};
pub use rule_info::RuleInfo;
pub use run::Plan;
pub use trueup_engine::{Answer, Comparators, Doc, Field, HIDDEN, Problem, Problems, Side};
pub use trueup_sdk::{
    Error as HttpError, ErrorKind as HttpErrorKind, HttpRequest, HttpResponse, Table,
};
pub use written::{Export, Learned, SavedPlan};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct ManualCompiles;
