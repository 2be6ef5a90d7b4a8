"""A picture as SVG."""

from html import escape

from companion.kit.art.picture import Picture
from companion.primitives import Rgb

MARGIN = 2


def svg(picture: Picture, width_px: int) -> str:
    """A picture as SVG. It has a white background, so that it shows on a dark page too."""
    width, height = picture.width + 2 * MARGIN, picture.height + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" width="{width_px}" '
        'stroke-linejoin="round" stroke-linecap="round" font-family="Roboto, Arial, sans-serif" text-anchor="middle">',
        f"<title>{escape(picture.caption)}</title>",
        f'<rect width="{width:g}" height="{height:g}" rx="{MARGIN}" fill="#fff"/>',
    ]

    def place(x: float, y: float) -> tuple[str, str]:
        return f"{x + MARGIN:.2f}", f"{height - MARGIN - y:.2f}"

    for shape in picture.shapes:
        corners = " ".join(",".join(place(*point)) for point in shape.points)
        paint = f'fill="{_hex(shape.fill)}" stroke="{_hex(shape.stroke)}" stroke-width="{shape.width:.3f}"'
        lines.append(f'<{"polygon" if shape.fill else "polyline"} points="{corners}" {paint}/>')
    for label in picture.labels:
        x, y = place(label.x, label.y)
        style = f'font-size="{label.size:g}" font-weight="{700 if label.bold else 400}" fill="{_hex(label.colour)}"'
        lines.append(f'<text x="{x}" y="{y}" {style}>{escape(label.text)}</text>')
    return "\n".join([*lines, "</svg>\n"])


def _hex(colour: Rgb | None) -> str:
    return f"#{bytes(colour).hex()}" if colour else "none"
