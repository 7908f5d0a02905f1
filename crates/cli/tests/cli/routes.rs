//! Where a credential goes: through which proxy, and never after a link to another origin.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use trueup_testkit::{Mock, Seen};

use crate::Ran;
use crate::certificates::{showing, simulators_fingerprint};
use crate::vendors::{Lab, for_each_vendor, is_write, refusal};

const LOGIN: &str = "me:Marked%40proxy";

/// Wants `LOGIN`, and leads to one simulator whatever it is asked for.
struct Proxy {
    port: u16,
    asked: mpsc::Receiver<Seen>,
}

impl Proxy {
    fn start(lab: &Lab, tls: Option<Arc<ServerConfig>>) -> Self {
        let (listener, (log, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let (port, simulator) =
            (listener.local_addr().unwrap().port(), lab.origin().replace("https://", ""));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, simulator, tls) = (log.clone(), simulator.clone(), tls.clone());
                let socket = stream.try_clone().unwrap();
                std::thread::spawn(move || {
                    match tls.map(|it| ServerConnection::new(it).unwrap()) {
                        Some(tls) => {
                            tunnel(StreamOwned::new(tls, stream), &socket, &simulator, &log)
                        }
                        None => tunnel(stream, &socket, &simulator, &log),
                    }
                });
            }
        });
        Self { port, asked }
    }

    fn url(&self, login: &str) -> String {
        format!("http://{login}@127.0.0.1:{}", self.port)
    }

    /// Whether it has been asked for a tunnel since the last call. It is shown nothing else.
    fn was_used(&self) -> bool {
        let check =
            |seen: &Seen| assert!(seen.method == "CONNECT" && seen.headers.len() <= 3, "{seen:?}");
        self.asked.try_iter().inspect(check).count() > 0
    }
}

fn tunnel(
    mut client: impl Read + Write,
    socket: &TcpStream,
    simulator: &str,
    log: &mpsc::Sender<Seen>,
) -> io::Result<()> {
    let seen = Seen::receive(&mut client).ok_or(ErrorKind::UnexpectedEof)?;
    let expected = format!("Basic {}", BASE64_STANDARD.encode("me:Marked@proxy"));
    let is_admitted = seen.headers.get("proxy-authorization") == Some(&expected);
    drop(log.send(seen));
    if !is_admitted {
        return client.write_all(b"HTTP/1.1 407 No\r\n\r\n");
    }
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let mut server = TcpStream::connect(simulator)?;
    for socket in [socket, &server] {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(Duration::from_millis(1)))?;
    }
    // A TLS stream cannot be split between two threads, so the directions take turns.
    let is_quiet = |copied: io::Result<u64>| {
        copied.is_err_and(|it| matches!(it.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut))
    };
    while is_quiet(io::copy(&mut client, &mut server))
        && is_quiet(io::copy(&mut server, &mut client))
    {}
    Ok(())
}

#[test]
fn a_targets_proxy_carries_a_verified_tunnel_and_its_password_is_a_secret() {
    for_each_vendor(|lab| {
        let proxy = Proxy::start(lab, None);
        lab.want(&[lab.with_text("Marked@proxy")]);
        let run = |keys: Value, status| {
            let ran = lab.target(keys).run("apply . --yes -v").exits(status);
            assert!(!format!("{ran:?}").contains("Marked"), "{ran:?}");
            ran.err
        };
        let refused = run(json!({"proxy": proxy.url("other:Marked@proxy")}), 2);
        assert!(
            refused.contains(&format!("the proxy http://127.0.0.1:{}", proxy.port)),
            "{refused}"
        );
        assert!(
            run(json!({"proxy": proxy.url(LOGIN), "ca_file": null}), 2).contains("not trusted")
        );
        for mistake in [proxy.url("me:Marked/1"), proxy.url(LOGIN).replace("http", "socks5")] {
            assert!(run(json!({"proxy": mistake}), 2).contains("`proxy` is neither"));
        }
        assert!(proxy.was_used() && lab.simulator.take_exchanges().is_empty());
        run(json!({"proxy": proxy.url(LOGIN)}), 0);
        assert!(proxy.was_used());

        let plain = lab.front(|_| None);
        run(json!({"proxy": proxy.url(LOGIN), "url": plain.origin}), 0);
        assert!(!proxy.was_used());
    });
}

#[test]
fn the_environments_proxy_is_used_unless_the_target_is_local_or_has_its_own() {
    for_each_vendor(|lab| {
        let [proxy, own] = [(); 2].map(|()| Proxy::start(lab, None));
        lab.want(&[lab.with_text("Marked@proxy")]);
        // This name is reserved for loopback, but only the proxy is asked for it.
        let named =
            json!({"url": "https://lab.localhost", "tls_fingerprint": simulators_fingerprint(lab)});
        let mut with_own = named.clone();
        with_own["proxy"] = own.url(LOGIN).into();
        for (keys, expected) in
            [(named, [true, false]), (with_own, [false, true]), (json!({}), [false; 2])]
        {
            let mut command = lab.target(keys).command("plan . -v");
            command.env_remove("NO_PROXY").env_remove("no_proxy");
            let ran = Ran::of(command.env("HTTPS_PROXY", proxy.url(LOGIN)), "").exits(0);
            assert_eq!([proxy.was_used(), own.was_used()], expected);
            assert!(!format!("{ran:?}").contains("Marked"), "{ran:?}");
        }
        let overridden = json!({"defaults": {lab.plugin: {"proxy": own.url(LOGIN)}}});
        lab.target(json!({"proxy": false})).file("defaults.json", overridden.to_string());
        assert!(lab.folder.run("plan .").status == 0 && !own.was_used());
    });
}

#[test]
fn an_https_proxy_needs_an_authority_even_when_the_target_is_pinned() {
    let lab = Lab::start("f5os");
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let tls = showing(made.cert.der(), &made.signing_key, &rustls::version::TLS13);
    let proxy = Proxy::start(&lab, Some(tls));
    lab.folder.file("proxy.pem", made.cert.pem());
    for (ca_file, status) in [(None, 2), (Some("proxy.pem"), 0)] {
        let keys = json!({
            "proxy": format!("https://{LOGIN}@localhost:{}", proxy.port),
            "tls_fingerprint": simulators_fingerprint(&lab),
            "ca_file": ca_file,
        });
        let ran = lab.target(keys).run("plan .").exits(status);
        assert_eq!(ran.err.contains("certificate of localhost is not trusted"), status == 2);
        assert_eq!(proxy.was_used(), status == 0);
    }
}

#[test]
fn no_redirect_takes_a_login_a_read_or_a_write_to_another_origin() {
    let moments: [fn(&Seen) -> bool; 3] = [
        |_| true,
        |seen| ["~web", "/config", "resourceGroups"].iter().any(|it| seen.url.contains(it)),
        is_write,
    ];
    for_each_vendor(|lab| {
        let elsewhere = Mock::replying(vec![refusal(400, "elsewhere")]);
        for (status, scheme) in [(302, "http:"), (307, "http:"), (308, "")] {
            for is_redirected in moments {
                let link = elsewhere.origin.replace("http:", scheme) + "/moved";
                let redirect = json!({"status": status, "headers": {"Location": link}});
                let front = lab.front(move |seen| is_redirected(seen).then(|| redirect.clone()));
                lab.target(json!({"url": front.origin})).run("apply . --yes").exits(2);
                assert!(front.take_seen().iter().any(is_redirected));
            }
        }
        assert!(elsewhere.take_seen().is_empty());
    });
}

#[test]
fn no_link_in_a_reply_is_followed_to_another_origin() {
    for_each_vendor(|lab| {
        let elsewhere = Mock::replying(vec![refusal(400, "elsewhere")]);
        let (relay, link) = (lab.relay("http"), elsewhere.origin.clone());
        let front = Mock::start(move |seen| {
            let mut reply = relay(seen);
            let body = reply["body"].as_str().unwrap().replace("https://localhost", &link);
            if let Ok(Value::Object(mut body)) = serde_json::from_str(&body) {
                let is_list = body.contains_key("items") || body.contains_key("value");
                body.extend(is_list.then(|| ("nextLink".into(), format!("{link}/next").into())));
                reply["body"] = body.into();
            }
            for header in
                ["location", "azure-asyncoperation"].into_iter().filter(|_| is_write(seen))
            {
                reply["headers"][header] = format!("{link}/status").into();
            }
            reply
        });
        let folder = lab.target(json!({"url": front.origin}));
        let said = [folder.run("apply . --yes").err, folder.run(&lab.import()).err];
        // Only Azure's links name a real host. BIG-IP's stand for the device, and F5OS has none.
        let refusals = said.iter().filter(|it| it.contains("refused to follow a link")).count();
        assert_eq!(refusals, if lab.plugin == "azure" { 2 } else { 0 }, "{said:?}");
        assert!(front.take_seen().iter().any(is_write) && elsewhere.take_seen().is_empty());
    });
}

#[test]
fn a_token_service_cannot_redirect_a_client_secret() {
    let (lab, elsewhere) = (Lab::start("azure"), Mock::replying(vec![refusal(400, "elsewhere")]));
    let login =
        Mock::replying(vec![json!({"status": 307, "headers": {"Location": elsewhere.origin}})]);
    let target = json!({
        "token": null, "tenant_id": "t", "client_id": "c", "client_secret": "s", "authority": login.origin,
    });
    assert!(lab.target(target).run("plan .").exits(2).err.contains("HTTP 307"));
    assert!(elsewhere.take_seen().is_empty());
}
