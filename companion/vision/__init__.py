"""From pictures to figures on the table. It never knows the rules, or whose turn it is.

>>> from companion.vision import open_source
>>> with open_source("fixtures/scenes/1-oak-daylight/scene-1.jpg") as source:
...     next(iter(source)).image.shape
(1080, 1920, 3)

`Finder` finds the figures in one picture, and `Watcher` follows them through footage.

Other packages use only the names in `__init__.pyi`. Each is imported on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
