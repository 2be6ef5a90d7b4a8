"""How surprising each thing that hands do is. A story's cost is the sum, so the fewest and plainest acts win.

Costs are negative log likelihoods: a story that costs one more is about a third as likely. Only differences count, so
the commonest way to account for a figure may cost nothing. docs/dev/refereeing.md says how they were fitted.
"""

from companion.play.referee.observed import NUDGE_MM

KEEP = 6.5  # A story that costs this much more than the best is forgotten.
ASK = 1.0  # One that costs less than this more, and would be a different game, is asked about...
ASK_GRAVE = 3.0  # ...or than this, if it has another winner, or takes a piece for another kind.
WRONG_TAP = 5.0  # The players tap what the rules refuse, or roll for an attack that they did not make.

# Attacks. One is cheaper than a move because a figure seldom stops against an enemy by chance.
ATTACK = 0.6
ATTACK_AND_PUT_BACK = 2.3  # It ends near an enemy that retaliates, and so has been crumpled since.
ATTACK_FROM_ZONE = 3.4  # It ends in the target's zone, not touching.
ATTACK_FROM_AFAR = 5.5  # It ends just outside, as it may if one of the two was then crumpled and put back.
ATTACK_MISMEASURED = 5.8  # The same, with no crumpling to account for it.
FURTHER_TARGET_MM = 4.0  # An enemy this much further off than the closest costs one more.
RASH = 3.2  # Extra, if retaliation is the end of the attacker.
ROUNDABOUT = 3.0  # Extra, for going round to the target's side or back.
PUSHED_ON = 2.8  # Extra, if the attacker has been set down once already in this turn.
ROLL = 0.7  # Extra, with dice, for its landing or missing.

# Moves.
MOVE = 1.1
ADJUST = 2.3
SECOND_THOUGHT = 1.8  # Extra, for amending a move after other figures have been played.
SHORT_MOVE = 0.3  # Extra, for one that a sleeve could have made.
RESHAPED_MOVE = 2.2  # Extra, for a short one by a figure that looks crumpled.
FULL_STRETCH = 1.9  # Extra, for one that needs the benefit of the doubt.
SIDEWAYS = 1.8  # Extra, for one that gains no ground on the nearest enemy...
BACKING_AWAY = 0.4  # ...and more if it loses some. Bodies are tossed that way, and the living advance.
COINCIDENCE = 2.2  # Extra, for one from the very spot that an enemy then comes up to.
NUDGED_FIRST = 0.1  # Extra, for a play that is legal only if enemies were re-seated before it...
CRUMPLED_FIRST = 1.3  # ...or the figure itself was.

# Throws. Landing on one of the eight spots is no accident, so a throw that fits is the cheapest play.
THROW_AND_PUT_BACK = 0.3  # The thrower has been crumpled since, and no longer marks the centre.
THROW_MISS_MM = 12.0  # Set down this far from its spot, a figure costs one more.
THROW_SQUARE = 0.01  # Of two throws that fit, the shorter is taken.

# Plays that show only in what became of a figure.
STANDING_ATTACK = 0.0
STANDING_OFF = 0.4  # Extra, for each nudge's length between the two.
OUT_OF_TOUCH = 2.0  # Extra, for one made from the zone's very edge.
SECOND_BLOW = 1.6  # Extra, if another blow accounts for the crumpling already.
OR_WITHDREW = 2.3  # Extra, if its victim lies where it could have gone by itself.
NUDGE_LIKE = 2.0  # Extra, if its victim looks the same, and is no further off than a sleeve would push it.
BY_RETALIATION = 3.1  # Extra, if so far only the attacker has been crumpled.
UNSEEN_ATTACK = 0.9  # A standing attack that left no clear sign. It is just under `ASK`, so the players are asked.
UNCOUNTED_BLOW = 2.0  # One on a figure that was crumpled anyway, perhaps twice.
FATAL_APPROACH = 4.3  # A figure that is taken off went up to one that retaliates.
FATAL_AND_TOSSED = 4.0  # Extra, if it lies where it could simply have been moved.
LAST_ATTACK = 4.5  # It attacked, and was slain in the next turn, before the table settled.
LAST_MOVE = 5.2  # Likewise, but it only moved.
WAYPOINT = 2.0  # Extra, for the first of two moves made while the camera was away.
TWO_MOVES = 3.2  # The same with the camera watching, if another player played between them.
HIDDEN_GO = 2.0  # With dice, a figure under an arm has had its go.
SLAIN_EARLY = 6.1  # It was hit and taken off, though the record had it surviving.

# Turns.
TURN = 1.0
FULL_TURN = 0.0  # In its place, if every figure has acted.
SPENT_TURN = 0.1  # Or with dice, if the figure can do no more.
MOST_IDLE = 0.5  # The most that a figure's sitting a turn out adds, with players who seldom let one...
MOST_IDLING = 2.8  # ...and the most for all such figures together.
EMPTY_TURN = 4.7  # Extra, for a turn in which nothing was seen to happen...
QUIET_TURN = 2.9  # ...unless it could have held standing attacks that left no sign.
NOT_HANDLED = 2.7  # The turn ended, and a figure that was hit had not been crumpled or cleared away.
DAWDLING = 0.4  # Play went on, and it had not been yet.
STILL_MISSING = 0.3  # The turn ended, and a figure that vanished had not been put back.

# Handling.
CRUMPLED = 0.0  # A figure that was hit is put back changed.
CRUMPLED_ALIKE = 0.6  # Or put back looking the same: one crumpled leg seldom shows.
CRUMPLED_IN_PLACE = 0.3  # Extra, if it is also within a few millimetres of where it was.
LIFTED_MM = 8.0  # Nobody puts a figure back more exactly than this.
CRUMPLED_LATE = 3.7  # Extra, if it was hit in an earlier turn.
NUDGE = 0.0
LONE_NUDGE = 3.2  # Extra, if the hand that brushed it did nothing else. More likely the hand came for it.
FAR_NUDGE = 1.7  # Extra, for a figure that no hand would come for, if none was at work near it.
SHOVE_MM = 3.2  # Each stretch of this length beyond a nudge costs one more...
MOST_HANDLING = 4.7  # ...up to here.
TURNED_MM = 3.9  # A figure that was not hit is turned on the spot. Each stretch of this length that it slips costs one.
PUT_BACK = 0.4
BODY_CLEARED = 0.0
BODY_TOSSED = 2.4
BODY_IN_THE_WAY = 3.5  # Extra, if it lands against a living enemy, just where an attacker would.
OLD_BODY_CLEARED = 2.5
OLD_BODY_MOVED = 3.1
BODY_BACK = 4.0  # A body that was taken off is on the field again...
BODY_BACK_IN_PLACE = 6.4  # ...just where it fell.
RELABELLED = 0.4  # A frog is not the piece that the camera took it for...
RELABELLED_FOLD = 1.3  # ...or a folded figure, whose look the camera had to go by.
TIDYING_UP = 4.5  # A figure is moved after the end of the game.

# Things gone wrong.
MISSING = 6.1
MISSING_BY_A_HAND = 4.5  # In its place, if an enemy that could have slain it is hidden.
MISSING_AGAIN = 0.9  # Extra, for each later table that lacks it too: a lifted or overlooked figure is soon back.
HIDDEN_BLOW = 6.2  # It was slain and tossed by an enemy that is still under a hand.
FOUL = 5.8
FOUL_MM = 35.0  # Each stretch of this length too far costs one more...
WILD_FOUL = 10.0  # ...up to here.
OUT_OF_TURN = 8.0
AFTER_ATTACK = 11.9  # A figure moves on after it has attacked.
FOUL_IGNORED = 2.4
ASTRAY = 10.0  # No play explains where a figure lies when the camera first looks.
PLAY_AMID_GHOSTS = 3.0  # Play goes on while figures are still to be put back.
WANDERING = 5.0  # One of those is moved, and no nearer to where it belongs.
UNEXPLAINED = 25.0
CAMERA_MISSED = 2.9  # A piece was on the table, as it is now, while the camera reported it gone.
CHANGED_UNSEEN = 0.4  # A piece had changed already when something came between it and the camera.
PAUSE = 3.0  # A figure was set down beside an enemy on its way to somewhere else.


def shove(off_mm: float) -> float:
    """The cost of a figure's being pushed so far by accident."""
    return min(NUDGE + max(0.0, off_mm - NUDGE_MM) / SHOVE_MM, MOST_HANDLING)
