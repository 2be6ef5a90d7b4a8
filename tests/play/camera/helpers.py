"""A game under the app's own frame loop, with staged pictures for its camera."""

from companion.play.camera.bug_report import Draft, read_report
from companion.play.camera.evidence import RecentFootage
from companion.play.camera.loop import FrameLoop
from companion.vision import Frame

TIGER, FROG = "red-tiger-1", "blue-frog-1"


class Watched:
    def __init__(self, session, table=None):
        self.session, self.loop, self.footage = session, FrameLoop(session, table), RecentFootage()
        self._looks = 0

    def see(self, frames):
        """As a live camera does, it passes over the frames that the loop has no use for."""
        for frame in frames:
            if frame.look >= self.loop.next_look:
                self.footage.feed(frame, self.loop.feed(frame) is not None, self.loop)

    def hold(self, picture, looks=15):
        self.see(Frame(picture, look / 10) for look in range(self._looks, self._looks + looks))
        self._looks += looks

    def report(self, path):
        path.write_bytes(Draft(self.session, self.footage.frames()).to_bytes())
        return read_report(path)


def duel(start, stage, table, tiger_mm, frog_mm):
    """A red tiger against a blue frog, with red to move."""
    stage.deploy({TIGER: tiger_mm, FROG: frog_mm})
    lines = "figure {} red tiger at {} {}\nfigure {} blue frog at {} {}".format(TIGER, *tiger_mm, FROG, *frog_mm)
    watched = Watched(start(lines).session, table)
    watched.see(stage.hold(1.5))
    return watched
