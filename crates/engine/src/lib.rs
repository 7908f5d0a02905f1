//! Compares a desired configuration (`want`) with a live one (`have`), by rules.
//!
//! The engine does no I/O and knows no vendor. Whatever makes two spellings mean the same comes
//! in as [`Rules`] and [`Comparators`]; when no rule applies, different means changed.
//!
//! ```
//! use std::sync::Arc;
//! use trueup_engine::{Action, Doc, Engine, Level, Options, Resource, Rules};
//!
//! let rules = Rules::parse("rules", "[{path: /region, comparison: location}]", Level::User)?;
//! let engine = Engine::new(rules, Arc::new(()))?;
//!
//! let want = Doc::from_json("want", r#"{"region": "East US", "size": 2}"#)?;
//! let have = Doc::from_json("have", r#"{"region": "eastus", "size": 1, "id": 7}"#)?;
//! let mut resource = Resource::default();
//! resource.config = Some(want.root());
//!
//! let diff = engine.diff(&resource, Some(have.root()), Options::default())?;
//! assert_eq!(diff.action, Action::Update);
//! assert_eq!(diff.findings[0].path, "/size");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod compare;
mod copy;
mod custom;
mod debug;
mod draft;
mod engine;
mod export;
mod finding;
#[doc(hidden)]
pub mod inspect;
mod job;
mod kind;
mod lesson;
mod query;
mod resource;
mod rules;
mod scalar;
mod shapes;
#[doc(hidden)]
pub mod vocabulary;

use trueup_doc::{bytes, document as doc, form, glob, members, path, sorting};

pub use body::{Body, BodyForm};
pub use custom::{Answer, Comparators, Field, Side};
pub use engine::Engine;
pub use finding::{Finding, HIDDEN, Verdict};
pub use kind::{Kind, Mapped, Merged, Placements};
pub use query::Query;
pub use resource::{Action, Diff, Options, Resource};
pub use rules::{Level, Rules};
pub use trueup_doc::{Doc, Node, Problem, Problems, Shape};
