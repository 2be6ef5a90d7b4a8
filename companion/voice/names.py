"""Names as an English voice can say them."""

import math
import re
import unicodedata

from companion.errors import CompanionError
from companion.rules import Setup, State, by_sight
from companion.rules.spelling import APOSTROPHES, sentence
from companion.vision import colour_rgb

# The first six are the seats' own, as the screen draws an army whose paper is not known.
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "brown", "black", "white", "grey")
MOST_LETTERS = 30  # A longer name would take up half of every call.
_DECORATION = ("So", "Sk", "Cf", "Me")  # Emoji and what joins them, which a voice would describe.
_WORDS = re.compile(rf"(?=.*[a-z0-9])[a-zßæðøþđħıłœ0-9 .!&\-{APOSTROPHES}]+")
_SPELT_OUT = re.compile(r"[b-df-hj-np-tv-xz]{7}|\d{5}")  # Knightsbridge has six consonants running.


def sayable(name: str) -> str:
    """A name without its decoration, or "" if a voice would skip it, spell it out or read out its signs.

    >>> [sayable(name) for name in ("Zoë 🐸", "R2-D2", "🐸", "小明", "=1+1", "sdfghjk")]
    ['Zoë', 'R2-D2', '', '', '', '']
    """
    kept = (each for each in name if each in APOSTROPHES or unicodedata.category(each) not in _DECORATION)
    bare = " ".join("".join(kept).replace("\ufe0f", "").replace("_", " ").split())
    letters = "".join(each for each in unicodedata.normalize("NFD", bare.lower()) if not unicodedata.combining(each))
    return bare if len(bare) <= MOST_LETTERS and _WORDS.fullmatch(letters) and not _SPELT_OUT.search(letters) else ""


def aloud(text: str, state: State) -> str:
    """A sentence, with a figure's kind or an army's colour in place of each name that cannot be said."""
    folds = {f.name: sayable(f.name) or by_sight(state, f.id, named=False) for f in state.figures.values() if f.name}
    players = {each.name: sayable(each.name) or _army(state.setup, n) for n, each in enumerate(state.setup.players)}
    for name, said in (*_longest_first(folds), *_longest_first(players)):
        text = said.join(re.split(rf"(?<!\S){re.escape(name)}(?![^\s'.,:;!?])", text, flags=re.IGNORECASE))
    return sentence(text)


def _longest_first(said: dict[str, str]) -> list[tuple[str, str]]:
    return sorted(((name, words) for name, words in said.items() if name != words), key=lambda pair: -len(pair[0]))


def _army(setup: Setup, seat: int) -> str:
    """Its colour, unless that could mean another player too."""
    colours = [_colour_word(player.colour) or COLOURS[number] for number, player in enumerate(setup.players)]
    others = {*colours[:seat], *colours[seat + 1 :], *(player.name.lower() for player in setup.players)}
    return f"player {seat + 1}" if colours[seat] in others else colours[seat]


def _colour_word(colour: str) -> str:
    try:
        paper = colour_rgb(colour)
    except CompanionError:
        return ""
    return min(COLOURS, key=lambda word: math.dist(colour_rgb(word), paper)) if "#" in colour else colour.lower()
