"""Plant each fault that nbval misses in a small lesson, and see that the tests catch it."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
from strict_lessons import agree, arrays

from segwidgets import plots

ROOT = Path(__file__).parents[1]
FIGURE = "from segwidgets import plots\nplots.curves(None, {'y': [0, 1, 4]}, alt='A parabola.')"
WIDGET = "import segwidgets as sw\nsw.widgets.neighborhoods()"
CRASH_AT_THE_FAR_END = """
from segwidgets.widgets import neighborhoods
neighborhoods.changed = lambda self, name: 1 / (self.controls["r"].max - self.r)
"""


def test_planted_faults_fail(tmp_path):
    path = tmp_path / "planted.ipynb"
    # The first figure and the first widget stay sound, to show that the others fail for their faults.
    cells = [nbformat.v4.new_code_cell(source) for source in (FIGURE, WIDGET, FIGURE, WIDGET, "1", "")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    runpy.run_path(str(ROOT / "scripts/save_lessons.py"))["save"](path)
    lesson = nbformat.read(path, as_version=4)
    lesson.cells[2].source = FIGURE.replace("1, 4", "2, 4")
    lesson.cells[3].source = WIDGET.replace("()", "(r=8)")
    lesson.cells[4].update(execution_count=None, outputs=[])
    lesson.cells[5].update(source=CRASH_AT_THE_FAR_END, execution_count=6)
    nbformat.write(lesson, path)

    command = [sys.executable, "-m", "pytest", "-p", "strict_lessons", "--nbval", "--nbval-current-env", "-v"]
    command.append("-rN")  # With CI set, the closing summary would repeat each failure in full.
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests"), "PYTHONUTF8": "1"}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert re.findall(r"^Cell (\d): (.*)", re.sub(r"\x1b\[\d+m", "", run.stdout), re.MULTILINE) == [
        ("2", "A picture differs from the saved one"),
        ("3", "A picture differs from the saved one"),
        ("4", "This cell was saved without being run"),
        ("6", "Cell execution caused an exception"),
    ], run.stdout
    assert "ZeroDivisionError" in run.stdout and "4 failed, 3 passed" in run.stdout


def test_plotted_pictures_are_compared_within_a_tolerance(monkeypatch):
    def digest(picture):
        shown = []
        monkeypatch.setattr(plots, "display", lambda data, **more: shown.append({"data": data, **more}))
        plots.pictures({"A square": picture}, alt="A square.")
        return arrays(shown)

    square = np.pad(np.ones((20, 20)), 20)
    noisy = square + np.random.default_rng(0).normal(0, 0.005, square.shape)
    assert all(map(agree, digest(square), digest(noisy)))
    for changed in (np.roll(square, 5, 0), np.roll(square, 5, 1), 0.8 * square):
        assert not all(map(agree, digest(square), digest(changed)))
