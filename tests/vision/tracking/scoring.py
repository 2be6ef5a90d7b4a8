"""Scoring a watcher against a recorded game's truth."""

import json
import math
from dataclasses import dataclass, field
from functools import cache

from calibration.fitting.fit import fit_table
from companion.vision.sources.pictures import read_picture
from companion.vision.types import Army, Tracked

NEAR_MM = 15


def truth_of(folder):
    return json.loads((folder / "truth.json").read_text())


@cache
def table_of(folder):
    return fit_table(read_picture(folder / "sheet.jpg"), read_picture(folder / "empty.jpg"))


def armies_of(truth, figures):
    return [
        Army(name, name, paper["foil_frogs"], tuple(sorted(f["kind"] for f in figures if f["army"] == name)))
        for name, paper in truth["armies"].items()
    ]


def confirmed(figures):
    """A true table, as players would confirm it."""
    return [
        Tracked(f["id"], f["army"], f["kind"], tuple(f["centre_mm"]), tuple(map(tuple, f["outline_mm"])))
        for f in figures
    ]


def watch(watcher, frames):
    return [sighting for frame in frames if (sighting := watcher.feed(frame))]


def paired(wanted, seen, near_mm=NEAR_MM):
    """Closest-first pairs of one army, as (wanted, seen, distance)."""
    near = [(math.dist(w["centre_mm"], s.centre_mm), w, s) for w in wanted for s in seen if w["army"] == s.army]
    pairs = []
    for apart_mm, want, got in sorted(near, key=lambda pair: pair[0]):
        if apart_mm <= near_mm and not any(want is w or got is s for w, s, _ in pairs):
            pairs.append((want, got, apart_mm))
    return pairs


@dataclass
class Score:
    wrong_tables: list = field(default_factory=list)
    wrong_kinds: set = field(default_factory=set)
    swaps: list = field(default_factory=list)
    drifted: list = field(default_factory=list)  # Figures that nobody moved, reported more than 8 mm away.
    lost_midway: list = field(default_factory=list)  # Left out of a sighting, though never taken off.
    latest_s: float = 0.0
    worst_mm: float = 0.0


def score(states, sightings):
    result, ids, places, since_s = Score(), {}, {}, -1
    for state in states:
        fresh = [s for s in sightings if since_s < s.t <= state["to_s"]]
        seen = next((s.figures for s in reversed(sightings) if s.t <= state["to_s"]), ())
        pairs, since_s = paired(state["figures"], seen), state["to_s"]
        if not len(pairs) == len(seen) == len(state["figures"]):
            missed = [w["id"] for w in state["figures"] if not any(w is p[0] for p in pairs)]
            result.wrong_tables.append((state["from_s"], missed, len(seen)))
        result.lost_midway += [s.t for s in fresh[:-1] if len(s.figures) < len(seen)]
        for want, got, apart_mm in pairs:
            name, moved = want["id"], want["id"] in state["moved"]
            if ids.get(name, got.id) != got.id and not (moved and want["kind"] == "frog"):
                result.swaps.append((state["from_s"], name))
            if not moved and math.dist(places.get(name, got.centre_mm), got.centre_mm) > 8:
                result.drifted.append((state["from_s"], name))
            if want["kind"] != got.kind:
                result.wrong_kinds.add(name)
            ids[name], places[name], result.worst_mm = got.id, got.centre_mm, max(result.worst_mm, apart_mm)
        if state["moved"] or state["removed"]:
            result.latest_s = max(result.latest_s, fresh[-1].t - state["from_s"] if fresh else math.inf)
    return result
