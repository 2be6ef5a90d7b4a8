"""Indignity and Dizzy Indignity: each figure weighs its blows against the spots that it could walk to."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from companion.computer import dice
from companion.computer.games import pond
from companion.computer.games.battle import CROWN_WORTH, NEXT_ROUND_DIE, WOUND_SHARE, Battle
from companion.computer.games.finishing import winning_line
from companion.computer.mind import MARGIN_MM, Decision, Mind, point
from companion.computer.sketch import Array, detours, fan, on_field, places, radii, unit
from companion.rules import Figure, State, name_of, queries
from companion.rules import commands as do
from companion.rules.queries import TOUCH_MM

HEADINGS = 12
STRIDES = np.array([1.0, 0.55])
NEAREST_FOES = 3  # Stand-off spots are tried against this many.
MOVES_TRIED = 10  # Of the best spots, so many are put to the rules before the figure stays where it is.
SHORTEST_MOVE_MM = 2 * MARGIN_MM  # Anything less would look like a nudge.
SPARE_MM = 2.0  # Keeps a spot clear of a limit that it was drawn on.

# Weights, in army points.
PULL = 0.1  # For each finger nearer to something that the figure can hurt.
PROSPECT = 0.1  # The share of next turn's best blow that is counted now.
EAGERNESS = 0.4  # The share of the risk after a blow that is counted: a blow in the hand is worth more.
FUSS = 0.03  # A move must gain this much, since somebody has to make it.
CROWDING = 0.5  # For standing on another figure's paper.
RETALIATION = 0.8  # An even trade is worth making, since the attacker chooses it.
LATENESS = 0.1  # With each pip on its die, the chance that a threatened figure is felled before its go.
RECKLESS_BONUS = 100.0


def think(mind: Mind, state: State) -> Iterator[Decision]:
    """The next steps of a turn or an activation."""
    if state.active and not state.actions_left:
        yield Decision(do.End(), "It has no actions left.")
        return
    battle = Battle(state, mind.player)
    mind.lead = battle.strength[battle.friends].sum() / battle.strength[battle.foes].sum()
    if state.phase == "assign":
        yield from dice.assignments(mind, state, lambda figures, values: _dice_worth(mind, battle, figures, values))
    elif line := winning_line(mind, battle):
        yield from (Decision(command, _toward_victory(line[number:])) for number, command in enumerate(line))
    elif battle.dice and not state.active:
        figure = max(dice.ready(state, mind.player), key=lambda figure: _urgency(mind, battle, figure))
        yield Decision(do.Activate(figure.id), "The lowest die goes first.")
    else:
        yield _best_step(mind, battle) or Decision(do.End(), "Nothing more is worth doing.")


def _toward_victory(left: Sequence[do.Command]) -> str:
    blows = sum(not isinstance(command, do.Activate) for command in left)
    return "That wins the game." if blows == 1 else "Keep it up, and you win this turn."


def _able(mind: Mind, battle: Battle) -> list[Figure]:
    state = battle.state
    if battle.dice:
        figure = state.figures[state.active or ""]
        return [figure] if figure.state == "standing" else []
    return [state.figures[name] for name in queries.queue(state) if name not in mind.resting]


def _best_step(mind: Mind, battle: Battle) -> Decision | None:
    """The best blows go first. Then the dearest figures move, so that the cheap ones know whom to shield."""
    able = _able(mind, battle)
    if not able:
        return None
    rows = np.array([battle.row[figure.id] for figure in able])
    gains, harm = _gains(mind, battle, rows)
    best = gains.max(axis=1)
    for n in np.lexsort((-battle.worth[rows], -np.maximum(best, 0) / battle.inflicts[rows].clip(1))):
        if step := _figure_step(mind, battle, int(rows[n]), gains[n], harm[n]):
            return step
        mind.resting.add(able[n].id)
    return None


def _gains(mind: Mind, battle: Battle, rows: Array) -> tuple[Array, Array]:
    """What each of these figures gains by going for each enemy now (-inf if out of reach), and the harm it does."""
    foes, grid = battle.foes, np.ix_(rows, battle.foes)
    figures = [battle.figures[row] for row in rows]
    spent_mm = np.array([[figure.travelled_mm] for figure in figures])
    # The sketch may be wrong about outlines and zones, so a blow that is nearly possible is put to the rules.
    doubt_mm = np.array([[MARGIN_MM * bool(figure.outline_mm)] for figure in figures])
    gaps = np.minimum(battle.walking_gaps(rows, foes) - doubt_mm, battle.gaps[grid] + battle.move[rows, None] / 2)
    reach = battle.blows(rows[:, None], gaps - doubt_mm, battle.actions[rows, None], spent_mm)
    reach = reach * np.array([[not figure.withdrew] for figure in figures])
    blows = np.minimum(np.minimum(reach, battle.stamina[grid]), np.ceil(1 / battle.blow[grid].clip(1e-9)))
    harm = np.minimum(1, blows * battle.blow[grid])
    gains = battle.loss(foes, harm)
    if mind.level.plans and not battle.dice:  # Harm counts in full where the army can finish the job.
        gains = np.where(harm.sum(axis=0) >= 1 - 1e-9, harm * battle.worth[foes], gains)
    elif battle.dice:  # Actions that are left over will be spent on somebody else.
        gains = gains * (1 + (reach - blows) / reach.clip(1) * (harm >= 1) * WOUND_SHARE)
    stings = battle.retaliates[foes] * np.maximum(blows, 1) / battle.life[rows, None]
    gains = gains - battle.loss(rows[:, None], stings) * RETALIATION
    return np.where(reach > 0, gains + RECKLESS_BONUS * mind.reckless, -np.inf), harm


def _figure_step(mind: Mind, battle: Battle, me: int, gains: Array, harm: Array) -> Decision | None:
    """The best thing for one figure to do that the rules allow, or None if that is nothing."""
    state, figure, foes = battle.state, battle.figures[me], battle.foes
    luck = mind.luck(state, figure.id, state.actions_left)
    columns = np.flatnonzero(gains > 0)
    if not mind.notices(state, figure) and not mind.reckless:
        if figure.attacked:
            return None
        columns = columns[battle.gaps[me, foes[columns]] <= battle.half[me] + 2 * MARGIN_MM]
    targets = foes[columns]
    towards = battle.at[targets] - battle.at[me]
    landings = battle.at[me] + unit(towards) * np.maximum(0, battle.gaps[me, targets])
    walks = _walks(mind, battle, me) if battle.measured and not figure.began_at else np.zeros(0, complex)
    spots = np.concatenate([landings, [battle.at[me]], walks])
    stay = len(landings)

    gone = np.zeros((len(spots), len(foes)), dtype=bool)
    gone[np.arange(stay), columns] = harm[columns] >= 1
    margins = np.where(np.arange(len(spots)) > stay, MARGIN_MM, 0.0)
    risk = np.zeros(len(spots))
    cover = np.zeros(len(spots))
    if mind.caution and battle.measured:
        risk = mind.caution * battle.exposure(me, spots, margins, gone, mind.level.plans)
        cover = mind.caution * battle.cover(me, spots) if mind.level.plans else cover
    if battle.king[me] and battle.measured and not mind.reckless:
        # Its own king fights like any figure, but never where it could fall, even if its shields fell first.
        deadly = battle.exposure(me, spots, margins, gone, shields=False) > CROWN_WORTH / 2
        risk = risk + mind.level.caution * CROWN_WORTH * deadly
    scores = _promise(mind, battle, me, spots) + cover - risk
    scores[:stay] = scores[stay] + risk[stay] + gains[columns] - EAGERNESS * risk[:stay]
    crowded = _is_crowded(battle, me, walks)
    scores[stay + 1 :] -= FUSS + CROWDING * crowded
    swim = pond.pond_worth(battle, me, spots, margins) * (not mind.reckless)
    swim[stay + 1 :] = np.where(crowded > 1, np.minimum(0, swim[stay + 1 :]), swim[stay + 1 :])
    scores += swim
    wobble = np.where(
        np.arange(len(spots)) < stay, mind.level.noise, PULL * (mind.level.noise / 2 + 2 * mind.restlessness)
    )
    scores += wobble * np.array([luck.random() for _ in spots]) if wobble.any() else 0
    if not mind.caution and battle.pond_mm is None and not battle.king[me]:
        scores[:stay] += RECKLESS_BONUS

    for n in np.argsort(-scores, kind="stable")[: stay + MOVES_TRIED]:
        if n == stay:
            break
        if n < stay:
            if step := _blow(mind, battle, me, int(targets[n]), float(harm[columns[n]])):
                return step
        elif mind.may_move(state, move := do.Move(figure.id, point(spots[n]))):
            safer, shields = risk[stay] - risk[n], cover[n] - cover[stay]
            if swim[n] - swim[stay] > max(safer, shields, 0):
                return Decision(move, "That puts it in the pond." if swim[n] > 0 else "It heads for the pond.")
            return Decision(move, _why_move(battle, me, spots[n], safer, shields, risk[n]))
    return None


def _walks(mind: Mind, battle: Battle, me: int) -> Array:
    """Spots for a plain move, each clear by the margin of the move's limit, of zones and of the field's edge."""
    here, foes, state = battle.at[me], battle.foes, battle.state
    limit_mm = queries.allowance_mm(state, battle.figures[me].id) - MARGIN_MM
    if limit_mm < SHORTEST_MOVE_MM / 2:
        return np.zeros(0, complex)
    stride_mm = max(min(limit_mm, SHORTEST_MOVE_MM), limit_mm * mind.level.stride)
    nearest = foes[np.argsort(battle.gaps[me, foes], kind="stable")[:NEAREST_FOES]]
    ahead = unit(battle.at[nearest] - here)
    zone_mm = (battle.half[me] if battle.shielding else TOUCH_MM) + MARGIN_MM
    stand_offs = np.stack([battle.move[nearest] + battle.slack_mm + MARGIN_MM, np.full(len(nearest), zone_mm)])
    closing = (battle.gaps[me, nearest] - stand_offs - SPARE_MM).clip(-stride_mm, stride_mm)
    around = ahead[0] * fan(HEADINGS)[:, None] * STRIDES * stride_mm
    steps = np.concatenate([around.ravel(), (ahead * closing).ravel(), pond.steps_to_pond(battle, me, stride_mm)])
    if battle.dice:  # A length just short of a whole finger might be set down over it, and cost another action.
        lengths = np.abs(steps)
        whole = np.ceil(lengths / battle.finger[me]) * battle.finger[me]
        steps = unit(steps) * np.minimum(lengths, whole - MARGIN_MM)
    spots = here + steps[np.abs(steps) >= min(SHORTEST_MOVE_MM, limit_mm - SPARE_MM)]
    gaps = np.abs(spots[:, None] - battle.at[foes]) - battle.radius[foes] - battle.radius[me]
    clear = (gaps.min(axis=1, initial=np.inf) >= zone_mm) & on_field(state, spots, MARGIN_MM + SPARE_MM)
    if battle.walks[me]:
        depth = np.minimum(battle.radius[foes] + zone_mm, np.abs(battle.at[foes] - here) - SPARE_MM)
        round_mm = detours(np.array(here), spots, battle.at[foes], depth).max(axis=1, initial=0)
        clear &= np.abs(spots - here) + 2 * round_mm <= limit_mm + 1e-6
    result: Array = spots[clear]
    return result


def _is_crowded(battle: Battle, me: int, spots: Array) -> Array:
    """Whether paper would lie on paper, which the rules allow but a camera cannot read."""
    others = [f for f in battle.state.figures.values() if f.on_table and f is not battle.figures[me]]
    apart = np.abs(spots[:, None] - places(others)) - radii(others) - battle.radius[me]
    result: Array = np.clip(1 - apart.min(axis=1, initial=np.inf) / MARGIN_MM, 0, 2)
    return result


def _promise(mind: Mind, battle: Battle, me: int, spots: Array) -> Array:
    """What each spot offers for the next turn: a blow, or at least less far to go."""
    foes = battle.foes
    gaps = np.abs(spots[:, None] - battle.at[foes]) - battle.radius[foes] - battle.radius[me]
    blows = np.minimum(battle.blows(np.array(me), gaps + MARGIN_MM, NEXT_ROUND_DIE - 1), battle.stamina[me, foes])
    prospect = battle.loss(foes, np.minimum(1, blows * battle.blow[me, foes])).max(axis=1)
    prey = (battle.stamina[me, foes] > 0) & (battle.blow[me, foes] > 0)
    if not prey.any() and mind.caution and (battle.stamina[np.ix_(battle.friends, foes)] > 0).any():
        return np.zeros(len(spots))  # It can only shield, or keep out of the way, while its friends fight.
    far_mm = gaps[:, prey].min(axis=1) if prey.any() else gaps.min(axis=1)
    result: Array = PROSPECT * prospect * bool(mind.level.caution) - PULL * far_mm / battle.finger[me]
    return result


def _blow(mind: Mind, battle: Battle, me: int, foe: int, harm: float) -> Decision | None:
    """The better of an attack and the best throw, if the rules allow either."""
    state, figure, target = battle.state, battle.figures[me], battle.figures[foe]
    attack = do.Attack((figure.id,), target.id)
    if mind.outcome(state, attack) is None:
        return None
    name = name_of(state, target.id)
    wound = min(1.0, battle.inflicts[me] / battle.life[foe])
    value = float(battle.hit_chance(battle.die[foe])) * wound * battle.worth[foe]
    if figure.throw_range and battle.stamina[me, foe] > 0:
        worth, train, throw = max(
            _throws(mind, battle, figure, target), key=lambda option: option[0], default=(0, 0, None)
        )
        if throw and worth >= value:
            if train > 1:
                return Decision(throw, f"{name} crashes into others, and a train hurts more.")
            faints = throw.squares >= battle.endurance[foe]
            return Decision(
                throw, f"That makes {name} faint." if faints else f"A throw never misses, and makes {name} dizzy."
            )
    if wound >= 1 and battle.stamina[me, foe] > 0:
        return Decision(attack, f"One hit finishes {name}{', in the pond' * bool(battle.in_pond[foe])}.")
    if battle.king[foe]:
        return Decision(attack, "Beat the king, and its whole army is out.")
    if battle.retaliates[foe]:
        return Decision(attack, f"{name} hits back, but it is worth it.")
    return Decision(
        attack, f"Enough hits can finish {name}." if harm >= 1 else f"{name} is in reach, and cannot hit back at once."
    )


def _throws(mind: Mind, battle: Battle, figure: Figure, target: Figure) -> Iterator[tuple[float, int, do.Throw]]:
    """Each throw that ends on the field, with what it is worth and the length of its train."""
    farthest = math.ceil(figure.throw_range * mind.level.stride**2)
    for spin in ("cw", "ccw") if mind.level.weighs_dice else ("cw",):
        trains = queries.preview_throw(battle.state, do.Throw(figure.id, target.id, spin, farthest))
        for squares, train in enumerate(trains, 1):
            ends = np.array([complex(*rider.at) for rider in train if rider.at], dtype=complex)
            if battle.state.field and not on_field(battle.state, ends, 0.0).all():
                continue
            riders = [(battle.row[rider.figure], rider.damage) for rider in train if rider.figure in battle.row]
            worth = sum(
                (-1 if battle.mine[row] else 1) * battle.worth[row] * min(1.0, damage / battle.endurance[row])
                for row, damage in riders
            )
            yield float(worth), len(train), do.Throw(figure.id, target.id, spin, squares)


def _why_move(battle: Battle, me: int, spot: complex, safer: float, cover: float, risk: float) -> str:
    foes = battle.foes
    gaps = np.abs(spot - battle.at[foes]) - battle.radius[foes] - battle.radius[me]
    name = name_of(battle.state, battle.figures[foes[gaps.argmin()]].id)
    if cover > max(safer, 0):
        return "There it shields a friend that is worth more."
    if safer > FUSS:
        return f"{'The king' if battle.king[me] else 'It'} is in danger where it stands, and safer there."
    if gaps.min() >= battle.gaps[me, foes].min():
        return "From there it has a better way in."
    if not risk and (gaps > battle.move[foes]).all() and (gaps < battle.move[foes] + battle.finger[me]).any():
        return f"That is just out of reach of {name}."
    return f"It closes in on {name}."


def _urgency(mind: Mind, battle: Battle, figure: Figure) -> float:
    """Among equal dice, the figure with the best blow goes first."""
    return float(_gains(mind, battle, np.array([battle.row[figure.id]]))[0].max())


def _dice_worth(mind: Mind, battle: Battle, figures: list[Figure], values: Array) -> Array:
    """A high die buys blows and distance. A low one goes earlier, and is harder to hit."""
    rows, foes = np.array([battle.row[figure.id] for figure in figures]), battle.foes
    grid, gaps = np.ix_(rows, foes), battle.walking_gaps(rows, foes)
    threat = battle.threats[:, np.searchsorted(battle.friends, rows)].sum(axis=0).clip(0, 1)
    columns = []
    for die in values:
        blows = np.minimum(battle.blows(rows[:, None], gaps, die), battle.stamina[grid])
        offence = (battle.worth[foes] * np.minimum(1.5, blows * battle.blow[grid])).max(axis=1)
        lateness = LATENESS * mind.caution * threat * die
        stride = (
            PULL * np.minimum(die, battle.move[rows] / battle.finger[rows]) * battle.worth[rows] / battle.worth.max()
        )
        if battle.pond_mm:
            stride = stride + pond.die_worth(battle, rows, die)
        columns.append(offence * (1 - lateness) - lateness * WOUND_SHARE * battle.worth[rows] / 2 + stride)
    return np.stack(columns, axis=1)
