"""The pages, which are all that is served without a secret. No path from a request ever reaches the disk."""

from pathlib import Path

import font_fredoka_one

PAGES = Path(__file__).parent / "pages"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}


def static_files() -> dict[str, tuple[bytes, str]]:
    """Each URL's contents and type. A page's URL has no ending."""
    paths = {"/" + path.name.removesuffix(".html"): path for path in PAGES.iterdir() if path.suffix in _TYPES}
    paths["/display.ttf"] = Path(font_fredoka_one.font_directory) / "FredokaOne-Regular.ttf"
    return {url: (path.read_bytes(), _TYPES[path.suffix]) for url, path in paths.items()}
