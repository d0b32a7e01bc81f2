"""From a picture file to upright sRGB pixels."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import ExifTags, Image, ImageCms

PIXEL_LIMIT = 250_000_000
_OVER_LIMIT = f"over the limit of {PIXEL_LIMIT // 10**6} megapixels. Shrink it in another program first."
# 16-bit data that stays below this is all but black, so it is taken to use fewer bits.
DIMMEST_16_BIT = 2**12

_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_lock, _earlier_limits = threading.Lock(), list[int | None]()


class _RefusalError(ValueError):
    """Already says which file and why."""


def check_size(width: int, height: int, name: str) -> None:
    """Refuse a picture that could exhaust memory."""
    if width * height > PIXEL_LIMIT:
        raise _RefusalError(f"{name} has {width} x {height} pixels, {_OVER_LIMIT}")


def fitted(size: tuple[int, int], max_side: int | None) -> tuple[int, int]:
    """`size`, scaled down until neither side is over `max_side`."""
    scale = min(1, max_side / max(size)) if max_side else 1
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def resized(picture: Image.Image, size: tuple[int, int], box: Any = None) -> Image.Image:
    """`picture`, or the `box` in it, shrunk with a filter that is sharp and leaves no halo at edges."""
    return picture if size == picture.size else picture.resize(size, Image.Resampling.HAMMING, box)


def shrunk(array: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """`resized` for an (H, W, channels) array of uint8, uint16 or float32, which keeps its type."""
    if size == (array.shape[1], array.shape[0]):
        return array
    planes = array.transpose(2, 0, 1)
    return np.dstack([np.asarray(resized(Image.fromarray(plane), size)) for plane in planes])


@contextmanager
def _our_limit() -> Iterator[None]:
    """Pillow's own limit would refuse a 200-megapixel phone picture. It is a global setting that other
    code relies on, so the last thread to finish reading puts it back."""
    with _lock:
        _earlier_limits.append(Image.MAX_IMAGE_PIXELS)
        Image.MAX_IMAGE_PIXELS = PIXEL_LIMIT
    try:
        yield
    finally:
        with _lock:
            Image.MAX_IMAGE_PIXELS = _earlier_limits.pop()


@contextmanager
def opened(source: Path | bytes, name: str) -> Iterator[Image.Image | np.ndarray]:
    """The picture in a file. Any failure to decode it becomes a ValueError that names file and cause."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file, _our_limit():
        try:
            yield _identify(file, name)
        except (_RefusalError, MemoryError):
            raise
        except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
            raise ValueError(f"{name} is {_OVER_LIMIT}") from error
        except Exception as error:  # Each decoder has its own exceptions.
            cause = " ".join(str(error).split())
            raise ValueError(f"{name} is truncated, damaged or of an unsupported kind: {cause}") from error


def decode(source: Path | bytes, max_side: int | None, name: str) -> np.ndarray:
    """The pixels of a file: uint8, or float32 from 0 to 1."""
    with opened(source, name) as picture:
        if isinstance(picture, np.ndarray):
            return _scaled(picture, fitted((picture.shape[1], picture.shape[0]), max_side))
        size = fitted(picture.size, max_side)
        # A JPEG can be decoded at a half, a quarter or an eighth of its size, which saves most of the work.
        drafted = picture.draft(None, size) if picture.format in ("JPEG", "MPO") else None
        return develop(picture, size, drafted and drafted[1])


def _identify(file: IO[bytes], name: str) -> Image.Image | np.ndarray:
    header = file.read(32)
    file.seek(0)
    if not header:
        raise _RefusalError(f"{name} is empty.")
    try:
        picture = _reader(header, name)(file)
    except SyntaxError:
        if header[:4] not in _TIFF_SIGNATURES:
            raise
        return _read_scientific_tiff(file, name)
    check_size(picture.width, picture.height, name)
    if picture.format == "TIFF":
        # Pillow keeps the top 8 bits of 16-bit colour, which leaves a 12-bit camera's picture black.
        deep = picture.mode == "RGB" and picture.tag_v2[ExifTags.Base.BitsPerSample][0] == 16
        if deep and np.max(picture.getextrema()) < DIMMEST_16_BIT >> 8:
            return _read_scientific_tiff(file, name)
    return picture


def _reader(header: bytes, name: str) -> Any:
    """Pillow's class for a file. `Image.open` would not say why a damaged one fails."""
    if header[4:8] == b"ftyp" and (b"hei" in header or b"hev" in header):
        try:
            from pillow_heif import HeifImageFile
        except ImportError:
            raise _RefusalError(
                f"{name} is a HEIC picture, which needs the optional extra segwidgets[heic]. "
                "Run `pip install pillow-heif`, or export the picture as JPEG."
            ) from None
        return HeifImageFile
    for register in (Image.preinit, Image.init):  # The common formats first: they import faster.
        register()
        for kind, (reader, accepts) in list(Image.OPEN.items()):
            # PostScript is a program, which Pillow would hand to Ghostscript.
            verdict = kind != "EPS" and accepts and accepts(header.ljust(32))
            if isinstance(verdict, str):  # Pillow knows the format, but was built without it.
                raise _RefusalError(
                    f"{name} is in the {kind} format, which this build of Pillow cannot read. "
                    "Run `pip install --force-reinstall pillow`, or export the picture as JPEG."
                )
            if verdict:
                return reader
    raise _RefusalError(f"{name} is not a picture in a known format, such as JPEG, PNG, TIFF or WebP.")


def _read_scientific_tiff(file: IO[bytes], name: str) -> np.ndarray:
    """The first page of a TIFF that Pillow has no mode for, such as RGB floats."""
    import tifffile

    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        check_size(page.imagewidth, page.imagelength, name)
        if page.samplesperpixel > 4 or page.imagedepth > 1 or page.photometric not in (1, 2):
            raise ValueError("it holds neither a grey nor an RGB picture")
        return np.moveaxis(page.asarray(), page.axes.find("S"), -1)


def develop(picture: Image.Image, size: tuple[int, int], box: Any = None) -> np.ndarray:
    """The pixels that a viewer would show, shrunk to `size`: uint8, or float32 from 0 to 1."""
    transparent = _transparent_value(picture)
    picture.load()
    turn = _UPRIGHT.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    if picture.mode[0] in "IF":
        picture = Image.fromarray(_scaled(np.asarray(picture), size, transparent)[..., 0])
    else:
        profile = picture.info.get("icc_profile")
        color = "L" if picture.mode in ("1", "L", "LA") else "CMYK" if picture.mode == "CMYK" else "RGB"
        if picture.has_transparency_data:
            if transparent is not None:
                picture = picture.copy()
                picture.info["transparency"] = transparent
            picture = resized(picture.convert("RGBA"), size)
            alpha, colors = picture.getchannel("A"), _to_srgb(picture.convert(color), profile)
            picture = Image.composite(colors, Image.new(colors.mode, size, "white"), alpha)
        else:
            picture = picture if picture.mode == color else picture.convert(color)
            picture = _to_srgb(resized(picture, size, box), profile)
    return np.asarray(picture if turn is None else picture.transpose(turn))


def _transparent_value(picture: Image.Image) -> Any:
    """What stands for "transparent". Pillow scales a PNG's pixels to 8 bits, but not always this value."""
    value: Any = picture.info.get("transparency")
    packing = picture.tile[0].args if picture.format == "PNG" and picture.tile else None  # type: ignore[attr-defined]
    if value and packing == "RGB;16B":
        return tuple(channel >> 8 for channel in value)
    step = {"L;2": 85, "L;4": 17}.get(str(packing))
    return value * step if value and step and value < step else value


def _scaled(values: np.ndarray, size: tuple[int, int], transparent: int | None = None) -> np.ndarray:
    """Deep samples shrunk to `size`, as float32 from 0 to 1. Nothing is clipped, and nothing left black."""
    values = np.nan_to_num(values, posinf=0, neginf=0) if values.dtype.kind == "f" else values
    black, white = min(values.min().item(), 0), max(values.max().item(), 1)
    if values.dtype.kind != "f" and black == 0:
        bits = white.bit_length()
        white = 2 ** (bits if white < DIMMEST_16_BIT else max(bits, 16)) - 1
    if transparent is not None:
        values = np.where(values == transparent, white, values)
    values = values.astype(np.uint16 if values.dtype.name == "uint16" else np.float32, copy=False)
    scaled = shrunk(np.atleast_3d(values), size).astype(np.float32)
    scaled -= black
    scaled /= white - black
    return scaled.clip(0, 1, out=scaled)


def _to_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """An L, RGB or CMYK picture as sRGB, or as it is if it is plain grey."""
    if profile and (transform := _transform(profile, picture.mode)):
        return transform.apply(picture)
    return picture.convert("RGB") if picture.mode == "CMYK" else picture


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """From `profile` to sRGB. None if it is unusable, which viewers ignore too, or changes nothing."""
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    probe = Image.frombytes(mode, (32, 32), np.random.default_rng(0).bytes(32 * 32 * 4))
    change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
