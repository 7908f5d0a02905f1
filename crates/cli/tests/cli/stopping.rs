//! Signals, limits on waiting, files and closed pipes.
//!
//! A wait that has to end is given a day, so a test that misses its point never ends.

use std::fs::{Permissions, set_permissions};
use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use trueup_sim::{Held, Simulator};

use crate::outcomes::*;
use crate::{Folder, Ran, read_until};

const VLANS: &str = "[{kind: vlan, params: {id: 10}}, {kind: vlan, params: {id: 20}}]";

/// Starts an apply, and returns once it waits for the first request that `picks` picks.
fn until(folder: &Folder, simulator: &Simulator, picks: fn(&Held) -> bool) -> (Child, Held) {
    let (sender, receiver) = mpsc::channel();
    meet(simulator, picks, move |request| drop(sender.send(request)), Held::pass);
    folder.set(json!({"timeout": "24h", "retry_for": "24h", "wait_for": "24h"}));
    (folder.command(APPLY).spawn().unwrap(), receiver.recv().unwrap())
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Returns once the signal is acknowledged.
fn stop(child: &mut Child, name: &str) {
    signal(child, name);
    read_until(child, "Stopping.");
}

/// Stops an apply while it waits for a request, and then lets that request through.
fn stopped_at(folder: &Folder, simulator: &Simulator, name: &str, picks: fn(&Held) -> bool) -> Ran {
    let (mut child, request) = until(folder, simulator, picks);
    stop(&mut child, name);
    request.pass();
    Ran::ended(child).exits(2)
}

/// Runs trueup from a shell, after `setup`.
fn in_shell(folder: &Folder, setup: &str, arguments: &str) -> std::process::Output {
    let script = format!("{setup}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_trueup")]).current_dir(folder.0.path());
    shell.output().unwrap()
}

#[test]
fn a_signal_lets_the_write_under_way_end_and_starts_no_other() {
    for name in ["INT", "TERM"] {
        let (folder, simulator) = site("f5os", VLANS);
        let ran = stopped_at(&folder, &simulator, name, is_write);
        assert_eq!(ran.outcomes(), ["unknown", "skipped"]);
        assert!(ran.out.contains("the write was accepted"), "{ran:?}");
        assert!(!was_sent(&simulator, "PUT", "vlan=20"));
    }
}

#[test]
fn a_signal_during_the_last_read_keeps_its_write_from_starting() {
    let (folder, simulator) = site("f5os", VLAN);
    let is_second_read = |request: &Held| {
        static READS: AtomicU8 = AtomicU8::new(0);
        request.path().contains("vlan") && READS.fetch_add(1, Ordering::Relaxed) == 1
    };
    assert_eq!(stopped_at(&folder, &simulator, "TERM", is_second_read).outcomes(), ["skipped"]);
    assert!(!was_sent(&simulator, "PUT", ""));
}

#[test]
fn a_signal_abandons_an_open_transaction_and_logs_out() {
    let (folder, simulator) = site("bigip", POOLS);
    let before = simulator.store();
    assert_eq!(stopped_at(&folder, &simulator, "INT", is_write).outcomes(), ["skipped"; 2]);
    assert_eq!(simulator.store(), before);
    for open in ["/mgmt/tm/transaction", "/mgmt/shared/authz/tokens"] {
        assert_eq!(simulator.console("GET", open, None).1["items"], json!([]), "{open}");
    }
}

#[test]
fn what_was_committed_before_a_signal_is_still_saved() {
    let (folder, simulator) = site("bigip", POOLS);
    stopped_at(&folder, &simulator, "TERM", is_commit);
    assert!(was_sent(&simulator, "POST", "/sys/config"));
}

#[test]
fn a_tenant_that_was_stopped_for_its_change_is_deployed_again_after_a_signal() {
    let (folder, simulator) = resized_tenant();
    let ran = stopped_at(&folder, &simulator, "TERM", |it| it.method() == "PATCH");
    assert_eq!(ran.outcomes(), ["unknown"]);
    assert!(is_deployed(&simulator));
}

#[test]
fn a_signal_ends_a_wait_and_a_second_one_ends_the_process() {
    let (folder, simulator) = site("bigip", POOLS);
    simulator.set_fault("busy").unwrap();
    let ran = stopped_at(&folder, &simulator, "TERM", |it| it.method() == "GET");
    assert!(ran.out.contains("the run was stopped"), "{ran:?}");

    let (mut child, _unanswered) = until(&folder, &simulator, |_| true);
    stop(&mut child, "INT");
    signal(&child, "INT");
    assert_eq!(Ran::ended(child).exits(2).out, "");
}

#[test]
fn timeout_ends_a_reply_that_never_starts_or_never_ends() {
    for start in ["", "HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n"] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
            let mut text = start;
            while stream.write_all(text.as_bytes()).is_ok() {
                std::thread::sleep(Duration::from_millis(20));
                text = if start.is_empty() { "" } else { " " };
            }
        });
        let (folder, _simulator) = site("f5os", VLAN);
        let ran =
            folder.set(json!({"url": url, "timeout": 0.5, "retry_for": 0})).run(APPLY).exits(2);
        assert!(ran.err.contains("`timeout`"), "{ran:?}");
    }
}

#[test]
fn timeout_ends_the_wait_for_the_azure_cli() {
    let (folder, _simulator) = widget();
    folder.file("bin/az", "#!/bin/sh\nexec /bin/sleep 86400\n");
    set_permissions(folder.0.path().join("bin/az"), Permissions::from_mode(0o700)).unwrap();
    folder.set(json!({"token": null, "azure_cli": true, "timeout": 0.2}));
    let ran = Ran::of(folder.command(APPLY).env("PATH", folder.0.path().join("bin")), "").exits(2);
    assert!(ran.err.contains("the Azure CLI did not answer within 200ms"), "{ran:?}");
}

#[test]
fn settle_for_limits_reading_back() {
    for (seconds, reads_back) in [(0.0, 1), (0.3, 3)] {
        let (folder, simulator) = site("f5os", VLAN);
        let pretend = |mut write: Held| {
            write.replace_with_page(200);
            write.answer();
        };
        meet(&simulator, is_write, pretend, drop);
        let ran = folder.set(json!({"settle_for": seconds})).run(APPLY).exits(1);
        assert_eq!(ran.outcomes(), ["not-stuck"]);
        let reads = simulator.take_exchanges().into_iter().filter(|it| it.path.contains("vlan"));
        assert_eq!(reads.count(), 2 + reads_back);
    }
}

#[test]
fn the_prompt_has_a_limit() {
    let (folder, simulator) = site("f5os", VLAN);
    let mut child = folder.command("apply . --prompt-timeout 0").spawn().unwrap();
    let _silent = child.stdin.take();
    assert!(Ran::ended(child).exits(2).err.contains("no answer came"));
    assert!(!was_sent(&simulator, "PUT", ""));
}

#[test]
fn a_file_that_cannot_be_finished_leaves_the_old_one_or_none() {
    let (folder, simulator) = site("f5os", VLAN);
    let plan = "plan targets.json site.yaml --out plan.json";
    folder.run(plan).exits(0);
    let old = folder.read("plan.json");
    // Past the limit on a file's size, a write fails, or else a signal kills the process.
    for (setup, status) in
        [("trap '' XFSZ; ulimit -f 0", Some(2)), ("ulimit -c 0; ulimit -f 0", None)]
    {
        for arguments in [plan, &format!("{APPLY} --undo undo.yaml")] {
            assert_eq!(in_shell(&folder, setup, arguments).status.code(), status, "{arguments}");
        }
        assert_eq!(folder.read("plan.json"), old);
        assert!(!folder.0.path().join("undo.yaml").exists());
    }
    assert!(!was_sent(&simulator, "PUT", ""));
}

#[test]
fn plans_and_undo_files_are_private_whatever_the_umask_or_the_old_file() {
    let (folder, _simulator) = site("f5os", VLAN);
    for (setup, arguments, file) in [
        ("umask 0", "plan . --out", "plan.json"),
        ("umask 0; : > undo.yaml", &format!("{APPLY} --undo"), "undo.yaml"),
    ] {
        assert!(in_shell(&folder, setup, &format!("{arguments} {file}")).status.success());
        let mode = folder.0.path().join(file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{file}");
    }
}

#[test]
fn every_command_does_its_work_with_both_outputs_closed() {
    let (folder, simulator) = site("f5os", VLAN);
    for arguments in [
        "plan . --verbose",
        "plan . --format html",
        "apply . --yes",
        "import . --target lab",
        "schema manifest",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        Ran::of(&mut command, "").exits(0);
    }
    assert!(was_sent(&simulator, "PUT", "vlan=10"));
}
