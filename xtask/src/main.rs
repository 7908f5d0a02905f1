//! Chores of the workspace: `cargo xtask --help`.

mod api;
mod bench;
mod checks;
mod dist;
mod estate;
mod examples;
mod fuzz;
mod packages;
mod peers;
mod python;
mod simulator;
mod soak;
mod speed;
mod tools;
mod vendor_test;

use std::path::PathBuf;

use clap::Parser;

use crate::tools::Profile;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "Chores of the trueup workspace")]
enum Chore {
    /// Run the tests of Rust, Python and Ansible, and a few seeded fault runs
    Test,
    /// Run what is too slow for CI: loaded plugins, packages, the wheel, instructions, faults and the API
    ReleaseCheck,
    /// Build the wheel, and test it by itself and with two versions of Ansible
    TestPython(Profile),
    /// Package the crates, and run the demo from a git install and from the release archive
    TestPackages(Profile),
    /// Run rustfmt and clippy, and ruff and mypy on the Python code
    Lint,
    /// Run a plugin through its cases and its simulator, built in and loaded
    VendorTest {
        /// By default, all of them
        #[arg(value_parser = vendor_test::VENDORS)]
        name: Option<String>,
        /// Also run the vendor's own clients against the simulator. Installs them with pip
        #[arg(long)]
        peers: bool,
    },
    /// Apply generated manifests through seeded faults, and judge by the simulators' own stores
    Soak(soak::Seeds),
    /// Measure whole runs of `trueup diff` against only parsing the same files
    Speed {
        /// The length of each workload's list
        #[arg(long, default_value_t = 100_000)]
        elements: usize,
        /// Paired runs to take the median of
        #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(1..))]
        runs: u8,
    },
    /// Run the benchmarks, alone or beside another revision
    Bench(bench::Bench),
    /// Count instructions with valgrind, and fail on a rise of more than 5% over the baseline
    Instructions {
        /// Instead, make the counts the new baseline
        #[arg(long)]
        record: bool,
    },
    /// Find the functions that a diff runs, for the linker to gather. Needs valgrind
    HotCode,
    /// Measure plans of many pools on simulated BIG-IPs, and the same in Ansible
    Estate {
        /// Measure just one of the two. Ansible is installed with pip
        #[arg(long)]
        only: Option<estate::Part>,
    },
    /// Fuzz the parsers, one target after another. Needs cargo-fuzz and a C++ compiler
    Fuzz {
        /// By default, all of them
        #[arg(value_parser = fuzz::names())]
        target: Option<String>,
        /// How long to run each
        #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
    },
    /// Build a release, and pack it with the shared libraries, completions and licences
    Dist,
    /// Compare the libraries' public API with a git revision's, and fail if it breaks a program
    Api {
        #[arg(long, value_name = "REV", default_value = api::RELEASED)]
        against: String,
    },
    /// Generate the BIG-IP catalogue, and the simulator's plain types, again
    BigipCatalogue {
        /// The folder of recorded data
        #[arg(default_value = "../shared/recorded")]
        recorded: PathBuf,
    },
    /// Generate the Azure plugin's facts again from Microsoft's SDK packages
    AzureFacts {
        /// Instead, generate the schema from this clone of Azure/bicep-types-az
        #[arg(long, value_name = "GIT_DIRECTORY")]
        bicep_types: Option<PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Test => checks::test(),
        Chore::ReleaseCheck => checks::release(),
        Chore::TestPython(profile) => python::test(profile),
        Chore::TestPackages(profile) => packages::test(profile),
        Chore::Api { against } => api::run(&against),
        Chore::Lint => checks::lint(),
        Chore::VendorTest { name, peers } => vendor_test::run(name.as_deref(), peers),
        Chore::Soak(seeds) => soak::run(&seeds),
        Chore::Speed { elements, runs } => speed::run(elements, runs.into()),
        Chore::Bench(bench) => bench.run(),
        Chore::Instructions { record } => bench::instructions::run(record),
        Chore::HotCode => bench::hot_code::record(),
        Chore::Fuzz { target, seconds } => fuzz::targets(target.as_deref(), seconds),
        Chore::Dist => {
            dist::build(Profile::RELEASE).map(|archive| println!("{}", archive.display()))
        }
        Chore::Estate { only } => estate::run(only),
        Chore::BigipCatalogue { recorded } => tools::run(
            tools::command("python3").arg("xtask/bigip-catalogue/generate.py").arg(recorded),
        ),
        Chore::AzureFacts { bicep_types: Some(clone) } => {
            tools::run(tools::command("python3").arg("xtask/azure-facts/schema.py").arg(clone))
        }
        Chore::AzureFacts { bicep_types: None } => {
            tools::run(tools::command("python3").arg("xtask/azure-facts/generate.py"))
        }
    }
}
