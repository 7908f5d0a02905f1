//! Write a trueup plugin as a plain Rust trait.
//!
//! A plugin supplies a vendor's rules as data, the comparisons that data cannot express, and a
//! transport. Implement [`Plugin`] and [`Session`] in an ordinary library. A `cdylib` crate that
//! calls [`export_plugin!`] makes it loadable, and [`Table::of`] builds it into a program.
//!
//! A plugin never prints, and reaches the network only through its [`Host`]. A panic in any
//! method becomes an error for the caller. The crate `trueup-conformance` has the checks that every
//! plugin should pass.

mod backoff;
#[doc(hidden)]
pub mod boundary;
pub mod catalogue;
mod change;
mod comparison;
mod debug;
mod description;
mod error;
mod file;
#[doc(hidden)]
pub mod flat;
#[doc(hidden)]
pub mod hashes;
mod host;
mod inventory;
mod location;
mod outline;
mod plugin;
mod reading;
pub mod rest;
mod session;

pub use backoff::Backoff;
pub use boundary::Table;
pub use change::{Action, BodyForm, Change, Need, Notice, Request, Steps};
pub use comparison::{Answer, Field, Side};
pub use description::{Description, Setting, SettingType};
pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use file::read_file;
pub use host::{Host, HttpRequest, HttpResponse};
pub use inventory::{Export, Listed, Origin, Purpose, References};
pub use location::{Address, Declared, Location};
pub use outline::{MemberOutline, ObjectOutline, Outline};
pub use plugin::Plugin;
pub use reading::{Configuration, Configured, Expanded, Expansion, Mistake, Template};
pub use session::{Live, Read, Resumption, Session, Target, Write};

/// Makes a [`Plugin`] loadable from the shared library that this crate builds.
///
/// Call it once, in a crate of type `cdylib` that does nothing else: the symbol it exports would
/// clash if two plugins that export it were linked into one program.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:ty) => {
        // The name under which abi_stable looks for a library's header.
        #[allow(unsafe_code)]
        #[unsafe(export_name = "_1as_0lib_1header_0root_bmodule_bloader")]
        static TRUEUP_PLUGIN: $crate::boundary::Header = $crate::boundary::header::<$plugin>();
    };
}

/// A message leaves such a value out, and is the quicker to write and read.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
