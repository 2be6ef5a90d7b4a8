"""MediaPipe's hand landmarks. The library is slow to load and noisy, so it is loaded late and quietly."""

import atexit
import io
import os
import sys
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from calibration.errors import CalibrationError

WRIST = 0
KNUCKLE, NAIL = 5, 8  # Of the index finger.
LITTLE_KNUCKLE = 17
OTHER_FINGERS = ((9, 12), (13, 16), (17, 20))  # Each one's base knuckle and nail.

PALM_MODEL = "palm_detection/palm_detection_full.tflite"
LANDMARK_MODEL = "hand_landmark/hand_landmark_full.tflite"
LEAST_PALM_SCORE = 0.3  # The palm search only proposes. The landmark model then judges each proposal.

_lock = threading.Lock()  # One model serves the screen's thread and the camera's.


@dataclass(frozen=True)
class Landmarks:
    """One hand's 21 joints in one picture."""

    points_px: Floats
    depths_px: Floats  # A rough guess at how much further off than the wrist each joint is.
    right: float  # How likely it is to be a right hand.
    score: float  # How likely it is to be a hand at all.


def find_landmarks(image: Image) -> list[Landmarks]:
    """Up to two hands. It works best when a hand fills about a third of the picture."""
    with _lock:
        found = _models().search(image)
    return [
        _landmarks(image, joints, side.category_name, side.score, 1.0)
        for joints, (side, *_) in zip(found.hand_landmarks, found.handedness, strict=True)
    ]


def read_landmarks(image: Image) -> Landmarks | None:
    """The joints of a hand that stands upright in the middle of a square picture.

    This leaves out the palm search, which loses dark hands in dim light even when their place is known.
    """
    with _lock:
        return _models().read(image)


def load_hand_model() -> None:
    """Load the models now, or say why they cannot be."""
    with _lock:
        _models()


class _Models:
    """MediaPipe's hand landmarker, and the second half of it on its own."""

    def __init__(self) -> None:
        import mediapipe
        from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig
        from mediapipe.framework.formats import landmark_pb2, rect_pb2  # noqa: F401 (Packets need their types loaded.)
        from mediapipe.python._framework_bindings.task_runner import TaskRunner
        from mediapipe.tasks.cc.vision.hand_landmarker.proto import hand_landmarks_detector_graph_options_pb2 as proto

        self._mediapipe = mediapipe
        modules = Path(mediapipe.__file__).parent / "modules"
        palm, joints = (modules / PALM_MODEL).read_bytes(), (modules / LANDMARK_MODEL).read_bytes()
        vision = mediapipe.tasks.vision
        self._searcher = vision.HandLandmarker.create_from_options(
            vision.HandLandmarkerOptions(
                base_options=mediapipe.tasks.BaseOptions(model_asset_buffer=_bundle(palm, joints)),
                num_hands=2,
                min_hand_detection_confidence=LEAST_PALM_SCORE,
            )
        )
        graph = CalculatorGraphConfig(input_stream=["image", "frame"], output_stream=["joints", "score", "side"])
        node = graph.node.add(
            calculator="mediapipe.tasks.vision.hand_landmarker.SingleHandLandmarksDetectorGraph",
            input_stream=["IMAGE:image", "HAND_RECT:frame"],
            output_stream=["LANDMARKS:joints", "PRESENCE_SCORE:score", "HANDEDNESS:side"],
        )
        options = node.options.Extensions[proto.HandLandmarksDetectorGraphOptions.ext]
        options.base_options.model_asset.file_content = joints
        options.min_detection_confidence = 0
        self._reader = TaskRunner.create(graph)
        self._whole = rect_pb2.NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)
        blank = np.zeros((32, 32, 3), np.uint8)
        self.search(blank)  # Each prints warnings the first time that it runs.
        self.read(blank)
        atexit.register(self._searcher.close)
        atexit.register(self._reader.close)

    def search(self, image: Image) -> Any:
        return self._searcher.detect(self._picture(image))

    def read(self, image: Image) -> Landmarks | None:
        make, get = self._mediapipe.packet_creator, self._mediapipe.packet_getter
        packets = {"image": make.create_image(self._picture(image)), "frame": make.create_proto(self._whole)}
        found = self._reader.process(packets)
        if found["joints"].is_empty():
            return None
        side = get.get_proto(found["side"]).classification[0]
        joints = get.get_proto(found["joints"]).landmark
        return _landmarks(image, joints, side.label, side.score, get.get_float(found["score"]))

    def _picture(self, image: Image) -> Any:
        colours = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        return self._mediapipe.Image(image_format=self._mediapipe.ImageFormat.SRGB, data=colours)


@cache
def _models() -> _Models:
    try:
        with _quiet():
            return _Models()
    except (ImportError, OSError, RuntimeError) as error:
        cure = "Install mediapipe 0.10.21 again"
        if "DLL load failed" in str(error):  # Its Windows wheel needs MSVCP140.dll, and does not bring it.
            cure = "Install or update Microsoft's Visual C++ Redistributable (x64)"
        why = str(error).rstrip(". ")
        raise CalibrationError(f"The hand model did not load ({why}). {cure}, or type the finger's length.") from error


def _landmarks(image: Image, joints: Any, side: str, side_score: float, score: float) -> Landmarks:
    height, width = image.shape[:2]
    points = np.array([(joint.x * width - 0.5, joint.y * height - 0.5, joint.z * width) for joint in joints])
    return Landmarks(points[:, :2], points[:, 2], side_score if side == "Right" else 1 - side_score, score)


def _bundle(palm: bytes, joints: bytes) -> bytes:
    """The two models that come with MediaPipe, zipped as its hand landmarker wants them."""
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        archive.writestr("hand_detector.tflite", palm)
        archive.writestr("hand_landmarks_detector.tflite", joints)
    return bundle.getvalue()


@contextmanager
def _quiet() -> Iterator[None]:
    """Drop what is written to standard error, by C++ too."""
    if sys.__stderr__ is None:  # A windowed program on Windows has none.
        yield
        return
    sys.__stderr__.flush()
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
