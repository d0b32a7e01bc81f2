"""Every widget in real JupyterLab, driven as a student would: keyboard, pointer, buttons and files."""

import io
import os
import zlib
from importlib.util import find_spec

import numpy as np
import pytest
from lab_driver import CHROMIUM, jupyterlab
from PIL import Image
from test_widgets import HOSTILE, file_of

import segwidgets as sw

PIXELS = "canvas => canvas.toDataURL()"
# For each widget: its arguments, a slider, and where on its figure the pointer does something.
CASES = {
    "ising": ("size=64", "Field mH", (0.2, 0.5)),
    "neighborhoods": ("", "Squared radius r", (0.135, 0.54)),
    "annealing": ("max_side=128, sweeps=200", "Coupling 2J", None),
    "denoising": ("max_side=128, sweeps=200", "Levels K", (0.1, 0.5)),
    "supervised": ("max_side=200", "Coupling 2J", (0.05, 0.15)),
    "labeling": ("", "Pixels scanned", (0.13, 0.15)),
    "merge_tree": ("", "Threshold", None),
    "homogeneity": ("", "Threshold", (0.03, 0.08)),
    "ant_colony": ("max_side=96, n_iterations=100", "Clusters K", None),
    "pipeline": ("max_side=200", "Detail", None),
    "compare": ("max_side=128", "Noise σ", None),
}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    if not (CHROMIUM and find_spec("playwright")):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need Playwright, and Chromium on the PATH.")
    with jupyterlab(tmp_path_factory.mktemp("lab"), height=1100) as lab:
        lab.open_new("")
        lab.run_in_first_cell("import zlib, segwidgets as sw")
        yield lab


@pytest.fixture
def lab(session):
    session.errors.clear()
    yield session
    assert session.errors == []


class View:
    """A widget, called `w` in the kernel, as it is on the page."""

    def __init__(self, lab, call):
        self.lab, self.page, self.area = lab, lab.page, lab.run_in_first_cell(f"w = sw.widgets.{call}\nw")
        self.canvas = self.area.locator("canvas")
        self.area.locator(".sw-caption:not(:empty), .sw-error:not(:empty)").first.wait_for()

    def button(self, name):
        return self.area.get_by_role("button", name=name, exact=True)

    def changes(self, action):
        """Do something, and wait until the canvas has other pixels."""
        before = self.canvas.evaluate(PIXELS)
        action()
        self.page.wait_for_function(
            "([canvas, before]) => canvas.toDataURL() !== before",
            arg=[self.canvas.element_handle(), before],
            polling=50,
        )

    def slide(self, name, key):
        self.area.locator(".widget-slider", has=self.page.get_by_text(name, exact=True)).get_by_role(
            "slider"
        ).press(key)

    def drag(self, x, y):
        box, mouse = self.canvas.bounding_box(), self.page.mouse
        x, y = box["x"] + x * box["width"], box["y"] + y * box["height"]
        mouse.move(x, y), mouse.down(), mouse.move(x + 12, y + 12, steps=2), mouse.up()

    def pause(self):
        """Click Pause, and count the frames of the animation that are still drawn."""
        return self.button("Pause").evaluate(
            """async button => {
                let late = 0;
                const stopped = new Promise(done => button.closest(".sw").addEventListener(
                    "segwidgets-frame", event => event.detail.playing ? late++ : done()));
                button.click();
                await stopped;
                await new Promise(done => setTimeout(done, 150));
                return late;
            }"""
        )

    def upload(self, name, content):
        with self.page.expect_file_chooser() as dialog:
            self.button("Upload a picture").click()
        dialog.value.set_files(content if name is None else {"name": name, "mimeType": "", "buffer": content})

    def download(self, what):
        with self.page.expect_download() as started:
            self.button(f"Download {what}").click()
        return started.value.path().read_bytes()

    def says(self, part, text):
        self.area.locator(f".sw-{part}", has_text=text).wait_for()


@pytest.mark.parametrize("name", CASES)
def test_every_widget_by_hand(lab, name):
    arguments, slider, spot = CASES[name]
    view = View(lab, f"{name}({arguments})")
    assert view.area.evaluate(
        "a => [...a.querySelectorAll('.sw, .widget-label')].every(e => e.scrollWidth <= e.clientWidth + 1)"
    ), "Something is cut off in a window 1280 pixels wide."

    titles = view.area.locator(".sw-controls > .widget-inline-hbox").evaluate_all(
        "all => all.map(e => (e.dispatchEvent(new Event('pointerover', { bubbles: true })), e.title))"
    )
    assert set(titles) >= set(lab.ask("[control.tooltip for control in w.controls.values()]"))
    code = lab.ask("w.code")
    view.changes(lambda: view.slide(slider, "End" if name == "ant_colony" else "Home"))
    assert lab.ask("w.code") != code
    if lab.ask("w.playing"):
        lab.ask("w.finish().playing")
    if spot:
        view.changes(lambda: view.drag(*spot))

    if view.button("Reset").count() and name != "neighborhoods":
        view.button("Reset").click()
        view.changes(view.button("Step").click)
        view.changes(view.button("Play").click)
        assert view.pause() <= 2
        assert not lab.ask("w.playing") and view.button("Play").is_visible()

    if name not in ("ising", "neighborhoods"):
        view.changes(
            lambda: view.upload("cat.png", file_of((sw.sample("chelsea", 90) * 255).astype(np.uint8)))
        )
        view.says("note", "cat.png: 90 × 60 pixels")
        lab.ask("w.finish().playing")

    labels = sw.load_labels(view.download("labels"))
    assert zlib.crc32(labels.tobytes()) == lab.ask("zlib.crc32(w.exports()[1].astype('int32').tobytes())")
    assert list(sw.load_image(view.download("picture")).shape) == lab.ask("w.exports()[0].shape")
    view.button("Show code").click()
    assert view.area.locator(".sw-code").inner_text() == lab.ask("w.code")
    assert lab.ask("w.error") is None


@pytest.mark.parametrize(
    "call", ["merge_tree('astronaut', style='distinct')", "pipeline()", "ising(size=256)"]
)
def test_the_canvas_shows_what_the_still_picture_shows(lab, call):
    view = View(lab, call)
    still = lab.ask("sw.widgets.snapshot.snapshot([(w.figure.marks, w.figure.height)]).hex()")
    still = Image.open(io.BytesIO(bytes.fromhex(still))).convert("RGB")
    pair = (
        still.crop((10, 10, 910, still.height - 10)),
        Image.open(io.BytesIO(view.canvas.screenshot())).convert("RGB"),
    )
    ours, theirs = (np.asarray(picture.resize((90, 45), Image.Resampling.BOX), float) for picture in pair)
    assert np.abs(ours - theirs).mean() < 5 and ours.std() > 40


def test_a_25_megabyte_upload_a_bad_file_and_a_hostile_name(lab):
    view = View(lab, "pipeline(method='mst')")
    pixels = np.random.default_rng(0).integers(256, size=(2500, 3400, 3), dtype=np.uint8)
    content = file_of(pixels, "tiff")
    assert len(content) > 25_000_000
    (lab.folder / "big.tif").write_bytes(content)
    view.changes(lambda: view.upload(None, lab.folder / "big.tif"))
    view.says("note", "big.tif: shown at a working size of 640 × 471 pixels")
    assert lab.ask("zlib.crc32(w.image.tobytes())") == zlib.crc32(sw.load_image(content, 640).tobytes())

    view.upload(HOSTILE, b"")
    view.says("error", f"{HOSTILE} is empty")
    view.changes(lambda: view.upload(HOSTILE, file_of(pixels[:40, :40])))
    view.says("note", HOSTILE)
    assert view.area.locator(".sw-error").is_hidden() and view.area.locator(".sw img").count() == 0


def test_a_path_the_menu_and_hovering(lab):
    (lab.folder / "my é.png").write_bytes(file_of(np.uint8([[20, 20, 230]]).repeat(10, 0).repeat(10, 1)))
    view = View(lab, "labeling()")
    view.area.get_by_role("textbox").fill("my é.png")
    view.changes(lambda: view.page.keyboard.press("Enter"))
    view.says("caption", "Region 0: 200 pixels")
    box = view.canvas.bounding_box()
    view.page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + box["height"] / 2)
    view.says("caption", "Region 1: 100 pixels")
    view.changes(lambda: view.area.get_by_role("combobox").first.select_option("rocket"))
    view.says("note", "rocket")


def test_the_keyboard_can_draw(lab):
    view = View(lab, "labeling(grid=[[0, 0, 0], [0, 0, 0]])")
    view.canvas.focus()
    keyboard = lab.page.keyboard
    keyboard.press("ArrowDown"), keyboard.down(" "), keyboard.press("ArrowRight"), keyboard.up(" ")
    view.says("caption", "have 1 link")
    assert lab.ask("w.grid.tolist()") == [[0, 0, 0], [1, 1, 0]]


def test_steps_and_starting_values_survive_the_browsers_sliders(lab):
    View(lab, "ising(temperature=2.269, size=50)")
    assert lab.ask("[w.temperature, w.size, w.sweeps]") == [2.269, 50, 200]
    view = View(lab, "merge_tree()")
    view.button("Reset").click()
    for step in range(1, 4):
        view.button("Step").click()
        view.says("caption", f"has seen {step} edge")
    view.changes(lambda: view.slide("Threshold", "End"))
    assert lab.ask("int(w.result.max())") == 0


def test_rerunning_a_cell_stops_its_animation(lab):
    view = View(lab, "ising()")
    view.changes(view.button("Play").click)
    lab.ask("globals().update(old=w)")
    View(lab, "ising()")
    sweeps = lab.ask("old.sweeps")
    lab.page.wait_for_timeout(400)
    assert lab.ask("[old.sweeps, w.sweeps]") == [sweeps, 200] and sweeps > 200


def test_the_figure_follows_the_theme(lab):
    view = View(lab, "neighborhoods()")
    view.changes(lambda: lab.theme("Dark"))
    titles = np.asarray(Image.open(io.BytesIO(view.canvas.screenshot())).convert("L"))[:20]
    lab.theme("Light")
    assert np.median(titles) < 40 and titles.max() > 180


def test_a_saved_notebook_shows_a_picture_when_it_is_opened_again(lab):
    View(lab, "supervised()")
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_until_ready()
    picture = lab.page.locator(".jp-Cell-outputArea img")
    assert picture.evaluate("async image => (await image.decode(), image.naturalWidth)") == 920
    assert lab.page.get_by_text("model not found").count() == 0
