//! The `trueup` command.

fn main() -> std::process::ExitCode {
    trueup_cli::run(std::env::args_os()).into()
}
