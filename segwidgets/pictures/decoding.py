"""From a picture file to upright sRGB pixels."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

PIXEL_LIMIT = 250_000_000


def check_size(width: int, height: int, name: str) -> None:
    """Refuse a picture that could exhaust memory."""
    if width * height > PIXEL_LIMIT:
        raise ValueError(
            f"{name} has {width} x {height} pixels, over the limit of {PIXEL_LIMIT // 10**6} megapixels. "
            "Shrink it in another program first."
        )


def shrink(picture: Image.Image, max_side: int | None) -> Image.Image:
    """`picture`, with its longer side at most `max_side`."""
    if not max_side or max(picture.size) <= max_side:
        return picture
    width, height = (max(1, round(side * max_side / max(picture.size))) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.HAMMING)


def decode(source: Path | bytes, max_side: int | None, name: str) -> np.ndarray:
    try:
        with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as picture:
            return develop(picture, max_side)
    except OSError as error:
        raise ValueError(f"{name} cannot be read: {error}") from None


def develop(picture: Image.Image, max_side: int | None) -> np.ndarray:
    return np.asarray(shrink(ImageOps.exif_transpose(picture).convert("RGB"), max_side))


def opened(source: Path | bytes, name: str) -> Image.Image:
    return Image.open(io.BytesIO(source) if isinstance(source, bytes) else source)
