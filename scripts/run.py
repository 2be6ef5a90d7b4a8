"""Set up whatever is missing, then run the app or the tests. Needs nothing but Python 3.8 or later.

python scripts/run.py            the app
python scripts/run.py demo       or any other `companion` command
python scripts/run.py test       ruff, import-linter, mypy, pytest and an install check; further words go to pytest
python scripts/run.py test --quick      the same without the slow tests and the install check
"""

from __future__ import annotations

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
TOOLS = ROOT / ".tools"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PYTHONS = ("3.12", "3.11")  # The ones that MediaPipe has wheels for.
WINDOWS_PYTHON = "cpython-3.12-windows-x86_64-none"  # Kivy has no wheel for ARM, and MediaPipe none for 32 bits.

# Debian's packages, each with the library, program or file that shows it to be there.
FOR_THE_APP = {
    "libgl1": "GL",
    "libegl1": "EGL",
    "libglib2.0-0": "glib-2.0",
    "libmtdev1": "mtdev",
    "libgl1-mesa-dri": "usr/lib/*/dri/*_dri.so",
}
FOR_THE_TESTS = {
    "xvfb": "Xvfb",
    "chromium": "chromium",
    "espeak-ng": "espeak-ng",
    "g++": "g++",
    "make": "make",
    "arduino-mk": "usr/share/arduino/Arduino.mk",
    "arduino-core-avr": "usr/share/arduino/hardware/arduino/avr/boards.txt",
    "gcc-avr": "avr-gcc",
    "avr-libc": "usr/lib/avr/include/avr/io.h",
    "libsimavr-dev": "usr/include/simavr/sim_avr.h",
    "libelf-dev": "usr/include/libelf.h",
}


def say(text: str) -> None:
    """Report progress on standard error, since standard output may be carrying JSON."""
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Run one step of the set-up."""
    return subprocess.call([str(word) for word in command], stdout=sys.stderr, cwd=ROOT) == 0


def is_present(sign: str) -> bool:
    """Whether this machine has a library, a program, or a file that matches a pattern."""
    if "/" in sign:
        return any(Path("/").glob(sign))
    return bool(shutil.which(sign) or ctypes.util.find_library(sign))


def install_debian(packages: list[str]) -> None:
    """Install system packages, or without the right to, print the line that does."""
    if not packages or not shutil.which("apt-get"):
        return
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    may_sudo = not is_root and shutil.which("sudo") and succeeds("sudo", "-n", "true")
    if is_root or may_sudo:
        say(f"Installing {' '.join(packages)} ...")
        apt = [*([] if is_root else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        succeeds(*apt, "update")
        if succeeds(*apt, "install", "-y", "--no-install-recommends", *packages):
            return
    sys.exit(
        "Some system packages are missing. Run this line, then try again:\n"
        f"sudo apt-get update && sudo apt-get install -y {' '.join(packages)}"
    )


def find_uv() -> str:
    """The uv installer, which is put in a small environment of its own if the machine lacks it."""
    found = shutil.which("uv", path=str(TOOLS / PROGRAMS)) or shutil.which("uv")
    if found:
        return found
    make_tools = (sys.executable, "-m", "venv", "--clear", str(TOOLS))
    if subprocess.run(make_tools, capture_output=True).returncode:
        install_debian(["python3-venv"])  # Debian's Python comes without it.
        if not succeeds(*make_tools):
            sys.exit(f"Cannot make an environment in {TOOLS}. Copy the project to a folder that you can write to.")
    if not succeeds(TOOLS / PROGRAMS / "python", "-m", "pip", "install", "--quiet", "uv"):
        sys.exit("Cannot download the installer. The first run needs the internet: connect, and try again.")
    return str(TOOLS / PROGRAMS / "uv")


def suitable_python() -> str:
    """This Python if it will do, or one of pyenv's, or else a range for uv to find or fetch."""
    if os.name == "nt" and sysconfig.get_platform() != "win-amd64":
        return WINDOWS_PYTHON
    if f"{sys.version_info[0]}.{sys.version_info[1]}" in PYTHONS:
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [path for version in PYTHONS for path in pyenv.glob(f"versions/{version}.*/bin/python")]
    return str(found[0]) if found else ">=3.11,<3.13"


def install_project(for_tests: bool) -> None:
    """Make the environment, unless it is up to date. Later runs need no network."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(wanted + os.fsencode(ROOT)).hexdigest()[:16]
    stamps = [VENV / f"ready-for-{purpose}-{digest}" for purpose in ("app", "tests")[: 1 + for_tests]]
    if stamps[-1].exists():
        return
    say("Setting up. This takes a minute or two, once.")
    uv = find_uv()
    if not stamps[0].exists() and not succeeds(uv, "venv", "--quiet", "--clear", "--python", suitable_python(), VENV):
        sys.exit("Cannot find or fetch Python 3.11 or 3.12. Install Python 3.12 from python.org, and try again.")
    project = ".[test]" if for_tests else "."
    install = (uv, "pip", "install", "--python", VENV, "--compile-bytecode")  # Or the first launch is slow.
    wheels = ("--only-binary", ":all:", "--no-binary", "indignity-companion")  # Compiling OpenCV would take hours.
    if not succeeds(*install, *wheels, "--constraint", "constraints.txt", "--editable", project):
        sys.exit(
            "Cannot install the libraries; the reason is above. If one has no wheel, this system is not among those in "
            "docs/install.md. Otherwise check the internet connection, and try again."
        )
    for stamp in stamps:
        stamp.touch()


def test(pytest_words: list[str]) -> int:
    """Run every check, even after one has failed."""
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["lint-imports"],
        ["mypy"],
        ["pytest", "-q", "-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"],
    ]
    checks[-1] += [word for word in pytest_words if word != "--quick"]
    if "--quick" in pytest_words:
        checks[-1] += ["-m", "not slow"]
    else:
        checks.append(["python", "scripts/check_install.py", find_uv()])
    failed = [
        " ".join(check) for check in checks if subprocess.call([str(VENV / PROGRAMS / check[0]), *check[1:]], cwd=ROOT)
    ]
    if failed:
        say(f"Failed: {'; '.join(failed)}")
    return int(bool(failed))


def main(words: list[str]) -> int:
    """Set up, and run."""
    for_tests = words[:1] == ["test"]
    if sys.platform.startswith("linux"):
        needed = {**FOR_THE_APP, **(FOR_THE_TESTS if for_tests else {})}
        install_debian([package for package, sign in needed.items() if not is_present(sign)])
    install_project(for_tests)
    if for_tests:
        return test(words[1:])
    with subprocess.Popen([str(VENV / PROGRAMS / "python"), "-m", "companion", *words]) as app:
        try:
            return app.wait()
        except KeyboardInterrupt:
            return app.wait()  # The app had the same Ctrl-C, and is closing its files.


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
