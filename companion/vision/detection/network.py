"""Running a stored network."""

import threading
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from companion.vision.imaging.masks import Array


class Network:
    """An ONNX file, read when first used. Any thread may call it."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()

    @cached_property
    def _net(self) -> cv2.dnn.Net:
        net = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))  # OpenCV cannot open every Windows path.
        net.enableWinograd(False)  # It pays only when the input's size stays the same.
        return net

    def __call__(self, values: Array) -> Array:
        with self._lock:
            self._net.setInput(np.ascontiguousarray(values[None], np.float32))
            return np.array(self._net.forward()[0])
