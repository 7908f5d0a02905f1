"""Simulators and playbook runs. `TRUEUP` names the binary that serves the simulators."""

import base64
import json
import os
import re
import ssl
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest

HERE = Path(__file__).parent


class Simulator:
    def __init__(self, vendor, flags, log):
        command = [os.environ["TRUEUP"], "sim", vendor, "--log", log, *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        self.target = json.loads(self.process.stdout.readline())
        self.port = int(self.target["url"].rpartition(":")[2])
        self._log, self._taken = log, 0

    def manifest(self, *resources):
        return {"targets": {"lab": self.target}, "resources": list(resources)}

    def take_requests(self):
        """Those since the last call, as `METHOD path`."""
        lines = self._log.read_text().splitlines()
        new, self._taken = map(json.loads, lines[self._taken :]), len(lines)
        return [f"{it['method']} {it['path']}" for it in new]

    def take_writes(self):
        is_session = re.compile("/authn/login|/authz/tokens").search
        return [it for it in self.take_requests() if not (it[:3] == "GET" or is_session(it))]

    def send(self, method, url, headers=None, body=None):
        """The status, headers and body, with no help from trueup."""
        context = ssl.create_default_context(cafile=self.target["ca_file"])
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        request = urllib.request.Request(url, body or None, headers or {}, method=method)
        try:
            reply = urllib.request.build_opener(*handlers).open(request)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            return reply.status, dict(reply.headers), reply.read()

    def get(self, path):
        if "token" in self.target:
            login = f"Bearer {self.target['token']}"
        else:
            pair = f"{self.target['username']}:{self.target['password']}"
            login = f"Basic {base64.b64encode(pair.encode()).decode()}"
        status, _, body = self.send("GET", self.target["url"] + path, {"Authorization": login})
        assert status in (200, 404)
        return json.loads(body) if status == 200 else None


@pytest.fixture
def simulator(tmp_path):
    started = []

    def start(vendor, *flags):
        started.append(Simulator(vendor, flags, tmp_path / f"requests-{len(started)}.jsonl"))
        return started[-1]

    yield start
    for it in started:
        it.process.terminate()
        it.process.communicate()


class Played:
    def __init__(self, output):
        self.output = output
        # Ansible wraps its warnings.
        self.words = " ".join(output.split())
        lines = re.findall(
            r"^(?:ok|changed|fatal): \[device\].*? => (\{.*\})$", output, re.MULTILINE
        )
        self.results = [json.loads(line) for line in lines]
        self.changed = [result["changed"] for result in self.results]


@pytest.fixture
def ansible(tmp_path):
    """Runs one of Ansible's programs, away from this machine's own settings."""
    programs = Path(sys.executable).parent

    def run(program, *arguments, **variables):
        environment = {
            "PATH": f"{programs}{os.pathsep}{os.defpath}",
            "HOME": str(tmp_path),
            "LC_ALL": "C.UTF-8",
            "ANSIBLE_COLLECTIONS_PATH": str(HERE / "collections"),
            "ANSIBLE_LIBRARY": str(HERE.parents[2] / "examples/ansible/library"),
            "ANSIBLE_DEPRECATION_WARNINGS": "false",
            "PYTHONWARNINGS": "ignore",
            # Where the package is, unless it is installed.
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
            **variables,
        }
        done = subprocess.run(
            [programs / program, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return run


@pytest.fixture
def play(ansible, tmp_path):
    def run(tasks, *flags, variables=None, **environment):
        variables = {
            "ansible_connection": "local",
            "ansible_python_interpreter": sys.executable,
            **(variables or {}),
        }
        playbook = tmp_path / "playbook.yml"
        play = {"hosts": "device", "gather_facts": False, "vars": variables, "tasks": tasks}
        playbook.write_text(json.dumps([play]))
        arguments = ["-v", "-i", "device,", playbook, *flags]
        played = Played(ansible("ansible-playbook", *arguments, **environment))
        assert len(played.results) == len(tasks), played.output
        return played

    return run


@pytest.fixture
def httpapi():
    """The variables of a play that connects to a simulator."""
    return lambda sim, network_os="stand_in.f5os.f5os": {
        "ansible_connection": "ansible.netcommon.httpapi",
        "ansible_network_os": network_os,
        "ansible_host": "127.0.0.1",
        "ansible_httpapi_port": sim.port,
        "ansible_user": sim.target["username"],
        "ansible_password": sim.target["password"],
        "ansible_httpapi_use_ssl": True,
        "ansible_httpapi_use_proxy": False,
        "ansible_httpapi_ca_path": sim.target["ca_file"],
    }
