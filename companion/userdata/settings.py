"""The players' preferences, kept between launches."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from companion.errors import CompanionError
from companion.userdata.files import write_atomically
from companion.userdata.home import home
from companion.userdata.versioned import read_unless_newer

VERSION = 1
TextSize = Literal["normal", "large", "huge"]


class Settings(msgspec.Struct, frozen=True):
    """Every field has a default, so a file from before the field was added still opens."""

    version: int = VERSION
    text_size: TextSize = "normal"
    sound: bool = True
    photos: bool = True  # Keep a photo of the table each turn in the log.
    app_rolls: bool = True  # False: the players roll real dice.
    use_camera: bool = True
    camera: str = ""  # The SOURCE last chosen; empty if none has been.
    paper: Literal["a4", "letter"] = "a4"
    quarter_turns: Annotated[int, msgspec.Meta(ge=0, le=3)] = 0  # How the view of the table is turned.


def settings_path() -> Path:
    return home() / "settings.json"


def load_settings() -> Settings:
    try:
        return msgspec.json.decode(read_unless_newer(settings_path(), VERSION), type=Settings)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise CompanionError(
            f"{settings_path()} is damaged ({error}). Change any setting to write it afresh."
        ) from error


def save_settings(settings: Settings) -> None:
    """Store the settings. A newer release's file is left as it is."""
    read_unless_newer(settings_path(), VERSION)
    write_atomically(settings_path(), msgspec.json.format(msgspec.json.encode(settings)))
