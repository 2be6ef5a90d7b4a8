"""Paper in an army's colours that is none of its figures, from pictures to the question."""

import pytest

from companion.journal import Journal
from companion.play.camera.evidence import RecentFootage
from companion.play.camera.headless import HeadlessReferee
from companion.rules import Player, Setup
from companion.vision import Army, Frame
from tests.vision.detection.helpers import OAK, disc, paint, picture, table

RED, BLUE = (190, 45, 45), (50, 90, 180)


@pytest.mark.slow
def test_it_is_asked_about_once_until_it_is_taken_away(tmp_path):
    players = Player("red", 80, colour="red"), Player("blue", 88, colour="blue")
    armies = [Army(player.name, player.colour, roster=("frog",)) for player in players]
    footage = RecentFootage()
    with Journal(tmp_path) as journal:
        referee, frames = (
            HeadlessReferee(table(OAK), Setup("indignity", players, ()), armies, journal, ""),
            iter(range(9999)),
        )

        def questions_after(red_x, spare):
            image = picture(OAK, "empty.jpg")
            for at, rgb in [((red_x, 0), RED), ((400, 0), BLUE), *[((0, 200), RED)] * spare]:
                paint(image, OAK, disc(*at, 12), rgb)
            arm = image.copy()
            paint(arm, OAK, [(-500, -500), (100, -500), (100, 300), (-500, 300)], (200, 150, 120))
            for shown in [arm] * (red_x != -400 or spare) + [image] * 15:
                settled = referee.feed(frame := Frame(shown, next(frames) / 10)) is not None
                if referee.session:
                    footage.feed(frame, settled, referee.loop)
            return [question.text for question in referee.session.snapshot.questions]

        assert questions_after(-400, False) == questions_after(-400, True) == []
        [question] = questions_after(-300, True)
        assert "spare paper" in question and "red" in question
        [looked_at] = footage.evidence.values()
        assert looked_at.places_mm[-1] == pytest.approx((0, 200), abs=5)
        assert referee.session.state.figures["red-frog-1"].at == pytest.approx((-300, 0), abs=5)
        assert questions_after(-300, False) == []
