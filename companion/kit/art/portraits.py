"""Faces for Dizzy Dancing's characters, and pictures of its props."""

import random
from functools import lru_cache

from companion.kit.art import faces
from companion.kit.art.cast import CAST
from companion.kit.art.shapes import BLUE, GREEN, ORANGE, PINK, PURPLE, RED, TEAL, YELLOW, Drawing, finished

CLOTHES = (RED, ORANGE, GREEN, TEAL, BLUE, PURPLE, PINK)


@lru_cache(maxsize=256)
def portrait(name: str, prop: bool = False) -> Drawing:
    """A built-in character's or prop's own picture. Any other name gets one made up, the same every time."""
    key = " ".join(name.casefold().split())
    if key in CAST:
        return finished(CAST[key]())
    chance = random.Random(key)
    return finished(_parcel(chance) if prop else _stranger(chance))


def _stranger(chance: random.Random) -> Drawing:
    clothes, hat = chance.sample(CLOTHES, 2)
    return (
        *faces.person(chance.choice(faces.SKINS), clothes),
        *chance.choice((faces.bow_tie(YELLOW), faces.pearls(), faces.cheeks(), faces.frown())),
        *chance.choice((faces.eyes(look=2), faces.whirling_eyes(), faces.shut_eyes(), faces.spectacles())),
        *chance.choice((faces.smile, faces.grin, faces.gasp, faces.wobble))(),
        *chance.choice((faces.curls, faces.bun, faces.spikes, faces.party_hat, faces.top_hat, faces.crown))(hat),
    )


def _parcel(chance: random.Random) -> Drawing:
    """A gift-wrapped box, the picture for any prop that has none of its own."""
    paper = chance.choice(CLOTHES)
    return (
        *faces.folded("50,58 20,58 20,10 50,10", paper),
        *faces.folded("50,70 15,70 15,56 50,56", paper),
        *faces.folded("50,70 44,70 44,10 50,10", YELLOW),
        *faces.folded("50,70 38,90 26,78", YELLOW),
    )
