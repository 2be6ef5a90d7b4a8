from . import inputs
from .camera_link import GONE_S, STANDING_BY, CameraLink, Guidance
from .invitation import HELP_AFTER_S, announce, why_nobody_came
from .lease import Lease, open_camera, open_screen
from .memory import remember, remembered
from .pairing import Role, forget_devices
from .screen_link import ScreenLink, TextBox

__all__ = [
    "GONE_S",
    "HELP_AFTER_S",
    "STANDING_BY",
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
    "remember",
    "remembered",
    "why_nobody_came",
]
