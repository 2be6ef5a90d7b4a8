from . import inputs
from .camera_link import GONE_S, CameraLink, Guidance
from .invitation import HELP_AFTER_S, announce, why_nobody_came
from .lease import Lease, open_camera, open_screen
from .pairing import Role, forget_devices
from .screen_link import ScreenLink, TextBox

__all__ = [
    "GONE_S",
    "HELP_AFTER_S",
    "CameraLink",
    "Guidance",
    "Lease",
    "Role",
    "ScreenLink",
    "TextBox",
    "announce",
    "forget_devices",
    "inputs",
    "open_camera",
    "open_screen",
    "why_nobody_came",
]
