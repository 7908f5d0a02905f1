//! `sim`.

use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::json;
use trueup_sim::{Options, Simulator};

use super::Outcome;
use crate::args::{Format, Sim};
use crate::exit::Status;
use crate::{output, prompt, render};

pub(super) fn run(args: &Sim, format: Format) -> Outcome {
    if args.list_faults {
        return list_faults(&args.name, format);
    }
    let mut options = Options::default();
    options.port = args.port;
    options.log.clone_from(&args.log);
    options.latency = Duration::from_millis(args.latency_ms.into());
    options.pair = args.pair;
    options.faults.clone_from(&args.fault);

    let stop = prompt::stop_on_signal();
    let simulator = Simulator::start(&args.name, &options)?;
    args.seed.iter().try_for_each(|file| simulator.seed(file))?;
    output::text(&format!("{}\n", simulator.target()))?;
    while !stop.load(Ordering::Relaxed) {
        std::thread::sleep(prompt::POLL);
        // Nobody asks for these here, and they would pile up.
        simulator.take_exchanges();
        simulator.peer().map(Simulator::take_exchanges);
    }
    Ok(Status::InSync)
}

fn list_faults(name: &str, format: Format) -> Outcome {
    let faults = Simulator::faults(name)?.into_iter();
    match format {
        Format::Text => {
            let rows: Vec<_> =
                faults.map(|(name, about)| [name.to_owned(), about.to_owned()]).collect();
            output::text(&render::table(&rows))?;
        }
        _ => {
            let faults: Vec<_> =
                faults.map(|(name, about)| json!({"name": name, "about": about})).collect();
            output::json(&json!({"format": 1, "faults": faults}))?;
        }
    }
    Ok(Status::InSync)
}
