//! `measure OUTPUT PROGRAM [ARGUMENT]...` runs a program with its output in a file, and prints
//! its CPU milliseconds and peak bytes.
//!
//! A child's peak starts at its parent's, so the parent has to be as small as this.

use std::fs::File;
use std::process::Command;

use wait4::Wait4;

/// A program that has turned quadratic must not hold up the rest.
const MOST_CPU_SECONDS: u64 = 120;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let [output, program, arguments @ ..] = &words[..] else {
        return Err("name an output file and a program".into());
    };
    rlimit::Resource::CPU.set(MOST_CPU_SECONDS, MOST_CPU_SECONDS)?;
    let ended =
        Command::new(program).args(arguments).stdout(File::create(output)?).spawn()?.wait4()?;
    // To trueup, 1 is "there are changes".
    if !matches!(ended.status.code(), Some(0 | 1)) {
        return Err(
            format!("it ended with {}; the limit is {MOST_CPU_SECONDS} s", ended.status).into()
        );
    }
    let cpu = ended.rusage.utime + ended.rusage.stime;
    println!("{} {}", cpu.as_secs_f64() * 1e3, ended.rusage.maxrss);
    Ok(())
}
