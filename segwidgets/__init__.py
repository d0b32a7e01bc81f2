"""Classical image segmentation, fast enough for live sliders.

>>> import segwidgets as sw
"""

from importlib import import_module
from types import ModuleType

from .pictures.loading import load_image
from .pictures.samples import SAMPLES, SCENES, Scene, add_noise, flip_bits, sample, scene
from .pictures.saving import load_labels, save_labels

__version__ = "0.1.0"
__all__ = [
    "SAMPLES",
    "SCENES",
    "Scene",
    "add_noise",
    "flip_bits",
    "load_image",
    "load_labels",
    "sample",
    "save_labels",
    "scene",
]


def __getattr__(name: str) -> ModuleType:
    # These three bring in ipywidgets or matplotlib, so they load on first use.
    if name in ("exercises", "plots", "widgets"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
