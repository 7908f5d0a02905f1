//! Both ends of the binary interface. For `trueup-host` and `export_plugin!`, not for plugins.
//!
//! Calls are an operation's name and JSON. One that the other side does not know fails as
//! `Unsupported`, and unknown JSON fields are skipped, so either side can be the newer one.

mod adapter;
mod endpoint;
mod found;
mod guard;
mod reads;
mod steps;

use abi_stable::library::{CheckTypeLayout, LibHeader, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
pub use endpoint::{Caller, Reply, Service, decode, reply, serve};
pub use found::Found;
use serde::Serialize;
use serde::de::DeserializeOwned;
use trueup_abi::TableRef;

use crate::{Address, Configuration, Location, Plugin, Result, Side, Target};

/// The newest protocol that this crate speaks.
pub const PROTOCOL: u32 = crate::description::PROTOCOL;

/// The names of the operations.
pub mod operation {
    // Answered by a plugin.
    pub const DESCRIBE: &str = "describe";
    pub const LOCATE: &str = "locate";
    pub const STEPS: &str = "steps";
    /// The same, with each body apart from the rest.
    pub const FLAT_STEPS: &str = "flat-steps";
    pub const REFERENCES: &str = "references";
    pub const ID_PATTERNS: &str = "id-patterns";
    pub const COMPARE: &str = "compare";
    pub const IS_ERROR_REPLY: &str = "is-error-reply";
    pub const GENERATED_RULES: &str = "generated-rules";
    pub const OUTLINE: &str = "outline";
    pub const REMARKS_ON: &str = "remarks-on";
    /// Takes the file's text as it is, and not as JSON.
    pub const READ_CONFIGURATION: &str = "read-configuration";
    pub const COMMANDS: &str = "commands";
    pub const EXPAND: &str = "expand";
    pub const OVERLAPS: &str = "overlaps";
    pub const RIVALS: &str = "rivals";
    pub const TIDY: &str = "tidy";
    pub const DEFAULT_URL: &str = "default-url";

    // Answered by a session.
    pub const READ: &str = "read";
    /// Takes a number for the call, and the reads. Its results go to the host through `FOUND`.
    pub const READ_MANY: &str = "read-many";
    /// The same, with what a read has in common with the one before it left out.
    pub const READ_ALIKE: &str = "read-alike";
    pub const WRITE: &str = "write";
    pub const WRITE_ALL: &str = "write-all";
    pub const LIST: &str = "list";
    pub const LIST_AMONG: &str = "list-among";
    pub const LIST_AROUND: &str = "list-around";
    pub const LIST_INSIDE: &str = "list-inside";
    pub const LOOK_UP: &str = "look-up";
    pub const UNLISTED: &str = "unlisted";
    pub const USERS_OF: &str = "users-of";
    pub const SYNC_GROUP: &str = "sync-group";
    pub const IDENTITY: &str = "identity";
    pub const UNFINISHED: &str = "unfinished";
    pub const VALIDATE: &str = "validate";
    pub const FINISH: &str = "finish";
    pub const CLOSE: &str = "close";

    // Answered by the host.
    pub const SEND: &str = "send";
    pub const FOUND: &str = "found";
    pub const SLEEP: &str = "sleep";
    pub const PROGRESS: &str = "progress";
    pub const NOTE: &str = "note";
    pub const HIDE: &str = "hide";
    pub const REMIND: &str = "remind";
    pub const FORGET: &str = "forget";
}

/// A plugin's entry points, as a host takes them. A built-in plugin is called through the same
/// table as a loaded one.
#[derive(Clone, Copy)]
pub struct Table(TableRef);

impl Table {
    /// The table of a plugin that is linked into this program.
    pub fn of<P: Plugin>() -> Self {
        Self(adapter::table::<P>().leak_into_prefix())
    }

    #[doc(hidden)]
    pub fn from_raw(table: TableRef) -> Self {
        Self(table)
    }

    #[doc(hidden)]
    pub fn call<T: DeserializeOwned>(self, operation: &str, input: &impl Serialize) -> Result<T> {
        let answer = self.0.call()(operation.into(), endpoint::encode(input)?.as_slice().into());
        decode(&endpoint::received(answer)?.json)
    }

    #[doc(hidden)]
    pub fn locate(self, address: &Address) -> Result<Location> {
        self.call(operation::LOCATE, address)
    }

    #[doc(hidden)]
    pub fn read_configuration(self, text: &str) -> Result<Configuration> {
        let answer = self.0.call()(operation::READ_CONFIGURATION.into(), text.as_bytes().into());
        let mut configuration: Configuration = decode(&endpoint::received(answer)?.json)?;
        for resource in &mut configuration.resources {
            if let Some(source) = resource.span.take().and_then(|(start, end)| text.get(start..end))
            {
                resource.source = source.to_owned();
            }
        }
        Ok(configuration)
    }

    #[doc(hidden)]
    pub fn normalise(
        self,
        name: &str,
        text: &str,
        side: Side,
        context: &str,
    ) -> Result<Option<String>> {
        let answer =
            self.0.normalise()(name.into(), text.into(), side == Side::Have, context.into());
        Ok(endpoint::received(answer)?.into_option().map(Into::into))
    }

    #[doc(hidden)]
    pub fn connect(self, target: &Target, host: impl Service) -> Result<Caller> {
        let session = self.0.connect()(endpoint::encode(target)?.as_slice().into(), serve(host));
        endpoint::received(session).map(Caller::new)
    }
}

/// What a shared library exports.
pub type Header = LibHeader;

pub const fn header<P: Plugin>() -> Header {
    extern "C" fn load<P: Plugin>() -> RootModuleResult {
        abi_stable::library::__call_root_module_loader(|| Table::of::<P>().0)
    }
    #[allow(unsafe_code)]
    // SAFETY: `load` returns a `TableRef`, the type that the header is told to describe.
    unsafe {
        LibHeader::from_constructor::<TableRef>(load::<P>, CheckTypeLayout::Yes)
    }
}
