"""Your own photographs, from a folder with one subfolder a class."""

import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from pca_lab.arrays import Array
from pca_lab.datasets.containers import Images

MOST_PHOTOS = 5_000
MOST_PIXELS = 150_000_000  # in one file
MOST_NUMBERS = 100_000_000  # in X, which then takes 800 MB
FORMATS = ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "GIF", "BMP", "TIFF", "PPM"]
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "icon\r", "__macosx", "@eadir", "$recycle.bin"}
NOT_PICTURES = {".aae", ".xmp", ".json", ".txt", ".md", ".csv", ".ipynb", ".mov", ".mp4"}


@dataclass(frozen=True)
class Photos(Images):
    """`Images` labelled by folder name, with each row's file and the non-pictures passed over."""

    files: list[str]
    skipped: list[str]


def photo_folder(
    path: str | os.PathLike[str], size: tuple[int, int] = (48, 48), *, color: bool = False
) -> Photos:
    """Load every picture under `path`, in order of name. Each subfolder is a class.

    A picture is turned upright by its EXIF tag, laid on white if it is transparent, cropped about
    its centre to the proportions of `size` (height, width) and resized. It is grey unless `color`.
    Hidden and system files are ignored. Notes, videos and the edit files that phones add are listed
    in `skipped`. Any other file that can't be read is named in a ValueError.

    The limits are 5,000 pictures, 150 megapixels in one, and 100 million numbers in the result.
    """
    if np.shape(size) != (2,) or not all(isinstance(s, int | np.integer) and s > 0 for s in size):
        raise ValueError(f"size must be (height, width) in pixels, such as (48, 48), not {size!r}.")
    root, shape = Path(path).expanduser(), (*size, 3) if color else tuple(size)
    files, skipped = _list_files(root)
    if len(files) * np.prod(shape, dtype=float) > MOST_NUMBERS:
        raise ValueError(
            f"{len(files)} pictures of shape {shape} are over the limit of {MOST_NUMBERS:,} "
            "numbers. Choose a smaller size."
        )

    register_heif_opener()
    rows, problems = [], []
    for file in files:
        try:
            rows.append(_read(root / file, size, color).ravel())
        except Image.UnidentifiedImageError:
            problems.append(f"{file}: not a picture, or not one of {', '.join(FORMATS)}")
        except Exception as error:  # each decoder has its own exceptions for a damaged file
            problems.append(f"{file}: {error}")
    if problems:
        advice = "These files can't be read. Export them again as JPEG, or move them out:"
        raise ValueError("\n  ".join([advice, *problems]))
    classes = np.array([file.split("/")[0] for file in files])
    return Photos(np.array(rows), classes, shape, files, skipped)


def _list_files(root: Path) -> tuple[list[str], list[str]]:
    """The files that should be pictures, and the others, as paths from `root`."""
    if not root.is_dir():
        raise ValueError(f"There is no folder at {root.absolute()}. Unpack a zip file first.")
    files: list[str] = []
    skipped: list[str] = []
    for file in _walk(root):
        kind = skipped if file.suffix.lower() in NOT_PICTURES else files
        kind.append(file.relative_to(root).as_posix())
        if len(files) > MOST_PHOTOS:
            raise ValueError(f"{root} holds more than the limit of {MOST_PHOTOS:,} pictures.")
    layout = "Put the pictures of each class in a subfolder, such as mugs/ and shoes/."
    if not files:
        raise ValueError(f"{root} holds no pictures. {layout}")
    if loose := [file for file in files if "/" not in file]:
        some = ", ".join(loose[:5]) + ", …" * (len(loose) > 5)
        raise ValueError(f"These files are in no class: {some}. {layout}")
    filled = {file.split("/")[0] for file in files}
    if empty := [p.name for p in _visible(root) if p.is_dir() and p.name not in filled]:
        raise ValueError(f"These class folders hold no pictures: {', '.join(empty)}. {layout}")
    return files, skipped


def _natural_order(entry: Path) -> tuple[str, str]:
    """As a file manager sorts, with IMG_2 before IMG_10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), entry.name.casefold()), entry.name


def _visible(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir(), key=_natural_order)
    return [e for e in entries if e.name[0] != "." and e.name.lower() not in SYSTEM_FILES]


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if folder.resolve() in above:
        raise ValueError(f"{folder} is a link to a folder that contains it. Remove the link.")
    for entry in _visible(folder):
        yield from _walk(entry, (*above, folder.resolve())) if entry.is_dir() else [entry]


def _read(file: Path, size: tuple[int, int], color: bool) -> Array:
    Image.init()
    formats = [name for name in FORMATS if name in Image.OPEN]  # older Pillows have no AVIF
    with (
        warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
        Image.open(file, formats=formats) as stored,
    ):
        if stored.width * stored.height > MOST_PIXELS:
            raise ValueError(f"it is over the limit of {MOST_PIXELS // 10**6} megapixels")
        stored.draft(None, (4 * max(size),) * 2)  # a JPEG decodes far faster at a smaller scale
        picture = _eight_bit(ImageOps.exif_transpose(stored))
        if picture.has_transparency_data:
            white = Image.new("RGBA", picture.size, "white")
            picture = Image.alpha_composite(white, picture.convert("RGBA"))
        picture = picture.convert("RGB" if color else "L")
        return np.asarray(ImageOps.fit(picture, (size[1], size[0]))) / 255


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Rescale deep greys, which Pillow's `convert` would clip to white."""
    if picture.mode[0] not in "IF":
        return picture
    white = 1 if picture.mode == "F" else 65535
    grey = np.asarray(picture) / white
    if not 0 <= grey.min() <= grey.max() <= 1:
        raise ValueError(f"its values go outside 0 to {white}, so black and white are unknown")
    return Image.fromarray(np.rint(255 * grey).astype(np.uint8))
