from .cards import CardReader
from .detection.bare import truly_bare
from .detection.finder import Finder
from .detection.memory import check_look
from .detection.resemblance import resemblance
from .detection.shapes.classifier import KINDS, MODEL
from .detection.teaching import Mark
from .dice.follower import DiceFollower
from .dice.reader import DiceReader, SeenDie
from .dice.viewpoint import dice_size_warning
from .imaging.colours import colour_rgb, colour_warnings
from .imaging.drawing import drawn
from .imaging.masks import Picture
from .imaging.overhead import Bounds, Overhead
from .imaging.tones import colour_at
from .motion.bump_tracker import Anchor, BumpTracker
from .motion.settling import Settler
from .motion.thumbnail import small
from .pipeline import Watcher
from .sources.address import BROWSER, is_browser, parse_address, source_name
from .sources.browser import invite_phone
from .sources.footage import PictureFile
from .sources.frames import LOOKS_PER_S, Frame, Source
from .sources.pictures import focal_px, photo_scale, read_picture, write_picture
from .sources.recorder import Recorder
from .sources.source import cameras, open_source, steadiest, still
from .sources.webcam import WANTED_PX
from .sources.webcam_list import WebcamInfo, likeliest
from .tiles.board import read_board
from .types import Army, Detection, KnownFigure, Look, Point, Region, SeenBoard, Sighting, Tracked

__all__ = [
    "BROWSER",
    "KINDS",
    "LOOKS_PER_S",
    "MODEL",
    "WANTED_PX",
    "Anchor",
    "Army",
    "Bounds",
    "BumpTracker",
    "CardReader",
    "Detection",
    "DiceFollower",
    "DiceReader",
    "Finder",
    "Frame",
    "KnownFigure",
    "Look",
    "Mark",
    "Overhead",
    "Picture",
    "PictureFile",
    "Point",
    "Recorder",
    "Region",
    "SeenBoard",
    "SeenDie",
    "Settler",
    "Sighting",
    "Source",
    "Tracked",
    "Watcher",
    "WebcamInfo",
    "cameras",
    "check_look",
    "colour_at",
    "colour_rgb",
    "colour_warnings",
    "dice_size_warning",
    "drawn",
    "focal_px",
    "invite_phone",
    "is_browser",
    "likeliest",
    "open_source",
    "parse_address",
    "photo_scale",
    "read_board",
    "read_picture",
    "resemblance",
    "small",
    "source_name",
    "steadiest",
    "still",
    "truly_bare",
    "write_picture",
]
