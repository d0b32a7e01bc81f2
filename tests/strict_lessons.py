"""A pytest plugin for the three faults that nbval lets through, caught in nbval's own run of a lesson.

They are a cell that was never run, a picture that has changed, and a control that fails at one end.
Each lesson also runs the cells that wait for a right answer, with the solutions filled in.
"""

import base64
import io
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile
from PIL import Image

HERE = Path(__file__).parent
TOLERANCE = 0.05  # of an array's range
MOVE_CONTROLS = """
import sys
sys.path.append({folder!r})
import widget_tools
assert len(live := widget_tools.live_widgets()) >= {count}, "A widget did not last to the lesson's end"
for widget in live:
    widget_tools.move_every_control(widget)
"""
USE_SOLUTIONS = """
import runpy
from segwidgets.exercises import check
globals().update((k, v) for k, v in runpy.run_path({solutions!r}).items() if not k.startswith("__"))
def when_right(number, function, otherwise=None):
    assert check(number, function)
    return function
old = widget_tools.live_widgets()
{cells}
for widget in widget_tools.live_widgets():
    assert widget in old or widget.finish().error is None, widget.error
"""


def pytest_configure(config):
    config.option.nbval_sanitize_with = str(HERE / "nbval_sanitize.cfg")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """More cells end each lesson, so its widgets are used after everything else has run."""
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        sources = [item.cell.source for item in report.result]
        count = sum("\nsw.widgets." in f"\n{source}" for source in sources)
        extra = {"Controls": MOVE_CONTROLS.format(folder=str(HERE), count=count)}
        if waiting := "\n".join(source for source in sources if "when_right(" in source):
            extra["Solved"] = USE_SOLUTIONS.format(
                solutions=f"solutions/{collector.path.stem}.py", cells=waiting
            )
        options = {"skip": False, "check": False, "check_exception": False}
        for name, source in extra.items():
            cell, number = nbformat.v4.new_code_cell(source), len(report.result)
            report.result.append(
                IPyNbCell.from_parent(collector, name=name, cell_num=number, cell=cell, options=options)
            )
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    if isinstance(item, IPyNbCell) and item.name.startswith("Cell"):
        if item.cell.execution_count is None:
            item.raise_cell_error("This cell was saved without being run")
        saved, fresh = arrays(item.cell.outputs), arrays(item.test_outputs)
        if len(saved) != len(fresh) or not all(map(agree, saved, fresh)):
            item.raise_cell_error("A picture differs from the saved one")


def arrays(outputs):
    """The digests of what a figure plots. Any other picture gives a thumbnail."""
    found = []
    for output in outputs:
        if "plotted" in output.get("metadata", {}):
            found += [np.array(digest.split(), float) for digest in output["metadata"]["plotted"]]
        else:
            for kind in output.get("data", {}).keys() & {"image/png", "image/jpeg"}:
                picture = Image.open(io.BytesIO(base64.b64decode(output["data"][kind]))).convert("RGB")
                found.append(np.asarray(picture.resize((12, 12), Image.Resampling.BOX)))
    return found


def agree(saved, fresh):
    # A digest has four significant figures, which matters when its range is next to nothing.
    reach = 255 if saved.dtype == np.uint8 else np.ptp(saved)
    return saved.shape == fresh.shape and np.allclose(fresh, saved, rtol=2e-3, atol=TOLERANCE * reach + 1e-6)
