//! The `trueup` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::BySize = allocator::BySize;

fn main() -> std::process::ExitCode {
    allocator::set_up();
    trueup_cli::run(std::env::args_os()).into()
}
