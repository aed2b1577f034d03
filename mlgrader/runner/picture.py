"""Decode a student's photograph."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "GIF", "BMP", "TIFF")
LONGEST_SIDE = 2000


def smaller(content: bytes) -> bytes:
    """A JPEG that is upright, fits a screen and lacks the camera's notes; or nothing."""
    register_heif_opener()
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
    except UnidentifiedImageError:
        return b""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), reducing_gap=1)
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    paper = Image.new("RGB", upright.size, "white")
    paper.paste(upright, mask=upright)
    paper.save(jpeg := io.BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()
