"""What the lights say about a game. Pure: the time is passed in, and the order of play comes from the rules."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from companion.errors import CompanionError
from companion.play.updates import SessionUpdate
from companion.rules import Player, State
from companion.rules.events import Dizzied, Hurt
from companion.rules.options import uses_dice
from companion.rules.queries import dice_due, queue
from companion.vision import colour_rgb
from hardware.pixels import BLUE, DARK, GREEN, PIPS_S, RED, WHITE, Colour, Frame, dimmed, padded, pips

AMBER: Colour = (255, 170, 0)
# For an army with no colour, with black paper, or with paper that would light like another army's.
SPARE_COLOURS: tuple[Colour, ...] = (
    RED,
    BLUE,
    GREEN,
    (255, 255, 0),
    (255, 0, 255),
    (0, 255, 255),
    (255, 140, 0),
    WHITE,
)
ALIKE = 90  # Two LEDs nearer than this in RGB look the same from across a table.
GREY_BELOW = 0.15  # Paper of less saturation has no hue to show.
WHITE_ABOVE = 0.45  # Grey paper brighter than this is shown as white, and darker paper cannot be shown.
VIVIDNESS = 1.4  # An LED looks washed out beside paper of the same saturation.

WAITING = 0.6  # The strength of those still to act, so that the pulse and the actions stand out.
PULSE_S = 1.4
BLINK_S = 0.5  # Two a second stays under the three that can set off a seizure.
FLASH_S = {"call": 3 * BLINK_S, "hit": BLINK_S, "win": 8 * BLINK_S}
BETWEEN_ROLLS_S = 0.15  # Dark before each result, so that two equal rolls look like two.
BANNER = 3  # Lights that say whose turn it is: more than one, so as not to be taken for a figure.
BESIDES_FIGURES = 7  # The most lights that a picture needs besides one a figure: six actions and a gap.
MAX_SPACING = 4


def army_colours(players: Sequence[Player]) -> dict[str, Colour]:
    """A vivid colour for each player, like their paper where it can be, and unlike everybody else's."""
    colours: dict[str, Colour] = {}

    def nearest(colour: Colour) -> float:
        return min((math.dist(colour, taken) for taken in colours.values()), default=math.inf)

    for player in players:
        colour = _like_paper(player.colour or player.name)
        if colour and nearest(colour) >= ALIKE:
            colours[player.name] = colour
    for player in players:
        if player.name not in colours:
            colours[player.name] = max(SPARE_COLOURS, key=lambda spare: min(nearest(spare), 2 * ALIKE))
    return {player.name: colours[player.name] for player in players}


def _like_paper(paper: str) -> Colour | None:
    try:
        hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in colour_rgb(paper)))
    except CompanionError:
        return None
    if saturation < GREY_BELOW:
        return WHITE if value > WHITE_ABOVE else None
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue, min(1, saturation * VIVIDNESS), 1))
    return red, green, blue


@dataclass(frozen=True)
class Light:
    """One mark on the strip."""

    colour: Colour
    pulsing: bool = False


GAP = Light(DARK)


def lights_for(state: State, pending_dice: int = 0) -> tuple[Light, ...]:
    """The marks that describe a game, the most needed first, since a short strip loses the end.

    `pending_dice` counts the dice that have been rolled towards a player's roll for the round.
    """
    colours = army_colours(state.setup.players)

    def waiting(player: str | None) -> Light:
        return Light(dimmed(colours[player or ""], WAITING))

    if state.outcome:
        winners = [state.outcome.winner] if state.outcome.winner else list(colours)
        return tuple(Light(colours[name]) for name in winners) * (len(state.figures) + BESIDES_FIGURES)
    to_act = [figure for figure in queue(state) if figure != state.active or not uses_dice(state.setup)]
    owners = [state.figures[figure].player or "" for figure in to_act] if state.phase == "act" else []
    if uses_dice(state.setup) and (state.active or owners):
        current = state.figures[state.active or to_act[0]]
        actions = state.actions_left if state.active else current.die or 0
        return (
            Light(colours[current.player or ""], pulsing=True),
            *[Light(WHITE)] * actions,
            GAP,
            *map(waiting, owners if state.active else owners[1:]),
        )
    if state.phase == "roll":
        owners = [player for player, count in dice_due(state).items() for _ in range(count)][pending_dice:]
    banner = [Light(colours[state.to_act], pulsing=True)] * BANNER if state.to_act else []
    return (*banner, GAP, *map(waiting, owners))


@dataclass(frozen=True)
class Flash:
    """The whole strip blinks."""

    why: Literal["call", "hit", "win"]
    colour: Colour
    at_s: float


@dataclass(frozen=True)
class ShownRoll:
    """A roll from a device, and whether the game took it."""

    face: int
    counted: bool
    at_s: float


@dataclass(frozen=True)
class Scene:
    """All that is needed to draw the strip at any moment. With no game it is dark."""

    lights: tuple[Light, ...] = ()
    room: int = 1  # The most marks that this game can need. Spacing goes by it, so that it holds still.
    flash: Flash | None = None
    roll: ShownRoll | None = None

    def showing(self, state: State, pending_dice: int = 0) -> Self:
        """The scene with a game's state in it."""
        return replace(self, lights=lights_for(state, pending_dice), room=len(state.figures) + BESIDES_FIGURES)

    def after(self, update: SessionUpdate, now_s: float) -> Self:
        """The scene once something has happened."""
        scene = self.showing(update.state, len(update.snapshot.pending_dice))
        return replace(scene, flash=_flash_for(update, now_s) or self.flash)

    def frame(self, length: int, now_s: float) -> Frame:
        """The strip's colours, as a screen would show them. A roll is shown first, and then the flash it caused."""
        roll_ends_s = self.roll.at_s + PIPS_S if self.roll else -math.inf
        if self.roll and now_s < roll_ends_s:
            age_s = now_s - self.roll.at_s
            lit = age_s >= BETWEEN_ROLLS_S and (self.roll.counted or _blink(age_s - BETWEEN_ROLLS_S))
            return pips(self.roll.face if lit else 0, WHITE if self.roll.counted else AMBER, length)
        if self.flash:
            held = self.roll and self.flash.at_s + FLASH_S[self.flash.why] > self.roll.at_s
            age_s = now_s - (max(self.flash.at_s, roll_ends_s) if held else self.flash.at_s)
            if age_s < FLASH_S[self.flash.why]:
                return (self.flash.colour if _blink(age_s) else DARK,) * length
        pulse = 0.7 + 0.3 * math.cos(2 * math.pi * now_s / PULSE_S)
        spacing = min(max(length // self.room, 1), MAX_SPACING)
        leds: list[Colour] = []
        for light in self.lights:
            leds += padded((dimmed(light.colour, pulse if light.pulsing else 1),) * max(spacing - 1, 1), spacing)
        return padded(tuple(leds), length)


def _blink(age_s: float) -> bool:
    return age_s % BLINK_S < 0.6 * BLINK_S


def _flash_for(update: SessionUpdate, now_s: float) -> Flash | None:
    state = update.state
    colours = army_colours(state.setup.players)
    if state.outcome and not update.before.outcome:
        return Flash("win", colours.get(state.outcome.winner or "", WHITE), now_s)
    if update.new_calls:
        return Flash("call", AMBER, now_s)
    blows = [event for action in update.actions for event in action.events if isinstance(event, Hurt | Dizzied)]
    if blows:
        striker = state.figures.get(blows[-1].by or "")
        return Flash("hit", colours.get(striker.player or "", WHITE) if striker else WHITE, now_s)
    return None
