"""Indignity Companion: a webcam referee for tabletop games played with origami."""

import os
import sys

__version__ = "0.1.0"

# The build runs this file for its version, so `pip install` gives the same advice.
if sys.version_info[:2] not in ((3, 11), (3, 12)):
    raise SystemExit(
        "Indignity Companion needs Python 3.11 or 3.12, as its hand tracker does. Install Python 3.12, "
        "or run `python scripts/run.py` in the project's folder, which finds or fetches one."
    )

# Our arrays are small, so extra threads in NumPy or OpenCV would only spin, on a core that the screen needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
# On Windows, OpenCV copies the environment as it loads, so these must be set before anything imports it.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # Or some cameras take minutes to open.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # Silent.
