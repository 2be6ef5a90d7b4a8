"""Install the project as a stranger would, away from the checkout, and use it with the network off.

python scripts/check_install.py UV      where UV is the path of the uv installer
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
OFFLINE = ["unshare", "--map-root-user", "--net"]
OPEN_THE_APP = """
from companion.ui.environment import prepare
prepare()
from kivy.base import EventLoop
from calibration.hands.landmarks import load_hand_model
from companion.ui.app import launch
shell = launch(no_camera=True)
for screen in ("setup", "history", "rules", "devices", "settings", "print"):
    shell.show(screen)
    EventLoop.idle()
    print(type(shell.screen).__name__)
shell.close()
load_hand_model()
"""


def run(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    """A command's output. If it fails, so does the check."""
    done = subprocess.run([str(word) for word in command], capture_output=True, encoding="utf-8", cwd=cwd, env=env)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def offline() -> list[str]:
    """The words that run a command with no network, where the system allows that."""
    works = shutil.which(OFFLINE[0]) and not subprocess.run([*OFFLINE, "true"], capture_output=True).returncode
    return OFFLINE if works else []


def check(uv: str, requirement: str, folder: Path) -> None:
    """Install in a new environment, and run the demo, the printer and the app."""
    run(uv, "venv", "--python", sys.executable, folder / "env")
    run(uv, "pip", "install", "--python", folder / "env", "--constraint", "constraints.txt", requirement)
    programs, cut_off = folder / "env" / PROGRAMS, offline()
    env = os.environ | {"COMPANION_HOME": str(folder / "home"), "PYTHONPATH": "", "PYTHONUTF8": "1"}
    if sys.platform == "linux":
        env["SDL_VIDEODRIVER"] = "offscreen"
    for command, sign in (
        (("companion", "demo", "--terminal"), "Red wins"),
        (("companion", "referee", "--save", str(ROOT / "fixtures/formats/notation-1.game")), "Saved as"),
        (("companion", "games", "export", "last", "--format", "html", "--out", "game.html"), "game.html"),
        (("companion", "print", "--out", "kit.pdf"), "kit.pdf"),
        (("python", "-c", OPEN_THE_APP), "HistoryScreen"),
    ):
        if sign not in (output := run(*cut_off, programs / command[0], *command[1:], cwd=folder, env=env)):
            sys.exit(f"{' '.join(command)} did not print {sign!r}:\n{output}")
    print(f"Installed from {folder.name}: the demo, the kit and the app work{', offline' if cut_off else ''}.")


def main(uv: str) -> None:
    """Check the wheel, and the last commit by its git URL."""
    with tempfile.TemporaryDirectory() as scratch:
        run(uv, "build", "--wheel", "--python", sys.executable, "--out-dir", scratch)
        check(uv, str(next(Path(scratch).glob("*.whl"))), Path(scratch, "wheel"))
        if (ROOT / ".git").exists() and shutil.which("git"):
            check(uv, f"git+{ROOT.as_uri()}", Path(scratch, "git"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
