"""The settings file."""

from companion.userdata.settings import SETTINGS_FILE, Settings, load_settings


def test_the_frozen_settings_open(fixtures, data_home):
    data_home.mkdir()
    SETTINGS_FILE.path.write_bytes((fixtures / "formats" / "settings-1.json").read_bytes())
    assert load_settings() == Settings(text_size="large", sound=False, camera="Kitchen cam", quarter_turns=2)


def test_the_frozen_settings_with_a_voice_open(fixtures, data_home):
    data_home.mkdir()
    SETTINGS_FILE.path.write_bytes((fixtures / "formats" / "settings-1-voice.json").read_bytes())
    assert load_settings() == Settings(
        text_size="huge",
        photos=False,
        app_rolls=False,
        camera="browser",
        paper="letter",
        quarter_turns=1,
        voice="calls",
    )
