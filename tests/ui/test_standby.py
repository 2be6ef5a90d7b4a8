"""The second evening: the devices that were chosen are listened for, and the computer stays awake for a game."""

from contextlib import contextmanager

import pytest
import wakepy

from companion import remote
from companion.rules.commands import Draw
from companion.userdata.settings import Settings, save_settings
from tests.remote.client import Client, jpeg
from tests.ui.games import MELEE, begin, written
from tests.ui.helpers import Driver, dialogs

from companion.ui import stage  # isort: skip
from companion.ui.standby import Standby  # isort: skip


@contextmanager
def evening(**arguments):
    with Driver(**arguments) as ui:
        ui.standby = Standby(ui.app)
        try:
            ui.standby.start()
            yield ui
        finally:
            ui.standby.close()


def is_listening(address):
    with Client(address) as device:
        try:
            return device.ask("GET", "/camera")[0] == 200
        except ConnectionError:
            return False


@pytest.fixture
def address():
    """Of a tablet that was paired yesterday."""
    with evening() as ui:
        assert ui.app.mirror is None
        ui.tap("Use a tablet")
        with Client(code := dialogs()[0].address, "ipad.1") as tablet:
            assert tablet.join()["seated"]
    return code


def test_a_paired_tablet_joins_with_no_tap_until_sharing_is_stopped(address):
    with evening() as ui, Client(address, "ipad.2") as tablet:
        assert not dialogs() and ui.sees("Stop sharing")
        assert tablet.join(new=False)["seated"]
        ui.app.mirror.take_back()
        ui.wait_for(lambda: stage.tablet is None)
        ui.tap("Use a tablet")
        ui.tap("Stop sharing")
        ui.standby.check()
        assert not is_listening(address)
    with evening():
        assert not is_listening(address)


def test_forgetting_the_devices_ends_the_listening(address):
    save_settings(Settings(camera="browser"))
    remote.forget_devices()
    with evening():
        assert not is_listening(address)


def test_a_computer_with_a_new_address_shows_the_code_again(address):
    remote.remember(host="192.168.1.99:24680")
    with evening() as ui:
        assert dialogs()[0].address == address and ui.sees("scan the code again")


def test_a_remembered_tablet_leaves_the_code_on_show_and_plays_when_it_is_chosen(address):
    with Driver() as ui, Client(address, "ipad.2") as tablet:
        ui.tap("Use a tablet")
        assert not tablet.join(new=False)["seated"]
        ui.wait_for("Use the same tablet")
        ui.check("pair-same-tablet")
        ui.tap("Use the same tablet")
        assert tablet.event_with(seated=True)


def test_a_chosen_phone_joins_at_home_and_leaves_the_code_on_show_for_another(monkeypatch):
    monkeypatch.setattr("companion.remote.camera_link.GONE_S", 1e9)
    with remote.open_camera() as lease, Client(address := lease.address("camera")) as phone:
        phone.post_picture(jpeg())
    with evening() as ui:
        assert not is_listening(address)
        ui.app.change_settings(camera="browser")
    with evening(no_camera=True):
        assert not is_listening(address)
    with evening() as ui, Client(address) as phone:
        assert b"Start a game" in phone.post_picture(jpeg())[1]
        ui.app.pair_phone()
        assert not dialogs()
        ui.app.pair_phone(another=True)
        ui.wait_for("Use the same phone")
        assert phone.post_picture(jpeg(), page="another", new="true")[0] == 200
        ui.wait_for(lambda: not dialogs())
        ui.app.change_settings(use_camera=False)
        ui.standby.check()
        assert not is_listening(address)


def test_the_computer_is_kept_awake_just_while_a_game_is_on(monkeypatch):
    def is_awake():
        ui.standby.check()
        return any(mode.active for mode in wakepy.global_modes())

    with evening() as ui:
        assert not is_awake()
        begin(ui, written(MELEE))
        assert is_awake()
        ui.app.go_home()
        assert not is_awake()
        ui.app.play(ui.app.session)
        assert is_awake()
        with monkeypatch.context() as later:
            later.setattr("companion.ui.standby.LEFT_S", 0)
            assert not is_awake()
        assert is_awake()
        ui.app.session.play(Draw())
        assert not is_awake()
