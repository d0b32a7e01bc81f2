"""The commands, with lessons and pictures made here."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import nbformat
import numpy as np
import pytest
from PIL import Image

import segwidgets as sw
from segwidgets.cli import main
from segwidgets.cli.server import OPTIONS

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"
COMMAND = [sys.executable, "-m", "segwidgets"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals or file names")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def picture(name, seed=0, size=48):
    Path(name).parent.mkdir(exist_ok=True)
    Image.fromarray((sw.scene("blobs", size, 0.03, seed).image * 255).astype(np.uint8)).save(name)
    return name


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def errors(capsys):
    return [line for line in capsys.readouterr().err.splitlines() if line.strip() and "picture/s" not in line]


@pytest.mark.parametrize("method", sw.METHODS)
def test_segment_writes_results_that_its_record_reproduces(method, capsys):
    options = ["--method", method, "--detail", "0.7", "--seed", "3", "--max-side", "40"]
    assert main(["segment", picture("a.png"), "-o", "out", *options]) == 0
    assert "100%" in capsys.readouterr().err
    record = json.loads(Path("out/a.png-record.json").read_bytes())
    assert (record["method"], record["parameters"]["detail"], record["parameters"]["rng"]) == (method, 0.7, 3)
    image = sw.load_image(record["source"], record["max_side"])
    labels = sw.load_labels("out/a.png-labels.png")
    np.testing.assert_array_equal(labels, sw.segment(image, method, **record["parameters"]).labels)
    assert Image.open("out/a.png-preview.jpg").size == (80, 40)

    rows = list(csv.DictReader(Path("out/a.png-regions.csv").read_text().splitlines()))
    assert len(rows) == record["n_regions"] == labels.max() + 1
    for row in rows:
        inside = labels == int(row["label"])
        assert int(row["pixels"]) == inside.sum()
        assert [float(row["row"]), float(row["column"])] == pytest.approx(
            np.argwhere(inside).mean(0), abs=0.06
        )
        assert [int(row[c]) for c in ("red", "green", "blue")] == pytest.approx(
            image[inside].mean(0) * 255, abs=1
        )

    assert main(["segment", "a.png", "-o", "again", "--like", "out/a.png-record.json"]) == 0
    assert contents("again") == contents("out")


def test_bad_files_get_one_line_each_and_the_rest_are_done(capsys):
    Path("empty.jpg").touch()
    Path("notes.jpg").write_text("Dear diary")
    Path("cut.png").write_bytes(Path(picture("good.png")).read_bytes()[:900])
    Path("folder").mkdir()
    causes = {
        "cut.png": "is truncated",
        "empty.jpg": "is empty",
        "folder": "is a folder",
        "missing.jpg:": "No such file",
        "notes.jpg": "is not a picture",
    }
    assert main(["segment", *(name.strip(":") for name in causes), "good.png", "-o", "out"]) == 1
    lines = sorted(line for line in errors(capsys) if "s/picture" not in line)
    for line, (name, cause) in zip(lines, causes.items(), strict=True):
        assert line.startswith(f"error: {name} {cause}")
    assert {name.split("-")[0] for name in contents("out")} == {"good.png"}


@pytest.mark.parametrize(
    "option",
    ["--detail=2", "--max-side=0", "--jobs=0", "--seed=-1", "--set=colour=1", "--set=cost=3", "--like=a.png"],
)
def test_a_bad_option_is_reported_once(option, capsys):
    assert main(["segment", picture("a.png"), picture("b.png"), "-o", "out", option]) == 1
    assert len(errors(capsys)) == 1
    assert not Path("out").exists()


def test_alike_names_stay_apart_and_patterns_are_expanded():
    files = [picture(name, seed) for seed, name in enumerate(["x/a.jpg", "x/a.png", "y/A.png"])]
    assert main(["segment", "x/*", "y/A.png", "y/../x/a.jpg", "-o", "out", "--set", "n_regions=3"]) == 0
    assert len(contents("out")) == 12
    for file, stem in zip(files, ["a.jpg", "a.png", "A.png-2"], strict=True):
        labels = sw.load_labels(f"out/{stem}-labels.png")
        np.testing.assert_array_equal(labels, sw.segment(file, n_regions=3).labels)


def test_nothing_is_overwritten_unasked(capsys):
    command = ["segment", picture("a.png"), "-o", "."]
    assert main(command) == 0
    Path("a.png-regions.csv").write_text("my own notes")
    before = contents(".")
    assert main(command) == 0
    assert "1 already done" in capsys.readouterr().out
    assert main([*command, "--detail=1"]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert main(["segment", "a.png-preview.jpg", "a.png", "-o", ".", "--overwrite"]) == 1
    assert "would replace the input" in capsys.readouterr().err
    assert before.items() <= contents(".").items()

    picture("a.png", seed=1)
    assert main(command) == 1
    assert main([*command, "--overwrite"]) == 0
    np.testing.assert_array_equal(sw.load_labels("a.png-labels.png"), sw.segment("a.png").labels)


@posix_only
def test_file_names_stay_plain_text(capsys):
    good = picture('=SUM(1,2) é <b>"[x]".png')
    Path("\x1b[2J\nbad.png").touch()
    assert main(["segment", good, "\x1b[2J\nbad.png", "-o", "out"]) == 1
    assert r"error: \x1b[2J\nbad.png is empty." in errors(capsys)
    assert json.loads(Path(f"out/{good}-record.json").read_bytes())["source"] == good
    assert "=" not in Path(f"out/{good}-regions.csv").read_text()


def test_two_jobs_give_the_same_files_as_one():
    files = [picture(f"{seed}.png", seed) for seed in range(6)]
    for jobs in "12":
        assert main(["segment", *files, "-o", jobs, "--jobs", jobs]) == 0
    assert contents("1") == contents("2")


@posix_only
@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_only_whole_results(interrupt):
    original = picture("original.jpg", size=400)
    command = ["segment", *(shutil.copy(original, f"{i}.jpg") for i in range(200)), "-o", "out"]
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  Background jobs ignore it.
    with subprocess.Popen(COMMAND + command, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        while process.poll() is None and not Path("out/1.jpg-labels.png").exists():
            time.sleep(0.005)
        process.send_signal(interrupt)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    written = contents("out")
    done = {name.split("-")[0] for name in written}
    assert 1 < len(done) < 200
    assert len(written) == 4 * len(done)
    assert len({content for name, content in written.items() if not name.endswith(".json")}) == 3


def test_results_of_format_1_are_still_understood(capsys):
    shutil.copytree(FIXTURES / "results", "out")
    record = "out/flag.png-record.json"
    assert main(["segment", str(FIXTURES / "flag.png"), "-o", "new", "--like", record]) == 0
    assert (
        json.loads(Path("new/flag.png-record.json").read_bytes()).keys()
        == json.loads(Path(record).read_bytes()).keys()
    )
    np.testing.assert_array_equal(*(sw.load_labels(f"{out}/flag.png-labels.png") for out in ("out", "new")))
    assert Path("new/flag.png-regions.csv").read_text() == Path("out/flag.png-regions.csv").read_text()

    Path(record).write_text(Path(record).read_text().replace('"format": 1', '"format": 2'))
    assert main(["segment", str(FIXTURES / "flag.png"), "-o", "newer", "--like", record]) == 1
    assert "not a record of format 1" in capsys.readouterr().err


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A tiny course in place of the installed one."""
    folder = tmp_path / "installed"
    for name in ("00-tour.ipynb", "01-ising.ipynb", "solutions/lesson01.py", "solutions/__pycache__/x.pyc"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("first edition")
    monkeypatch.setattr(import_module("segwidgets.cli.lab"), "NOTEBOOKS", folder)
    return folder


def lessons(folder):
    return {name: content.decode() for name, content in contents(folder).items() if name[0] != "."}


def test_an_upgrade_replaces_only_untouched_lessons(course, capsys):
    assert main(["lab", "mine", "--no-open"]) == 0
    names = "00-tour.ipynb", "01-ising.ipynb", "solutions/lesson01.py"
    assert lessons("mine") == dict.fromkeys(names, "first edition")
    Path("mine/01-ising.ipynb").write_text("my work")
    for name in (*names, "02-new.ipynb"):
        (course / name).write_text("second edition")
    expected = dict.fromkeys((*names, "02-new.ipynb"), "second edition")
    for _ in range(2):
        assert main(["lab", "mine", "--no-open"]) == 0
        assert lessons("mine") == expected | {"01-ising.ipynb": "my work"}
        said = capsys.readouterr().out
        assert "Kept your 01-ising.ipynb; the course has a newer version" in said
        assert "rename yours" in said
    Path("mine/01-ising.ipynb").rename("mine/old.ipynb")
    main(["lab", "mine", "--no-open"])
    assert lessons("mine") == expected | {"old.ipynb": "my work"}


@pytest.mark.parametrize(
    ("manifest", "tour"),
    [(None, "first edition"), ("", "old"), ("[]", "old"), ('{"format": 2, "files": {}}', "old")],
)
def test_a_folder_of_format_1_is_upgraded_unless_its_manifest_is_unusable(course, manifest, tour):
    Path("mine").mkdir()
    Path("mine/00-tour.ipynb").write_text("old")
    Path("mine/01-ising.ipynb").write_text("my work")
    committed = (FIXTURES / "manifest.json").read_text()
    Path("mine/.segwidgets.json").write_text(committed if manifest is None else manifest)
    assert main(["lab", "mine", "--no-open"]) == 0
    assert lessons("mine") == {"00-tour.ipynb": tour, "01-ising.ipynb": "my work"}


def test_a_handout_stays_without_solutions(course, capsys):
    assert main(["lab", "handout", "--no-solutions", "--no-open"]) == 0
    assert main(["lab", "handout", "--no-open"]) == 0
    assert sorted(lessons("handout")) == ["00-tour.ipynb", "01-ising.ipynb"]
    main(["lab", "full", "--no-open"])
    assert main(["lab", "full", "--no-solutions", "--no-open"]) == 1
    assert "already holds solutions" in capsys.readouterr().err
    assert "solutions/lesson01.py" in lessons("full")


def test_a_misspelt_option_does_not_hand_out_the_solutions(course):
    with pytest.raises(SystemExit, match="2"):
        main(["lab", "handout", "--no-solution", "--no-open"])
    assert not Path("handout").exists()


def test_lab_opens_the_first_lesson_and_passes_options_on(course, monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    assert main(["lab", "--port", "8890", "my lessons", "--no-browser"]) == 0
    root = Path("my lessons").resolve()
    assert launches == [
        [
            f"--ServerApp.root_dir={root}",
            "--LabApp.default_url=/lab/tree/00-tour.ipynb",
            *OPTIONS,
            "--port=8890",
            "--no-browser",
        ]
    ]


def test_doctor_runs_lessons_and_widgets_and_names_those_that_fail(course, monkeypatch, capsys):
    monkeypatch.setattr(sw.widgets, "__all__", ["neighborhoods", "ising"])
    monkeypatch.setattr(sw.widgets.ising, "draw", lambda self, figure: {}["oops"])
    for name, code in ("00-tour", "import segwidgets"), ("01-ising", "1 / 0"):
        nbformat.write(
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), course / f"{name}.ipynb"
        )
    assert main(["doctor", "--quick"]) == 0
    assert main(["doctor"]) == 1
    said = capsys.readouterr().out
    assert "ok      00-tour.ipynb runs" in said
    assert "PROBLEM 01-ising.ipynb stopped with ZeroDivisionError" in said
    assert "ok      widgets.neighborhoods works" in said
    assert f"PROBLEM {sw.widgets.ising.title}: KeyError" in said


def test_doctor_explains_missing_sliders(tmp_path, monkeypatch, capsys):
    Path("labconfig").mkdir()
    Path("labconfig/page_config.json").write_text('{"disabledExtensions": {"anywidget": true}}')
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    assert main(["doctor", "--quick"]) == 1
    assert "enable anywidget" in capsys.readouterr().out

    monkeypatch.setattr("jupyter_core.paths.ENV_JUPYTER_PATH", [])
    monkeypatch.setattr("jupyter_core.paths.SYSTEM_JUPYTER_PATH", [])
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    assert main(["doctor", "--quick"]) == 1
    assert "--force-reinstall --no-deps jupyterlab_widgets" in capsys.readouterr().out


def test_doctor_finds_another_python_and_an_old_package(tmp_path, monkeypatch, capsys):
    Path("kernels/python3").mkdir(parents=True)
    Path("kernels/python3/kernel.json").write_text(
        '{"argv": ["/elsewhere/python"], "display_name": "Python"}'
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert main(["doctor", "--quick"]) == 1
    assert "Notebooks run in another Python" in capsys.readouterr().out

    Path("ipywidgets-7.0.dist-info").mkdir()
    Path("ipywidgets-7.0.dist-info/METADATA").write_text("Name: ipywidgets\nVersion: 7.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert main(["doctor", "--quick"]) == 1
    assert 'pip install "ipywidgets>=' in capsys.readouterr().out
