//! One run of `trueup`, with every request passing through here.

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use trueup_sim::Held;

use crate::record::{Author, Moment, Record};
use crate::seed::Story;
use crate::shown;
use crate::trouble::{Fault, Trouble, When};
use crate::vendors::Purpose;
use crate::world::World;

const PROMPT: &str = "[y/N] ";
const ACKNOWLEDGEMENT: &str = "Stopping.";
/// Far more than any of the limits that the run is given.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
/// Longer than any token or transaction lives.
const AN_AGE: Duration = Duration::from_secs(2 * 3600);

enum Event {
    Request(Box<Held>),
    Said(Vec<u8>),
    Ended,
}

struct Run<'r> {
    world: &'r World,
    trouble: Trouble,
    story: &'r mut Story,
    child: Child,
    record: Record,
    store: Value,
    /// Its standard error so far.
    said: String,
    /// Whether no request can have been on its way when trueup acknowledged a signal.
    is_in_step: bool,
    /// The paths of the writes so far.
    written: Vec<String>,
    hung: Vec<Held>,
    /// Each with the number of requests that will overtake it.
    late: Vec<(usize, Held)>,
    /// What is answered once a signal has been acknowledged.
    withheld: Option<Held>,
}

pub(crate) fn run(
    command: &mut Command,
    world: &World,
    trouble: Trouble,
    is_serial: bool,
    record: Record,
    story: &mut Story,
) -> io::Result<Record> {
    let (sender, events) = mpsc::channel();
    let requests = sender.clone();
    world.sim.intercept(move |held| drop(requests.send(Event::Request(Box::new(held)))));
    let output = tempfile::NamedTempFile::new()?;
    command.stdin(Stdio::piped()).stdout(File::create(&output)?).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let stderr = child.stderr.take();
    std::thread::spawn(move || stderr.map(|it| listen(it, &sender)));

    let mut run = Run {
        world,
        is_in_step: is_serial && !trouble.may_hang(),
        trouble,
        story,
        child,
        record,
        store: Value::Null,
        said: String::new(),
        written: Vec::new(),
        hung: Vec::new(),
        late: Vec::new(),
        withheld: None,
    };
    run.observe(Author::Other);
    run.trouble.at_start.into_iter().for_each(|name| run.switch_on(name));
    loop {
        match events.recv_timeout(LONGEST_SILENCE) {
            Ok(Event::Request(held)) => run.meet(*held),
            Ok(Event::Said(bytes)) => run.hear(&String::from_utf8_lossy(&bytes)),
            Ok(Event::Ended) => break,
            Err(_) => {
                run.child.kill().and_then(|()| run.child.wait())?;
                return Err(io::Error::other("it hangs"));
            }
        }
    }
    run.record.status = run.child.wait()?.code();
    run.record.report = serde_json::from_slice(&std::fs::read(output)?).unwrap_or_default();
    Ok(run.end())
}

fn listen(mut stderr: ChildStderr, events: &Sender<Event>) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        drop(events.send(Event::Said(buffer[..count].to_vec())));
    }
    drop(events.send(Event::Ended));
}

impl Run<'_> {
    fn hear(&mut self, text: &str) {
        self.said += text;
        if self.is_stopping() {
            self.withheld.take().iter_mut().for_each(Held::answer);
        } else if self.record.approved_at.is_none() && self.said.contains(PROMPT) {
            self.story.tell(&self.said);
            (0..self.trouble.edits_at_prompt).for_each(|_| self.meddle());
            self.record.plan = shown::read(&self.said);
            self.record.approved_at = Some(self.record.moments.len() - 1);
            // It may have been killed.
            drop(self.child.stdin.take().map(|mut input| input.write_all(b"y\n")));
        }
    }

    fn is_stopping(&self) -> bool {
        self.said.contains(ACKNOWLEDGEMENT)
    }

    fn meet(&mut self, mut held: Held) {
        self.late.iter_mut().for_each(|(overtakers, _)| *overtakers -= 1);
        self.serve_late(|overtakers| overtakers == 0);
        let is_write = self.note(&held);
        let is_approved = self.record.approved_at.is_some();
        let mut fault = self.trouble.strike(is_approved, is_write);
        // Nothing can be done about a step of a series that arrives after the later ones.
        let mut in_series = self.world.items.iter().filter(|it| it.family.interrupted.is_some());
        if fault == Some(Fault::Late)
            && (!is_write || in_series.any(|item| held.path().contains(&item.name)))
        {
            fault = Some(Fault::Drop(When::Before));
        }
        let Some(ending) = self.trouble.ending(is_approved) else {
            return self.handle(held, fault);
        };
        self.story.tell(format!("{} {}", held.method(), held.path()));
        self.story.count(format!("signal: {}", ending.signal));
        if ending.signal != Signal::SIGKILL || ending.when == When::After {
            self.serve(&mut held);
        }
        if ending.signal == Signal::SIGKILL && self.trouble.rng.bool() {
            // So that it dies between two requests, too.
            held.answer();
            std::thread::sleep(Duration::from_micros(self.trouble.rng.u64(..2000)));
        }
        // The child has not been waited for, so the id is still its own.
        kill(Pid::from_raw(self.child.id().cast_signed()), ending.signal).expect("our own child");
        self.withheld = Some(held);
    }

    /// Records that a request was sent, and returns whether it is a write.
    fn note(&mut self, held: &Held) -> bool {
        let path = held.path();
        if held.method() != "GET" {
            self.record.sent.push(format!("{path} {}", String::from_utf8_lossy(held.body())));
        }
        let is_listing = |scope: &str| held.method() == "GET" && path.ends_with(scope);
        let mut scopes = self.world.vendor.families.iter().filter_map(|family| family.scope);
        if !self.world.prunes && scopes.any(is_listing) {
            self.story.count(format!("bulk reads: {}", self.world.vendor.name));
        }
        let is_write = (self.world.vendor.purpose)(held) == Purpose::Write;
        if is_write {
            let is_under_way =
                self.written.iter().any(|it| it.starts_with(path) || path.starts_with(it));
            if self.is_in_step && self.is_stopping() && !is_under_way {
                self.record.written_after_stop.push(format!("{} {path}", held.method()));
            }
            self.written.push(path.into());
        }
        is_write
    }

    fn handle(&mut self, mut held: Held, fault: Option<Fault>) {
        self.story.tell(format!("{} {}", held.method(), held.path()));
        let Some(fault) = fault else {
            self.serve(&mut held);
            return held.answer();
        };
        self.story.count(match fault {
            Fault::Named(name) => format!("fault: {} {name}", self.world.vendor.name),
            _ => format!("fault: {fault:?}"),
        });
        match fault {
            Fault::Restart | Fault::ExpireTokens => self.world.sim.skip(AN_AGE),
            Fault::Named(name) => self.switch_on(name),
            Fault::Edit => self.meddle(),
            _ => {}
        }
        match fault {
            Fault::Drop(When::Before) | Fault::Hang(When::Before) => {}
            Fault::Page(_, When::Before) | Fault::Restart | Fault::Late => {}
            _ => self.serve(&mut held),
        }
        match fault {
            Fault::Drop(_) => return,
            Fault::Hang(_) => return self.hung.push(held),
            Fault::Break => held.break_after(self.trouble.rng.f64()),
            Fault::Shorten => held.shorten(self.trouble.rng.f64()),
            Fault::Page(status, _) => held.replace_with_page(status),
            _ => {}
        }
        held.answer();
        if fault == Fault::Late {
            self.late.push((self.trouble.rng.usize(1..12), held));
        }
    }

    fn serve(&mut self, held: &mut Held) {
        let status = held.serve();
        self.story.tell(format!("    {status}"));
        match (self.world.vendor.purpose)(held) {
            Purpose::Write => self.record.is_unsaved |= self.observe(Author::Trueup),
            Purpose::Save => self.record.is_unsaved &= status != 200,
            Purpose::Other => {}
        }
    }

    fn serve_late(&mut self, is_due: impl Fn(usize) -> bool) {
        for (_, mut held) in Vec::from_iter(self.late.extract_if(.., |(left, _)| is_due(*left))) {
            let status = held.serve();
            self.story.tell(format!("late: {} {} {status}", held.method(), held.path()));
            self.observe(Author::Trueup);
        }
    }

    fn switch_on(&mut self, name: &str) {
        let setting = format!("{name}={}", self.trouble.rng.u8(1..=4));
        self.world.sim.set_fault(&setting).expect("a known fault");
    }

    fn meddle(&mut self) {
        // An edit would end what trueup has under way, and be blamed for it.
        self.world.settle();
        self.observe(Author::Trueup);
        let name = self.world.meddle(&mut self.trouble.rng);
        self.story.tell(format!("someone else writes {name}"));
        if self.observe(Author::Other) {
            self.story.count("edit by someone else");
        }
    }

    /// Returns whether the store has changed.
    fn observe(&mut self, author: Author) -> bool {
        let store = self.world.sim.store();
        if store == self.store {
            return false;
        }
        let state = (self.world.vendor.tree)(&store);
        let before = self.record.moments.last();
        let changes = before.map(|before| before.state.changes_to(&state)).unwrap_or_default();
        for path in &changes {
            self.story.tell(format!("    {author:?} changed {}", path.join(" ")));
        }
        self.store = store;
        self.record.moments.push(Moment { state, changes, author });
        true
    }

    /// What is still under way takes effect, and the simulator recovers.
    fn end(mut self) -> Record {
        let vendor = self.world.vendor;
        for name in [vendor.throttles, vendor.quirks, vendor.starting].concat() {
            self.world.sim.set_fault(&format!("{name}=0")).expect("a known fault");
        }
        self.serve_late(|_| true);
        // Only the first unit of a pair is watched, so the next run has to find it active.
        if let Some(second) = self.world.sim.peer() {
            second.console(
                "POST",
                "/mgmt/tm/sys/failover",
                Some(&json!({"command": "run", "standby": true})),
            );
        }
        self.world.settle();
        self.observe(Author::Trueup);
        self.story.tell(self.said.rsplit(PROMPT).next().unwrap_or_default());
        self.story.tell(format!("status {:?}: {}", self.record.status, self.record.report));
        Record { writes: self.written.len(), ..self.record }
    }
}
