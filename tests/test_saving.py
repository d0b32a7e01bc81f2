from pathlib import Path

import numpy as np
import pytest
import skimage.io

import segwidgets as sw


@pytest.mark.parametrize(
    ("low", "high", "suffix"),
    [(0, 1, ".png"), (0, 65_535, ".png"), (0, 65_536, ".tif"), (-(2**31), 2**31 - 1, ".tif")],
)
def test_labels_read_back_exactly(tmp_path, low, high, suffix):
    labels = np.linspace(low, high, 70_000).round().astype(np.int64).reshape(200, 350)
    path = sw.save_labels(tmp_path / "labels", labels)
    assert path.suffix == suffix
    for loaded in sw.load_labels(path), sw.load_labels(path.read_bytes()), skimage.io.imread(path):
        np.testing.assert_array_equal(loaded, labels)


@pytest.mark.parametrize(
    ("name", "value"), [("a.png", 65_536), ("a.png", -1), ("a.tif", 2**31), ("a.jpg", 1)]
)
def test_a_format_that_would_change_the_labels_is_refused(tmp_path, name, value):
    with pytest.raises(ValueError, match="cannot be saved"):
        sw.save_labels(tmp_path / name, [[0, value]])
    assert list(tmp_path.iterdir()) == []


def test_an_interrupted_save_keeps_the_old_file(tmp_path, monkeypatch):
    path = sw.save_labels(tmp_path / "labels.png", [[1, 2]])

    def write_half(self, content):
        with self.open("wb") as file:
            file.write(content[:20])
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        sw.save_labels(path, [[3, 4]])
    assert list(tmp_path.iterdir()) == [path]
    assert sw.load_labels(path).tolist() == [[1, 2]]
