//! The plugins that the `trueup` command and the Python package have built in.

use trueup_sdk::Table;

/// Each of them, as a host takes it.
pub fn plugins() -> [Table; 3] {
    [
        Table::of::<trueup_azure::Azure>(),
        Table::of::<trueup_bigip::BigIp>(),
        Table::of::<trueup_f5os::F5os>(),
    ]
}
