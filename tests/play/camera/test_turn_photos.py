"""The log's photos have no hand in them, and the last is of the final table."""

import cv2
import numpy as np
import pytest

from companion.play.camera.evidence import decoded
from companion.play.camera.turn_photos import PHOTO_PX
from companion.vision import Overhead
from tests.play.camera.helpers import FROG, TIGER, duel


@pytest.mark.slow
def test_no_photo_has_a_hand_in_it_and_the_last_is_of_the_winner_alone(start, stage, oak_table):
    watched = duel(start, stage, oak_table, (-200, 0), (200, 0))
    session, view = watched.session, Overhead(oak_table, width_px=PHOTO_PX)
    album, game_id = session.journal.album, session.journal.stored_id(session.game_id)

    def play(changes, linger_mm):
        """The hand stays on the table afterwards. Gives the table as it is once the hand has gone."""
        watched.see(stage.reach(changes, seconds=0))
        watched.see(stage.wait(1.5, linger_mm))
        watched.see(stage.hold(1.5))
        return view.warp(stage.frame().image)

    def differing_px(turn, table):
        change = cv2.absdiff(cv2.blur(decoded(album.photo(game_id, turn)), (5, 5)), cv2.blur(table, (5, 5)))
        return np.count_nonzero(change.max(axis=2) > 40)

    first, second = play({TIGER: (-70, 0)}, (-350, -100)), play({FROG: (110, 0)}, (350, -100))
    before_tidying = play({TIGER: (48, 0)}, (-350, -100))
    assert session.state.outcome.winner == "red"
    last = play({FROG: None}, (-350, -100))
    play({TIGER: None}, (-350, -100))
    watched.loop.close()
    assert [differing_px(turn, table) for turn, table in enumerate((first, second, last), 1)] == [0, 0, 0]
    assert (album.turns(game_id)[-1], differing_px(3, before_tidying) > 50) == (3, True)
