"""Dice Skirmish: each figure goes where its remaining actions buy the most kills for the least danger."""

from collections.abc import Iterator

import numpy as np

from companion.computer import dice
from companion.computer.games.battle import NEXT_ROUND_DIE
from companion.computer.mind import MARGIN_MM, Decision, Mind, point
from companion.computer.sketch import Array, detours, fan, on_field, places, radii, unit
from companion.rules import FACES, Figure, State, Terrain, name_of, options, queries
from companion.rules import commands as do
from companion.rules.queries import TOUCH_MM, actions_of, choices, contact
from companion.rules.spelling import key

HEADINGS = 8
NEAREST_FOES = 3
MOVES_TRIED = 12
MOST_RAGE = 3
SHORT_OF_MM = 7.0  # With the camera's own leniency of at least 8 mm, this makes up the margin.

# Weights, in plain fighters.
SKILL_WORTH = 0.25  # For each point of melee or ranged score.
UNSPENT_DIE_WORTH = 0.06  # For each pip of a die that is lost with its figure.
PULL = 0.02  # For each increment nearer to the enemy.
FUSS = 0.005
TARGETED = 0.6  # The chance that an enemy picks this figure, of those that it could attack.
NEXT_ROUND_SHARE = 0.3  # The computer's own figure may well go first next round.
LATENESS = 0.12  # With each pip on its die, the chance that a threatened figure is slain before its go.


class Fight:
    """One fighter's view of the enemy, as arrays with an entry for each."""

    def __init__(self, state: State, figure: Figure) -> None:
        self.state, self.figure = state, figure
        others = [other for other in state.figures.values() if other.on_table and other is not figure]
        self.foes = foes = [other for other in others if other.player != figure.player]
        self.here, self.radius_mm = places([figure])[0], radii([figure])[0]
        self.at, self.radii = places(foes), radii(foes)
        walls = [ground for ground in state.setup.terrain if ground.kind == "blocking"]
        self.walls = places(walls), radii(walls)
        blockers: list[Figure | Terrain] = [
            *foes,
            *(other for other in others if other.player == figure.player),
            *walls,
        ]
        self.blockers = places(blockers), radii(blockers)  # The enemies come first, in their own order.
        self.measured = options.uses_positions(state.setup)
        self.increment_mm = options.number(state.setup, "increment")
        self.slack_mm, self.target = options.number(state.setup, "tolerance"), options.number(state.setup, "target")
        self.die, self.actions, self.melee, self.ranged, self.range, self.hits = np.array(
            [
                (f.die or dice.MEAN_DIE, actions_of(state, f), f.melee + f.rage, f.ranged + f.rage, _range(f), _hits(f))
                for f in foes
            ],
            dtype=float,
        ).T
        self.worth = np.array([_worth(foe) for foe in foes]) + UNSPENT_DIE_WORTH * self.actions

    def gaps(self, spots: Array) -> Array:
        """From each spot (a row) to each enemy."""
        result: Array = np.abs(spots[:, None] - self.at) - self.radii - self.radius_mm
        return result

    def sight(self, spots: Array) -> Array:
        """Whether each enemy can be seen from each spot."""
        if not self.measured:
            return np.ones((len(spots), len(self.foes)), dtype=bool)
        cut = detours(spots[:, None], self.at, *self.blockers) > 0
        cut[:, np.arange(len(self.foes)), np.arange(len(self.foes))] = False
        result: Array = ~cut.any(axis=2)
        return result

    def chances(self, gaps: Array, sight: Array, die: Array | float, *scores: Array | float) -> Array:
        """The chance to hit across each gap, by melee or by shooting, given melee, ranged and range scores."""
        melee, ranged, farthest = scores
        increments = np.floor(np.maximum(0, gaps - self.slack_mm) / self.increment_mm)
        shot = np.where(sight & (increments <= farthest), ranged - increments, -np.inf)
        bonus = np.where(gaps <= TOUCH_MM + self.slack_mm, np.maximum(melee, shot), shot)
        result: Array = np.clip((FACES[-1] + 1 + die + bonus - self.target) / len(FACES), 0, 1)
        return result

    def offence(self, gaps: Array, sight: Array, actions: Array) -> tuple[Array, Array]:
        """From each spot, the worth of the kills to expect for these actions, and what one blow at each is worth."""
        me = self.figure
        kills = self.chances(gaps, sight, self.die, me.melee + me.rage, me.ranged + me.rage, _range(me)) / self.hits
        order = np.argsort(-kills * self.worth, axis=1, kind="stable")[:, :NEAREST_FOES]
        chance, worth = np.take_along_axis(kills, order, axis=1), self.worth[order]
        # Working backwards through the actions: a kill moves on to the next target, and a miss tries again.
        value, total = np.zeros((len(gaps), order.shape[1] + 1)), np.zeros(len(gaps))
        for count in range(1, int(actions.max(initial=0)) + 1):
            value[:, :-1] = chance * (worth + value[:, 1:]) + (1 - chance) * value[:, :-1]
            total = np.where(actions == count, value[:, 0], total)
        return total, kills * self.worth

    def danger(self, gaps: Array, die: float, actions: Array | float) -> Array:
        """For each spot and enemy, the chance of being slain if it walks up and attacks with so many actions."""
        steps = np.arange(FACES[-1])[:, None, None]
        scores = self.melee, self.ranged, self.range
        hit = self.chances(gaps - steps * self.increment_mm, np.array(True), die, *scores) / _hits(self.figure)
        result: Array = (1 - (1 - hit) ** np.maximum(0, actions - steps)).max(axis=0)
        return result

    def risk(self, gaps: Array) -> Array:
        """The chance of being slain at each spot, before this figure acts again."""
        now = self.danger(gaps, self.figure.die or dice.MEAN_DIE, self.actions)
        later = self.danger(gaps, dice.MEAN_DIE, NEXT_ROUND_DIE).max(axis=1)
        result: Array = 1 - np.prod(1 - TARGETED * now, axis=1) * (1 - NEXT_ROUND_SHARE * later)
        return result


def think(mind: Mind, state: State) -> Iterator[Decision]:
    """The next steps of placing, of giving out dice, or of an activation."""
    friends = len(queries.standing(state, mind.player))
    mind.lead = friends / (sum(figure.state == "standing" for figure in state.figures.values()) - friends)
    if state.phase == "place":
        yield from _place(mind, state)
    elif state.phase == "assign":
        yield from dice.assignments(
            mind, state, lambda figures, values: np.array([_dice_worth(mind, state, f, values) for f in figures])
        )
    elif not state.active:
        figure = min(dice.ready(state, mind.player), key=lambda figure: _nearest_mm(state, figure))
        yield Decision(do.Activate(figure.id), "The lowest die goes first.")
    else:
        figure = state.figures[state.active]
        is_fresh = not (figure.attacked or figure.travelled_mm)
        able = figure.state == "standing" and state.actions_left and (is_fresh or mind.notices(state, figure))
        step = _act(mind, Fight(state, figure)) or _spare_action(mind, state, figure) if able else None
        yield step or Decision(do.End(), "Nothing more is worth doing.")


def _place(mind: Mind, state: State) -> Iterator[Decision]:
    """Plain fighters go down first, and so take the front. Each keeps the margin from its neighbours if it can."""
    figure = min((f for f in state.figures.values() if f.player == mind.player and f.on_table and not f.at), key=_worth)
    placed = [other for other in state.figures.values() if other.at]

    def crowded(command: do.Command) -> bool:
        assert isinstance(command, do.Place)
        apart = np.abs(places(placed) - complex(*command.at)) - radii(placed) - radii([figure])
        return bool((apart < MARGIN_MM).any())

    if offered := choices(state, figure.id):
        yield Decision(min(offered, key=crowded), "It starts as far forward as it may.")
    else:
        yield Decision(do.Concede(mind.player), "There is no room left along its edge.")


def _act(mind: Mind, field: Fight) -> Decision | None:
    state, figure = field.state, field.figure
    spots, costs, leaps = _spots(mind, field)
    gaps = field.gaps(spots)
    offence, blows = field.offence(gaps, field.sight(spots), state.actions_left - costs)
    round_mm = detours(spots[:, None], field.at, field.walls[0], field.walls[1] + field.radius_mm).sum(axis=2)
    far_mm = (gaps + 2 * round_mm).min(axis=1)
    risk = mind.caution * _worth(figure) * field.risk(gaps) if mind.caution else np.zeros(len(spots))
    luck = mind.luck(state, figure.id, state.actions_left)
    wobble = PULL * (mind.level.noise + 4 * mind.restlessness) * np.array([luck.random() for _ in spots])
    scores = offence - risk - PULL * far_mm / field.increment_mm - FUSS * costs + wobble
    if not mind.level.weighs_dice and offence[0] > 0:
        scores[0] = np.inf  # It attacks as soon as it can, however long the odds.
    for n in [*np.argsort(-scores, kind="stable")[:MOVES_TRIED], 0]:
        if n == 0:
            if step := _blow(mind, field, blows[0]):
                return step
            if offence[0] == 0:
                return None
            continue
        to = point(spots[n])
        command = do.Use(figure.id, "teleport", to) if leaps[n] else do.Move(figure.id, to)
        later = mind.outcome(state, command)
        if later and (later.actions_left >= state.actions_left - costs[n] or not offence[0]):
            name = name_of(state, field.foes[int(blows[n].argmax() if offence[n] else gaps[n].argmin())].id)
            why = f"From there it has a better chance of hitting {name}." if offence[n] else f"It closes in on {name}."
            return Decision(command, "It is safer there." if not offence[n] and risk[n] < risk[0] else why)
    return None


def _spots(mind: Mind, field: Fight) -> tuple[Array, Array, Array]:
    """Where the figure could go, starting with where it is: the spots, their costs, and which are teleports."""
    state, figure, here = field.state, field.figure, np.array([field.here])
    if not field.measured or figure.began_at:
        return here, np.zeros(1), np.zeros(1, dtype=bool)
    gaps = field.gaps(here)[0]
    nearest = np.argsort(gaps, kind="stable")[:NEAREST_FOES]
    ahead, leaving = unit(field.at[nearest] - field.here), gaps.min() <= TOUCH_MM
    strides = np.arange(1, max(1, round(state.actions_left * mind.level.stride)) + 1) * field.increment_mm
    strides = strides - min(SHORT_OF_MM, field.increment_mm / 2)
    steps = np.concatenate(
        [(ahead[:, None] * strides).ravel(), (ahead[0] * fan(HEADINGS)[1:, None] * strides[::-2]).ravel()]
    )
    walks = field.here + steps
    centres, sizes = field.blockers
    room = (np.abs(walks[:, None] - centres) - sizes - field.radius_mm).min(axis=1) > TOUCH_MM + field.slack_mm
    solid = np.concatenate([field.at, field.walls[0]]), np.concatenate([field.radii, field.walls[1]]) + field.radius_mm
    walks = walks[room & on_field(state, walks, MARGIN_MM) & ~detours(here, walks, *solid).any(axis=1)]
    touches = np.array([complex(*contact(figure, field.foes[n])) for n in nearest if gaps[n] > TOUCH_MM], dtype=complex)
    spots = np.concatenate([walks, touches])
    costs = np.ceil((np.abs(spots - field.here) - field.slack_mm) / field.increment_mm).clip(1) + leaving
    leaps = np.zeros(len(spots), dtype=bool)
    for ability in figure.abilities:
        if key(ability.name) == "teleport" and ability.cost:  # Free leaps could go on for ever.
            spots, costs = np.append(spots, touches), np.append(costs, np.full(len(touches), ability.cost))
            leaps = np.append(leaps, np.ones(len(touches), dtype=bool))
    paid = costs <= state.actions_left
    return np.append(here, spots[paid]), np.append(0, costs[paid]), np.append(False, leaps[paid])


def _blow(mind: Mind, field: Fight, worths: Array) -> Decision | None:
    """The blow from where the figure stands that is worth most, if any can hit."""
    state, figure = field.state, field.figure
    if not mind.level.weighs_dice:
        worths = (worths > 0) / (1 + np.abs(field.at - field.here))
    for n in np.argsort(-worths, kind="stable")[: np.count_nonzero(worths)]:
        ways: list[do.Command] = [do.Melee(figure.id, field.foes[n].id), do.Shoot(figure.id, field.foes[n].id)]
        odds = [(queries.odds(state, way), way) for way in ways if mind.outcome(state, way)]
        chance, way = max(odds, key=lambda option: option[0].hit, default=(None, None))
        if chance and way and chance.hit:
            roll = "cannot miss" if chance.hit >= 1 else f"hits on a {chance.needed} or more"
            return Decision(way, f"It {roll}, and {name_of(state, field.foes[n].id)} is its best target.")
    return None


def _spare_action(mind: Mind, state: State, figure: Figure) -> Decision | None:
    """Healing and rage keep, so actions that would be lost go on them."""
    wanted = {"heal": figure.damage > 0, "rage": figure.rage < MOST_RAGE and mind.level.weighs_dice}
    for ability in figure.abilities:
        use = do.Use(figure.id, ability.name)
        if wanted.get(key(ability.name)) and mind.outcome(state, use):
            return Decision(use, "It has an action to spare, and this will help later.")
    return None


def _dice_worth(mind: Mind, state: State, figure: Figure, values: Array) -> Array:
    """A high die buys steps and blows. A low one goes earlier, and is harder to hit."""
    field, faces = Fight(state, figure), np.array(FACES)
    gaps = field.gaps(np.array([field.here]))
    die, steps = (grid.ravel() for grid in np.meshgrid(faces, faces - 1, indexing="ij"))
    nearer = gaps - steps[:, None] * field.increment_mm
    offence = field.offence(nearer, np.array(True), die - steps)[0].reshape(len(faces), -1).max(axis=1)
    danger = np.array([field.danger(gaps, face, NEXT_ROUND_DIE - 1).max() for face in faces]) * mind.caution
    worth = offence * (1 - LATENESS * faces * danger) - TARGETED * danger * _worth(figure)
    result: Array = (worth + PULL * faces * _worth(figure) / 2)[values - 1]
    return result


def _nearest_mm(state: State, figure: Figure) -> float:
    closest = queries.closest_enemy(state, figure.id)
    return queries.gap_mm(figure, state.figures[closest]) if closest else 0.0


def _worth(figure: Figure) -> float:
    return 1 + SKILL_WORTH * (figure.melee + figure.ranged)


def _range(figure: Figure) -> float:
    return np.inf if figure.max_range is None else figure.max_range


def _hits(figure: Figure) -> int:
    return (figure.falls_at or 1) - figure.damage
