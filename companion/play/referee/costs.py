"""How surprising each thing that hands do is. A story's cost is the sum, so the fewest and plainest acts win.

Costs are negative log likelihoods: a story that costs one more is about a third as likely.
"""

from companion.play.referee.observed import NUDGE_MM

KEEP = 5.5  # A story that costs this much more than the best is forgotten.
ASK = 1.0  # One that costs less than this more, and would be a different game, is asked about.

# Plays. An attack is cheaper than a move because a figure seldom stops against an enemy by chance.
ATTACK = 1.0
ATTACK_FROM_ZONE = 2.6  # It ends in the target's zone, not touching.
ATTACK_FROM_AFAR = 3.5  # It ends just outside, as it may if one of the two was then crumpled and put back.
ATTACK_MISMEASURED = 5.0  # The same, with no crumpling to account for it.
FURTHER_TARGET_MM = 4.0  # An enemy this much further off than the closest costs one more.
MOVE = 2.0
ADJUST = 2.5
SHORT_MOVE = 1.0  # Extra, for a move that a sleeve could have made.
BACKING_AWAY = 1.1  # Extra, for a move away from the nearest enemy. Bodies are tossed that way, and the living advance.
COINCIDENCE = 3.0  # Extra, for a move from the very spot that an enemy then comes up to.
THROW = 1.0
THROW_MISS_MM = 20.0  # Set down this far from its spot, a thrown figure costs one more.
THROW_SQUARE = 0.01  # Of two throws that fit, the shorter is taken.
NUDGED_FIRST = 0.5  # Extra, for a play that is legal only if enemies were re-seated before it...
CRUMPLED_FIRST = 2.5  # ...or the figure itself was.

# Plays that show only in what became of a figure.
STANDING_ATTACK = 2.2
OR_WITHDREW = 1.2  # Extra, if its victim lies where it could have gone by itself.
BY_RETALIATION = 1.0  # Extra, if so far only the attacker has been crumpled.
OUT_OF_TOUCH = 1.5  # Extra, for one made from the zone's very edge.
UNSEEN_ATTACK = 0.9  # A standing attack that left no sign, where a sign could have been missed.
FATAL_APPROACH = 3.2  # A figure that is taken off went up to one that retaliates.
FATAL_AND_TOSSED = 2.5  # Extra if it still lies on the field, where it could simply have been moved.
LAST_ATTACK = 4.5  # It attacked, and was slain in the next turn, before the table settled.
LAST_MOVE = 5.6  # Likewise, but it only moved.
WAYPOINT = 2.0  # Extra, for the first of two moves made while the camera was away.
SLAIN_EARLY = 6.0  # It was hit and taken off, though the record had it surviving.

# Turns.
TURN = 1.0
ANOTHER_TURN = 1.5  # Extra, for a whole turn that began and ended under one pair of hands...
ANOTHER_TURN_A_FIGURE = 0.3  # ...or this for each figure of a small army, whose turns are quick.
SPENT_TURN = 0.3  # The end of an activation that has no actions left.
EMPTY_TURN = 5.5  # Extra, for a turn in which nothing was seen to happen...
QUIET_TURN = 3.0  # ...unless it could have held standing attacks that left no sign.
NOT_HANDLED = 2.0  # The turn ended, and a figure that was hit had not been crumpled or cleared away.
STILL_MISSING = 1.0  # The turn ended, and a figure that vanished had not been put back.

# Handling.
CRUMPLED = 0.3  # A figure that was hit is put back changed.
CRUMPLED_ALIKE = 0.9  # Or put back looking the same: one crumpled leg seldom shows.
CRUMPLED_IN_PLACE = 0.8  # Extra, if it is also within a few millimetres of where it was.
LIFTED_MM = 8.0  # Nobody puts a figure back more exactly than this.
CRUMPLED_LATE = 3.2  # Extra, if it was hit in an earlier turn.
NUDGE = 1.0
LONE_NUDGE = 2.6  # Extra, if the hand that brushed it did nothing else. More likely the hand came for it.
SHOVE_MM = 4.0  # Each stretch of this length beyond a nudge costs one more...
MOST_HANDLING = 5.5  # ...up to here.
TURNED_MM = 2.5  # A figure that was not hit is turned on the spot. Each stretch of this length that it slips costs one.
PUT_BACK = 0.5
BODY_CLEARED = 0.3
BODY_TOSSED = 1.5
BODY_IN_THE_WAY = 2.5  # Extra, if it lands against a living enemy, just where an attacker would.
OLD_BODY_CLEARED = 2.0
OLD_BODY_MOVED = 4.0
BODY_BACK = 3.0  # A body that was taken off is on the field again...
BODY_BACK_IN_PLACE = 6.0  # ...just where it fell.
RELABELLED = 0.3  # A frog is not the piece that the camera took it for...
RELABELLED_FOLD = 0.8  # ...or a folded figure, whose look the camera had to go by.
TIDYING_UP = 2.5  # A figure is moved after the end of the game.

# Things gone wrong.
MISSING = 5.6
MISSING_AGAIN = 0.8  # Extra, for each later table that lacks it too: a lifted or overlooked figure is soon back.
FOUL = 6.5
HIDDEN_BLOW = 7.0  # It was slain and tossed by an enemy that is still under a hand.
WILD_FOUL = 8.5  # Nobody misjudges a move by so much.
WILD_MM = 100.0
OUT_OF_TURN = 8.0
AFTER_ATTACK = 11.0  # A figure moves on after it has attacked.
FOUL_IGNORED = 3.0
ASTRAY = 10.0  # No play explains where a figure lies when the camera first looks.
PLAY_AMID_GHOSTS = 3.0  # Play goes on while figures are still to be put back.
WANDERING = 5.0  # One of those is moved, and no nearer to where it belongs.
UNEXPLAINED = 25.0
CAMERA_MISSED = 1.0  # A piece was on the table, as it is now, while the camera reported it gone.
CHANGED_UNSEEN = 0.5  # A piece had changed already when something came between it and the camera.
PAUSE = 4.0  # A figure was set down beside an enemy on its way to somewhere else.


def shove(off_mm: float) -> float:
    """The cost of a figure's being pushed so far by accident."""
    return min(NUDGE + max(0.0, off_mm - NUDGE_MM) / SHOVE_MM, MOST_HANDLING)
