"""What the wheel and the Galaxy archive hold."""

import importlib
import json
import shutil
from pathlib import Path

import pytest
import trueup

INSTALLED = Path(trueup.__file__).parent
COLLECTION = INSTALLED.parent / "ansible_collections/trueup/core"


def test_the_wheel_has_its_types():
    assert (INSTALLED / "py.typed").exists() and (INSTALLED / "_native.pyi").exists()
    assert list(INSTALLED.glob("_native.abi3.*"))


@pytest.mark.parametrize("name", ["f5os_restconf_config", "resources"])
def test_each_page_lists_its_tasks_arguments(ansible, name):
    def essence(options):
        keys = ("type", "elements", "required", "default", "choices", "aliases")
        return {
            name: [it.get(key) for key in keys]
            + [essence(it.get("options") or it.get("suboptions"))]
            for name, it in (options or {}).items()
        }

    [page] = json.loads(ansible("ansible-doc", "--json", f"trueup.core.{name}")).values()
    action = importlib.import_module(f"ansible_collections.trueup.core.plugins.action.{name}")
    assert essence(page["doc"]["options"]) == essence(action.ActionModule.ARGUMENTS)
    assert "EXAMPLES" in ansible("ansible-doc", f"trueup.core.{name}")


def test_the_collection_builds_for_galaxy_and_runs_from_there(ansible, play, simulator, tmp_path):
    source = shutil.copytree(COLLECTION, tmp_path / "source")
    ansible("ansible-galaxy", "collection", "build", source, "--output-path", tmp_path)
    archive = tmp_path / f"trueup-core-{trueup.__version__}.tar.gz"
    installed = tmp_path / "installed"
    ansible(
        "ansible-galaxy", "collection", "install", archive, "--offline", "--force", "-p", installed
    )

    arguments = {"plugin": "f5os", "target": simulator("f5os").target}
    arguments["resources"] = [{"kind": "vlan", "params": {"id": 20}}]
    played = play(
        [{"trueup.core.resources": arguments}],
        ANSIBLE_COLLECTIONS_PATH=str(installed),
        ANSIBLE_COLLECTIONS_SCAN_SYS_PATH="false",
    )
    assert played.changed == [True]
