"""The manual's examples work as they stand."""

import re
from pathlib import Path

import yaml

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.MULTILINE | re.DOTALL
    )


def test_the_python_page():
    examples = blocks("python.md", "python")
    assert examples
    exec("\n".join(examples), {})  # noqa: S102 - our own page


def test_the_ansible_page(simulator, play, httpapi):
    bigip, f5os = simulator("bigip"), simulator("f5os")
    provider = {"server": "127.0.0.1", "server_port": bigip.port, "validate_certs": False}
    provider |= {"user": bigip.target["username"], "password": bigip.target["password"]}
    tasks = [task for block in blocks("ansible.md", "yaml") for task in yaml.safe_load(block)]
    played = play(tasks * 2, variables=httpapi(f5os) | {"provider": provider})
    assert played.changed == [True, True, False, False]
