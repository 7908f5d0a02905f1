//! Runs the real `trueup` through seeded faults, and judges it by the simulators' own stores.
//!
//! A seed makes a `world`, applies its manifest through `trouble`, and then again in peace. Each
//! `run` leaves a `record`, which the `oracle` judges. Some seeds undo the apply in between, and
//! `reversal` judges that.

mod oracle;
mod record;
mod reversal;
mod run;
mod seed;
mod shown;
mod tree;
mod trouble;
mod vendors;
mod world;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use clap::Parser;

const PROGRESS_EVERY: usize = 1000;

#[derive(Parser)]
struct Args {
    /// The program to try
    trueup: PathBuf,
    /// How many seeds to run
    #[arg(long)]
    seeds: u64,
    /// The first of them
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many run at once. A seed spends most of its time waiting
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
    /// Print the story of a seed that passes, too
    #[arg(long)]
    verbose: bool,
}

fn main() -> std::io::Result<ExitCode> {
    let args = Args::parse();
    let (trueup, started) = (args.trueup.canonicalize()?, Instant::now());
    let (next, (sender, results)) = (AtomicU64::new(args.from), mpsc::channel());
    let (mut failed, mut totals) = (Vec::new(), BTreeMap::<_, usize>::new());
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, args.jobs.into()) {
            let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut seeds = seeds.take_while(|seed| seed - args.from < args.seeds);
            let trueup = &trueup;
            scope.spawn(move || {
                seeds.try_for_each(|it| sender.send((it, seed::try_one(trueup, it))).ok())
            });
        }
        for (done, (seed, (story, verdict))) in (1..).zip(results) {
            // A seed fixes every choice but not the timing, so its story is told while it is known.
            if args.verbose || verdict.is_err() && failed.is_empty() {
                println!("{}", story.lines.join("\n"));
            }
            if let Err(fault) = verdict {
                println!("seed {seed} FAILED: {fault}");
                let kind = fault.split(": ").nth(1).unwrap_or(&fault);
                *totals.entry(format!("FAILED: {kind}")).or_default() += 1;
                failed.push(seed);
            }
            story.counted.into_iter().for_each(|what| *totals.entry(what).or_default() += 1);
            if done % PROGRESS_EVERY == 0 {
                println!("{done} seeds, {} failed", failed.len());
            }
        }
    });
    for (what, count) in totals.iter() {
        println!("{count:>8}  {what}");
    }
    println!("{} seeds in {:.0?}: {} failed", args.seeds, started.elapsed(), failed.len());
    let Some(first) = failed.first() else { return Ok(ExitCode::SUCCESS) };
    println!("Replay one with `cargo xtask soak --replay {first}`.");
    Ok(ExitCode::FAILURE)
}
