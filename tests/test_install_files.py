import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_both_ways_of_installing_leave_out_the_same_libraries():
    overrides = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["uv"]["override-dependencies"]
    excluded = [line for line in (ROOT / "excludes.txt").read_text().splitlines() if not line.startswith("#")]
    assert excluded == [line.partition(";")[0] for line in overrides]
