"""`watch` with cards and a voice."""

import json

import pytest

from companion.cli.commentary import commentate
from companion.play.camera.headless import HeadlessReferee
from companion.rules import Player, Setup
from companion.setup.from_camera import army_of
from companion.vision import Recorder, open_source
from companion.voice.script import MOST_WORDS
from tests.vision.printed_cards import with_card
from tests.vision.stage import Stage

pytestmark = pytest.mark.slow

TIGER, FROG = "red-tiger-1", "blue-frog-1"
PLAYERS = Player("Red", 80, colour="red"), Player("Blue", 88, colour="blue")


@pytest.fixture
def stage(fixtures):
    stage = Stage(fixtures / "scenes/1-oak-daylight", "scene-1.jpg")
    stage.deploy({TIGER: (-260, 0), FROG: (260, 0)})
    return stage


@pytest.fixture
def referee(oak_table, journal):
    armies = [army_of(player, [kind]) for player, kind in zip(PLAYERS, ("tiger", "frog"), strict=True)]
    return HeadlessReferee(oak_table, Setup("indignity", PLAYERS, ()), armies, journal, "test")


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_watch_speaks_and_obeys_cards_but_not_one_left_lying(stage, referee, tmp_path, capsys, spoken):
    def lying(image):
        return with_card(image, "undo", (700, 800))

    def show(name):
        stage.dressing = lambda image: with_card(lying(image), name, (1200, 330), 1.6)
        yield from stage.wait(1.0)
        stage.dressing = lying
        yield from stage.wait(1.0)

    stage.dressing = lying
    with Recorder(tmp_path / "game.mp4") as recorder:
        for part in (stage.hold(1.5), stage.reach({TIGER: (-20, 0)}), show("yes"), show("end")):
            for frame in part:
                recorder.write(frame)
    with open_source(str(tmp_path / "game.mp4")) as source:
        commentate(referee, source, as_json=True, speak=True)
    lines = lines_of(capsys.readouterr().out)
    said = [sentence for line in lines for sentence in line["spoken"]]
    assert ["a finger too far" in each for each in said].count(True) == said.count("Allowed.") == 1
    assert max(len(" ".join(line["spoken"]).split()) for line in lines) <= MOST_WORDS
    assert (lines[-1]["to_act"], lines[-1]["open_calls"], len(lines[-1]["figures"])) == ("Blue", [], 2)
    assert not any(line["questions"] for line in lines)
    assert "Blue" in said[-1] and "Blue" in spoken[-1]


def test_watch_names_a_missing_option(companion):
    done = companion("watch", "game.mp4", "--table", "kitchen.table")
    assert (done.returncode, "--armies" in done.stderr) == (2, True)
