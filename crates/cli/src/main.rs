//! The `trueup` command.

use trueup_allocator as _;

fn main() -> std::process::ExitCode {
    trueup_cli::run(std::env::args_os()).into()
}
