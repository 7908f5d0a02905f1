//! The native part of the Python package `trueup`.
//!
//! Values cross as JSON text, and the package's Python files give them their types. The GIL is
//! held only to cross, and to call back into Python.

mod comparators;
mod errors;
mod host;
mod http;
mod merge;
mod signals;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::host::Host;
    #[pymodule_export]
    use crate::merge::map_and_compare;

    /// The `trueup` command.
    #[pyo3::pyfunction]
    fn run_command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| trueup_cli::run(arguments))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
