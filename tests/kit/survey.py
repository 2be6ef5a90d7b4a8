"""Counts how the tile reader does on pictures made from the PDF: `python -m tests.kit.survey`."""

import time
from collections import Counter

from companion.vision.tiles.board import read_board
from tests.kit.helpers import board_picture, scattered

BOARDS = 30
CAMERAS = [(0.6, 25, 0.8, 3), (0.6, 50, 1.2, 6), (0.9, 45, 1.0, 5), (1.2, 30, 0.9, 5), (1.2, 50, 1.2, 6)]

if __name__ == "__main__":
    for values in CAMERAS:
        camera, count = dict(zip(("mm_per_px", "slant_deg", "blur_px", "noise"), values, strict=True)), Counter()
        for seed in range(BOARDS):
            tiles = scattered(6 + seed % 6, seed)
            picture = board_picture(tiles, seed=seed, turn_deg=seed * 47, **camera)
            began = time.process_time()
            seen = read_board(picture, 3, 4)
            count["mean CPU ms"] += (time.process_time() - began) * 1000 / BOARDS
            if seen is None:
                count["boards not seen"] += 1
                continue
            count["boards right"] += set(seen.tiles) == tiles and not seen.hidden and not seen.crooked
            count["squares hidden"] += len(seen.hidden)
            count["squares wrong"] += len({tile.square for tile in tiles ^ set(seen.tiles)} - seen.hidden)
            count["falsely crooked"] += len(seen.crooked)
        print(camera, f"of {BOARDS}:", {name: round(value) for name, value in count.items()})
