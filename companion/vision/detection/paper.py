"""What each army's paper looks like: first from its colour word, then from the figures that are found."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from companion.vision.imaging.colours import colour_rgb
from companion.vision.imaging.masks import Array
from companion.vision.imaging.tones import tone_of
from companion.vision.types import Army

# How far one maker's "green" lies from another's, in tint.
WORD_DOUBT = 0.15
# Figures of one paper agree in tint to about this.
SAME_PAPER = 0.09
# A colour is known once this many frogs have shown it. A folded figure counts as three.
KNOWN_WEIGHT = 6
# Old sightings are forgotten, so that the colour follows the light.
REMEMBERED = 40
# A face in shade is lit by another lamp or by its neighbours, which moves its tint by this share of the shade.
SHADE_TINT = 0.1
# In dim light a strong colour's weakest channel sinks into the noise, which greys it this much more than noise would.
GREYING = 4.0
# Paper with a tint this strong has a colour, and however pale a maker's is, it has this share of it. White has none.
COLOURED = 0.2
PALEST = 0.42
# Crumpled foil mirrors the room: on the whole it is grey, a little darker than white paper.
FOIL_TONE = (-0.3, 0.01, 0.03)
# Shade changes a tone's brightness far more than its tint.
_TINT = (0.25, 1, 1)


class Paper:
    """One army's paper, or its foil."""

    def __init__(self, army: Army, foil: bool = False) -> None:
        self.army, self.foil = army, foil
        self._told = np.array(FOIL_TONE, np.float32) if foil else tone_of(colour_rgb(army.colour))
        if not foil:  # A camera's flare greys strong colours, and lifts black.
            self._told = self._told * np.float32(0.87) - np.array([0.07, 0, 0], np.float32)
        self.tone = self._told
        self.doubt = 0.04 if foil else WORD_DOUBT * min(1.0, 0.25 + 2 * float(np.hypot(*self._told[1:])))
        self._first_doubt = self.doubt
        self._seen: deque[tuple[Array, float]] = deque(maxlen=REMEMBERED)

    def teach(self, tone: Array) -> None:
        """A player says that a figure of this tone is of this paper, whatever its colour word suggested."""
        self._told = ((self._told + 3 * tone) / 4).astype(np.float32)
        self.learn([(tone, KNOWN_WEIGHT)])

    def forget(self, tone: Array) -> None:
        """A player says that a figure of this tone is not."""
        kept = [(seen, weight) for seen, weight in self._seen if np.hypot(*(seen - tone)[1:]) > SAME_PAPER]
        self._seen.clear()
        self.tone, self.doubt = self._told, self._first_doubt
        self.learn(kept)

    def learn(self, sightings: Sequence[tuple[Array, float]]) -> None:
        """Move to the tone on which most figures agree, among those near enough to the colour's name."""
        self._seen.extend(sightings)
        if not self._seen:
            return
        seen, weights = np.array([tone for tone, _ in self._seen]), np.array([weight for _, weight in self._seen])
        apart = np.linalg.norm((seen[:, None] - seen[None]) * _TINT, axis=2)
        agree = np.exp(-0.5 * (apart / SAME_PAPER) ** 2) * weights
        plausible = np.exp(-0.5 * self.unlike(seen.T, self._told, 1.5 * WORD_DOUBT))
        support = agree[np.argmax(agree.sum(axis=1) * plausible)]
        total = support.sum()
        self.tone = ((support @ seen + 0.3 * self._told) / (total + 0.3)).astype(np.float32)
        self.doubt = self._first_doubt * max(0.0, 1 - float(total) / KNOWN_WEIGHT)

    def unlike(
        self, seen: Array, tone: Array | None = None, doubt: float | None = None, noise: Array | float = 0
    ) -> Array:
        """The squared distance of tones, in three rows, from this paper's, in standard deviations."""
        tone = self.tone if tone is None else tone
        strength = float(np.hypot(*tone[1:]))
        red, yellow = (tone[1:] / strength).tolist() if strength > 0.05 else (0.0, 1.0)
        shade_spread, strength_spread, hue_spread = self.spreads(doubt)
        shade, off_red, off_yellow = (row - part for row, part in zip(seen, tone.tolist(), strict=True))
        grain, noise = noise, noise + self.shade_variance(seen[0])
        # Shade can take away much more light than a well-turned face can add.
        shade = np.maximum(shade, shade * np.float32(-0.62)) / shade_spread
        along, across = off_red * red + off_yellow * yellow, off_yellow * red - off_red * yellow
        greyed = GREYING * strength * grain * (along < 0)
        unlike = shade**2 + along**2 / (strength_spread**2 + noise + greyed) + across**2 / (hue_spread**2 + noise)
        if strength > COLOURED:
            unlike += np.minimum(along + (1 - PALEST) * strength, 0) ** 2 / (0.025**2 + grain)
        return np.asarray(unlike)

    def shade_variance(self, brightness: Array) -> Array:
        return np.asarray((SHADE_TINT * np.minimum(brightness - self.tone[0], 0)) ** 2)

    def spreads(self, doubt: float | None = None) -> tuple[float, float, float]:
        """How much brightness, strength of colour and hue vary over the faces of a fold."""
        doubt = self.doubt if doubt is None else doubt
        strength = float(np.hypot(*self.tone[1:]))
        shade = 0.26 if self.foil else 0.17 + 0.5 * doubt
        along = 0.07 if self.foil else 0.05 + 0.07 * strength
        return shade, float(np.hypot(along, 1.3 * doubt)), float(np.hypot(0.035 + 0.03 * strength, doubt))


def papers_of(armies: Sequence[Army]) -> list[Paper]:
    return [Paper(army) for army in armies] + [Paper(army, foil=True) for army in armies if army.foil_frogs]
