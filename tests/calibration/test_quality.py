"""The results on the rendered tables, held against the best reached so far in baseline.json."""

import json
from pathlib import Path

import numpy as np
import pytest

from calibration.hands.finger import measure_finger
from tests.calibration.helpers import fitted, length_error_mm, render, truth

BASELINE = json.loads(Path(__file__).with_name("baseline.json").read_text())
TABLE_SLACK_MM = 0.15  # Other processors round differently.
FINGER_SLACK_MM = 0.8


@pytest.mark.parametrize("scene", BASELINE["length_error_mm"])
def test_lengths_are_no_worse(scene):
    probes = truth(scene)["probes"]
    error_mm = length_error_mm(fitted(scene), [probe["px"] for probe in probes], [probe["mm"] for probe in probes])
    assert error_mm <= BASELINE["length_error_mm"][scene] + TABLE_SLACK_MM
    assert error_mm < fitted(scene).error_mm < 1


def test_fingers_are_no_worse():
    """The rendered hands share one mesh whose knuckle is not a real one's, so scatter is taken about a common scale.

    That is the median of all sixteen reference hands, of which these five are too few to give it.
    """
    readings, hands = [], []
    for scene, name in (entry.split("/") for entry in BASELINE["hands"]):
        readings.append(measure_finger(render(scene, name), None if name == "closeup.jpg" else fitted(scene)))
        hands.append(truth(scene)["hands"][name])
    for key in ("half_finger_mm", "finger_mm"):
        got, true = np.array([getattr(reading, key) for reading in readings]), np.array([hand[key] for hand in hands])
        scatter_mm = np.abs(got - BASELINE[key]["scale"] * true)
        assert scatter_mm.max() <= BASELINE[key]["worst_mm"] + FINGER_SLACK_MM
    stated_mm = np.array([reading.plus_minus_mm for reading in readings])
    assert stated_mm.max() <= 5
    assert np.mean(scatter_mm <= stated_mm) >= 0.8
