"""Phones and tablets: a small HTTPS server on the home network, with a camera page and a screen page.

`open_camera` and `open_screen` each give a `Lease`. The server listens only while a lease is open.
This package moves pictures and touches, and knows nothing of vision, games or Kivy.

Other packages use only the names in `__init__.pyi`. Each is imported on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
