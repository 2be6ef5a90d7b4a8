"""The settings file."""

import os

import pytest

from companion.userdata.settings import SETTINGS_FILE, Settings, load_settings, save_settings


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


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's folder private by other means")
def test_a_cameras_password_is_its_owners_alone_even_in_a_file_left_open_before():
    save_settings(Settings(camera="http://ann:hunter2@192.168.1.7/video"))
    assert SETTINGS_FILE.path.stat().st_mode & 0o777 == 0o600
    SETTINGS_FILE.path.chmod(0o644)
    assert "hunter2" in load_settings().camera and SETTINGS_FILE.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_settings_open_however_an_editor_saved_them(data_home, encoding):
    data_home.mkdir()
    SETTINGS_FILE.path.write_text('{\r\n"camera": "Zoë’s"}\r\n', encoding)
    assert load_settings() == Settings(camera="Zoë’s")
