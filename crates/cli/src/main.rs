//! The `trueup` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::BySize = allocator::BySize;

fn main() -> std::process::ExitCode {
    trueup_cli::run(std::env::args_os()).into()
}
