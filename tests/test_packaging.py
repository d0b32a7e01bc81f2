import runpy
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[1]


def test_conda_and_pip_ask_for_the_same_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    wanted = [f"python{project['requires-python']}", *project["dependencies"]]
    assert [need for need in wanted if need.replace("matplotlib", "matplotlib-base") not in conda] == []


def test_start_installs_again_only_after_a_failure_or_a_change(tmp_path, monkeypatch):
    (tmp_path / "start.py").write_bytes((ROOT / "start.py").read_bytes())
    (tmp_path / "pyproject.toml").write_text("one")
    start = runpy.run_path(str(tmp_path / "start.py"))
    start["PYTHON"].parent.mkdir(parents=True)
    start["PYTHON"].touch()
    statuses = [0, 1, 0, 0, 0, 0]  # of venv and pip, in turn
    monkeypatch.setattr("subprocess.call", lambda command, cwd: statuses.pop(0))

    with pytest.raises(SystemExit, match="install failed"):
        start["install"]("")
    start["install"]("")
    start["install"]("")
    assert len(statuses) == 2
    (tmp_path / "pyproject.toml").write_text("two")
    start["install"]("")
    assert statuses == []
