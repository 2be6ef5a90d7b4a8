"""`watch` with cards and a voice, and the bug report that it replays."""

import json
import zipfile

import numpy as np
import pytest

from companion.cli.commentary import commentate
from companion.journal import Journal
from companion.play.camera.bug_report import write_report
from companion.play.camera.evidence import RecentFootage
from companion.play.camera.headless import HeadlessReferee
from companion.play.setup.from_camera import army_of
from companion.play.voice.script import MOST_WORDS
from companion.rules import Player, Setup
from companion.rules.commands import End
from companion.vision import Recorder, open_source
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


def test_a_report_replays_its_taps_and_its_call_and_logs_nothing(stage, referee, companion, tmp_path, data_home):
    footage = RecentFootage()

    def watch(frames):
        for frame in frames:
            report = referee.feed(frame)
            if referee.session:
                footage.feed(frame, report is not None, referee.session.snapshot, referee.table)

    watch(stage.hold(1.5))
    referee.session.play(End())
    watch(stage.hold(1.0))
    watch(stage.reach({FROG: (40, 300)}))
    [evidence] = footage.evidence.values()
    before, after = evidence.pictures()
    blue = [np.argwhere(each[..., 0].astype(int) - each[..., 2] > 30).mean(axis=0) for each in (before, after)]
    assert (blue[0] - blue[1] > 150).all()  # The frog went up and to the left.

    (tmp_path / "wrong.zip").write_bytes(write_report(referee.session, referee.table, footage.frames()))
    lines = lines_of(companion("watch", tmp_path / "wrong.zip", "--json").stdout)
    assert [(call["call"], line["to_act"]) for line in lines for call in line["calls"]] == [("too_far", "Blue")]
    with Journal(data_home) as journal:
        assert len(journal.games()) == 1


def test_a_zip_that_is_no_report_gets_one_line(companion, tmp_path):
    with zipfile.ZipFile(tmp_path / "holiday.zip", "w") as archive:
        archive.writestr("beach.jpg", b"")
    done = companion("watch", tmp_path / "holiday.zip")
    assert (done.returncode, done.stderr.count("\n"), "not a bug report" in done.stderr) == (1, 1, True)


def test_watch_names_a_missing_option(companion):
    done = companion("watch", "game.mp4", "--table", "kitchen.table")
    assert (done.returncode, "--armies" in done.stderr) == (2, True)


def test_the_frozen_sample_replays(companion, fixtures):
    lines = lines_of(companion("watch", fixtures / "formats/bug-report-1.zip", "--json").stdout)
    assert [call["call"] for line in lines for call in line["calls"]] == ["too_far"]
