"""`diff`, `plan` and `apply`."""

import json
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trueup

WEB = "/mgmt/tm/ltm/pool/~Common~web"


def pool(name="web", **config):
    return {"uri": f"/mgmt/tm/ltm/pool/~Common~{name}", "config": config}


def test_diff_compares_as_the_vendor_means_it():
    have = {"monitor": "/Common/http and /Common/tcp "}
    assert not trueup.diff("bigip", pool(monitor="tcp and http"), have)["changed"]
    report = trueup.diff("bigip", pool(monitor="tcp"), have)
    assert report["changed"]
    assert [it["path"] for it in report["resources"][0]["changes"]] == ["/monitor"]
    assert trueup.diff("bigip", pool(), None)["resources"][0]["action"] == "create"


def test_each_mistake_is_placed_by_its_path():
    with pytest.raises(ValueError) as raised:
        trueup.diff("bigip", {"uri": WEB, "state": "gone", "confg": {}}, None)
    assert isinstance(raised.value, trueup.InvalidError)
    assert [it.place for it in raised.value.problems] == [
        "resource at /confg",
        "resource at /state",
    ]
    assert "did you mean `config`?" in str(raised.value)
    assert pickle.loads(pickle.dumps(raised.value)).problems == raised.value.problems


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: trueup.diff("nginx", pool(), None), trueup.InvalidError),
        (lambda: trueup.diff("bigip", pool(), [1]), trueup.InvalidError),
        (lambda: trueup.diff("bigip", pool(description={1, 2}), None), TypeError),
        (lambda: trueup.diff("bigip", pool(ratio=float("nan")), None), ValueError),
        (lambda: trueup.plan("missing.yaml"), trueup.InvalidError),
        (lambda: trueup.plan([]), ValueError),
        (lambda: trueup.apply({}, targets=[]), ValueError),
        (lambda: trueup.plan({}, prune=True), trueup.InvalidError),
        (lambda: trueup.Host(plugin_paths="missing.so"), trueup.InvalidError),
        (lambda: trueup.Host(comparators={"a": "exact"}), TypeError),
    ],
)
def test_bad_input_is_an_ordinary_exception(call, error):
    with pytest.raises(error):
        call()


def test_own_rules_and_comparators(tmp_path):
    def prefix(want, have):
        return None if have.description.startswith(want.description) else want.description

    (tmp_path / "rules.yaml").write_text("- {path: /slowRampTime, comparison: ignore}")
    rules = [tmp_path / "rules.yaml", {"path": "/description", "comparison": "host.prefix"}]
    host = trueup.Host(rules=rules, comparators={"prefix": prefix})
    have = {"description": "web (ops)", "slowRampTime": 1}
    assert not host.diff("bigip", pool(description="web", slowRampTime=2), have)["changed"]
    assert host.diff("bigip", pool(description="ops"), have)["changed"]
    with pytest.raises(trueup.RunError, match="`prefix` raised AttributeError"):
        host.diff("bigip", pool(description="web"), {"slowRampTime": 1})


def test_a_comparators_exception_quotes_no_value():
    def quote(want, have):
        assert (want.items, list(have)) == ([1], ["description"])
        raise LookupError(want.password)

    rules = {"path": "/description", "comparison": "host.quote"}
    resource = pool(description="a", password="hunter-2", items=[1])
    with pytest.raises(trueup.RunError, match="raised LookupError at .*test_library.py") as raised:
        trueup.Host(rules=rules, comparators={"quote": quote}).diff(
            "bigip", resource, {"description": "b"}
        )
    assert "hunter-2" not in str(raised.value.report)


def test_plan_writes_nothing_and_apply_converges(simulator, tmp_path):
    sim = simulator("bigip")
    manifest = sim.manifest(pool(description="${env:HOME}"))
    assert trueup.plan(manifest)["changed"]
    assert not trueup.apply(manifest, approve=lambda plan: plan["summary"]["update"] > 0)["changed"]
    assert sim.take_writes() == []

    assert trueup.apply(manifest)["resources"][0]["outcome"] == "applied"
    assert sim.get(WEB)["description"] == "${env:HOME}"
    assert not trueup.apply(manifest)["changed"]

    (tmp_path / "site.json").write_text(json.dumps(manifest))
    [change] = trueup.plan(tmp_path / "site.json")["resources"][0]["changes"]
    assert change["want"] != "${env:HOME}"


def test_a_failure_raises_and_keeps_the_report(simulator):
    sim = simulator("bigip")
    with pytest.raises(trueup.RunError, match="lab /mgmt/tm/ltm/pool/~Common~bad: ") as raised:
        trueup.apply(sim.manifest(pool("bad", monitor="/Common/nothing")))
    assert not raised.value.report["changed"]
    assert raised.value.report["resources"][0]["outcome"] == "failed"


def test_what_approve_raises_stops_the_run(simulator):
    sim = simulator("bigip")
    with pytest.raises(ZeroDivisionError):
        trueup.apply(sim.manifest(pool()), approve=lambda plan: 1 / 0)
    requests = sim.take_requests()
    assert requests[-1].startswith("DELETE /mgmt/shared/authz/tokens")
    assert sim.get(WEB) is None


def through(sim, before=lambda request: None):
    def send(request):
        reply = before(request) or trueup.HttpResponse(
            *sim.send(request.method, request.url, request.headers, request.body)
        )
        assert sim.target["password"] not in repr(request)
        return reply

    return send


def test_a_write_that_does_not_stick_raises(simulator):
    sim = simulator("bigip")
    trueup.apply(sim.manifest(pool(description="a")))
    swallow = through(sim, lambda it: it.method == "PATCH" and trueup.HttpResponse(200, {}, b"{}"))
    with pytest.raises(trueup.NotStuckError, match="/description did not stick"):
        trueup.apply(sim.manifest(pool(description="b")), http=swallow)


def test_ctrl_c_starts_no_new_write_and_keeps_the_report(simulator):
    sim, handled = simulator("f5os"), threading.Event()

    def interrupt(*_):
        handled.set()
        raise KeyboardInterrupt

    def interrupt_a_write(request):
        if request.method != "GET":
            os.kill(os.getpid(), signal.SIGINT)
            assert handled.wait(60)

    vlans = [{"kind": "vlan", "params": {"id": id}} for id in (10, 20, 30)]
    before = signal.signal(signal.SIGINT, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt) as raised:
            trueup.apply(sim.manifest(*vlans), http=through(sim, interrupt_a_write))
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(sim.take_writes()) == 1
    assert [it["outcome"] for it in raised.value.report["resources"]][1:] == ["skipped"] * 2


def test_the_gil_is_released_while_a_plan_waits():
    """The plan's reply comes from a Python thread, which could not run if the plan held the GIL."""

    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(404)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), NotFound) as server, ThreadPoolExecutor() as threads:
        threads.submit(server.serve_forever)
        target = {
            "plugin": "bigip",
            "url": f"http://127.0.0.1:{server.server_port}",
            "auth": "basic",
            "username": "admin",
            "password": "right-password",
            "retry_for": 0,
            "timeout": 20,
        }
        try:
            with pytest.raises(trueup.RunError, match="404"):
                trueup.plan({"targets": {"lab": target}, "resources": [pool()]})
        finally:
            server.shutdown()
