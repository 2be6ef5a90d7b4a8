"""The blobs in an army's colours that are none of its figures."""

from companion.vision.detection.finder import SURE
from companion.vision.tracking.matching import TrackState
from companion.vision.tracking.tracker import Tracker
from companion.vision.types import Detection


def strangers(tracker: Tracker) -> tuple[Detection, ...]:
    """Those that lie clear of every figure and arm, once the armies are known and no move is half made."""
    if not tracker.closed or tracker.waiting:
        return ()
    lying = [track.spot for track in tracker.tracks if track.state is not TrackState.GONE]
    return tuple(
        spot.detection
        for spot in tracker.loose
        if spot.detection.confidence >= SURE and not spot.by_arm and not any(spot.adjoins(other) for other in lying)
    )
