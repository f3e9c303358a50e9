"""SVG as PNG, and a series of them as a GIF. These need the `images` extra."""

import io
from collections.abc import Callable

from plyhall._errors import PlyhallError

try:
    import resvg_py
    from PIL import GifImagePlugin, Image, ImageChops
except ImportError:
    raise PlyhallError("PNG and GIF need the images extra: pip install '.[images]' in Plyhall's folder") from None

_LAST_FRAME_MILLISECONDS = 3000
_UNCHANGED = 255  # the palette's transparent entry


def to_png(svg: str, zoom: int = 2) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=zoom))


def to_gif(frame: Callable[[int, bool], str], count: int, milliseconds: int) -> bytes:
    """`frame(number, labels)` is a frame's SVG. The labels never change and are slow to set, so are drawn once.

    Only what has changed is written, a frame at a time: Pillow's own writer would hold them all.
    """

    def rendered(number: int, labels: bool) -> Image.Image:
        return Image.open(io.BytesIO(to_png(frame(number, labels), zoom=1))).convert("RGB")

    first, previous = rendered(0, True), rendered(0, False)
    sheet = Image.new("RGB", (first.width, 3 * first.height))
    for place, sample in enumerate((first, rendered(count // 2, False), rendered(count - 1, False))):
        sheet.paste(sample, (0, place * first.height))
    colours = (sheet.quantize(_UNCHANGED).getpalette() or [])[: 3 * _UNCHANGED]
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours)
    chunks: list[bytes] = []
    for number in range(count):
        duration = _LAST_FRAME_MILLISECONDS if number == count - 1 else milliseconds
        if not number:
            patch = first.quantize(palette=palette, dither=Image.Dither.NONE)
            patch.putpalette(colours + [0] * (768 - len(colours)))
            chunks += GifImagePlugin.getheader(patch, info={"loop": 0})[0]
            chunks += GifImagePlugin.getdata(patch, duration=duration, disposal=1)
            continue
        image = rendered(number, False)
        change, previous = ImageChops.difference(previous, image), image
        box = change.getbbox() or (0, 0, 1, 1)
        patch = image.crop(box).quantize(palette=palette, dither=Image.Dither.NONE)
        patch.paste(_UNCHANGED, mask=change.crop(box).convert("L").point([255] + [0] * 255))
        chunks += GifImagePlugin.getdata(patch, box[:2], duration=duration, disposal=1, transparency=_UNCHANGED)
    return b"".join([*chunks, b";"])
