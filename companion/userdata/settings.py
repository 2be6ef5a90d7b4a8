"""The players' preferences, kept between launches."""

from typing import Annotated, Literal

import msgspec

from companion.userdata.versioned import VersionedFile

VERSION = 1
TextSize = Literal["normal", "large", "huge"]
VoiceLevel = Literal["off", "calls", "all"]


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
    voice: VoiceLevel = "all"

    @property
    def spoken(self) -> VoiceLevel:
        """What the voice says just now: muting the sound mutes it too."""
        return self.voice if self.sound else "off"


SETTINGS_FILE = VersionedFile("settings.json", Settings, VERSION, "Change any setting to write it afresh.")
load_settings, save_settings = SETTINGS_FILE.load, SETTINGS_FILE.save
