import shutil
import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image

from companion.errors import CompanionError
from companion.vision.imaging.overhead import Overhead
from companion.vision.sources.frames import Frame, Source
from companion.vision.sources.pictures import focal_px, photo_scale, read_picture, write_picture
from companion.vision.sources.recorder import Recorder
from companion.vision.sources.source import open_source, still
from tests.vision.tracking.scoring import table_of


def red_corner():
    pixels = np.zeros((60, 80, 3), np.uint8)
    pixels[:20, :20] = (255, 0, 0)
    return Image.fromarray(pixels)


@pytest.mark.parametrize("name", ["phöto 1.jpg", "photo.HEIC", "photo.png"])
def test_a_phone_photo_is_turned_upright_and_keeps_its_lens(tmp_path, name):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.FocalLengthIn35mmFilm: 26}
    red_corner().save(tmp_path / name, exif=exif.tobytes())
    image = read_picture(tmp_path / name)
    assert image.shape == (80, 60, 3)
    assert image[5, -5, 2] > 200 > image[5, 5, 2]
    assert focal_px(tmp_path / name) == pytest.approx(60.1, abs=0.1)


@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "CMYK", "I;16"])
def test_any_colour_mode_becomes_bgr(tmp_path, mode):
    Image.new(mode, (40, 40)).save(tmp_path / "a.tiff")
    assert read_picture(tmp_path / "a.tiff").shape == (40, 40, 3)


@pytest.mark.parametrize("opener", [read_picture, still])
def test_a_bad_file_gets_one_line(tmp_path, fixtures, opener, capfd):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "notes.txt").write_text("Red moves first.\n" * 500)
    (tmp_path / "cut.jpg").write_bytes((fixtures / "scenes/3-pine-lamp/sheet.jpg").read_bytes()[:9000])
    (tmp_path / "cut.mp4").write_bytes((fixtures / "scenes/3-pine-lamp/game.mp4").read_bytes()[:9000])
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    causes = {"none.jpg": "no file", "empty.jpg": "is empty", "notes.txt": "not a picture", "cut.jpg": "cut short"}
    causes["cut.mp4"] = "cut short" if opener is still else "not a picture"
    for name, cause in (causes | {"dot.png": "only 1 × 1", ".": "a folder"}).items():
        with pytest.raises(CompanionError, match=cause):
            opener(str(tmp_path / name))
    assert capfd.readouterr().err == ""


def test_a_saved_picture_reads_back(tmp_path):
    image = np.random.default_rng(0).integers(0, 255, (40, 50, 3), np.uint8)
    write_picture(tmp_path / "new/a.png", image)
    assert (still(str(tmp_path / "new/a.png")) == image).all()
    with pytest.raises(CompanionError, match="End its name"):
        write_picture(tmp_path / "a.doc", image)


def grey(level, t, size=(48, 64)):
    return Frame(np.full((*size, 3), level, np.uint8), t)


@pytest.mark.parametrize("ending", [".mkv", ".avi", ".mp4"])
def test_a_recording_replays_at_the_same_times(tmp_path, ending):
    path = tmp_path / f"game{ending}"
    with Recorder(path) as recorder:
        for frame in (grey(40, 0.2), grey(80, 0.3), grey(250, 0.33), grey(120, 2.0), grey(160, 2.1, (96, 128))):
            recorder.write(frame)
    with open_source(str(path)) as source:
        levels = {frame.t: round(frame.image.mean() / 40) * 40 for frame in source}
    assert [levels[t] for t in (0.2, 0.3, 1.9, 2.0, 2.1)] == [40, 80, 80, 120, 160]
    assert max(levels) == 2.1


def test_a_recording_overwrites_nothing(tmp_path):
    (tmp_path / "game.mkv").write_text("last week")
    with pytest.raises(CompanionError, match="new name"):
        Recorder(tmp_path / "game.mkv")
    assert (tmp_path / "game.mkv").read_text() == "last week"


def test_a_full_disk_stops_the_recording_and_not_the_game(tmp_path, monkeypatch):
    with Recorder(tmp_path / "game.mkv") as recorder:
        recorder.write(grey(40, 0))
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        recorder.write(grey(80, 30))
    assert "Free some space" in recorder.trouble
    assert still(str(tmp_path / "game.mkv")).mean() == pytest.approx(40, abs=5)


def test_a_fast_video_is_read_ten_times_a_second_and_in_several_goes(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "fast.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    for level in range(30):
        writer.write(grey(level, 0).image)
    writer.release()
    with open_source(str(tmp_path / "fast.avi")) as source:
        for first in source:  # noqa: B007
            break
        assert [first.t] + [frame.t for frame in source] == [n / 10 for n in range(10)]


def test_the_overhead_view_puts_each_place_where_it_says(fixtures):
    table = table_of(fixtures / "scenes/4-gingham-dim")
    overhead, places_mm = Overhead(table), np.array([(-500, 300), (0, 0), (450, -280)])
    image = np.zeros((720, 1280, 3), np.uint8)
    for px in table.to_px(places_mm):
        cv2.circle(image, np.round(px * 16).astype(int).tolist(), 64, (255, 255, 255), -1, cv2.LINE_AA, 4)
    centres = cv2.connectedComponentsWithStats((overhead.warp(image)[..., 0] > 127).view(np.uint8))[3][1:]
    assert centres == pytest.approx(overhead.to_px(places_mm), abs=1)  # From the top: north is up.


def test_a_file_passes_over_the_frames_that_are_not_wanted(fixtures):
    looks = []
    with open_source(str(fixtures / "scenes/3-pine-lamp/game.mp4")) as source:
        for frame in source:
            looks.append(frame.look)
            source.next_look = 4
            if len(looks) == 3:
                break
    assert looks == [0, 4, 5]


def film(path, frames=40):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (80, 64))
    for seed in range(frames):
        image = np.random.default_rng(seed).integers(0, 100, (64, 80, 3), np.uint8)
        image[:16, :16] = 255
        writer.write(image)
    writer.release()
    return path


def troubles_of(path):
    said = []
    with open_source(str(path)) as source:
        source.on_trouble = said.append
        return len(list(source)), said


@pytest.mark.parametrize(("cos", "sin", "quarters"), [(0, 1, -1), (-1, 0, 2), (0, -1, 1)])
def test_a_video_is_turned_as_its_file_says(tmp_path, cos, sin, quarters):
    data = bytearray(film(tmp_path / "a.mp4", 2).read_bytes())
    upright = still(str(tmp_path / "a.mp4"))
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, cos << 16, sin << 16, 0, -sin << 16, cos << 16)
    (tmp_path / "b.mp4").write_bytes(data)
    assert np.array_equal(still(str(tmp_path / "b.mp4")), np.rot90(upright, quarters))


@pytest.mark.parametrize("ending", [".avi", ".mkv"])
def test_a_video_cut_short_plays_what_there_is_and_says_so(tmp_path, ending):
    path = film(tmp_path / f"game{ending}")
    assert troubles_of(path) == (40, [])
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    count, (trouble,) = troubles_of(path)
    assert 5 < count < 25
    assert f"cut short: it ends after {count / 10} of its 4.0 seconds" in trouble


def test_an_mp4_that_lost_its_index_is_called_cut_short(tmp_path):
    path = film(tmp_path / "game.mp4")
    assert troubles_of(path) == (40, [])
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(CompanionError, match="is cut short"):
        open_source(str(path))


def test_a_passing_change_of_size_is_waited_out_and_a_lasting_one_taken():
    class Tipped(Source):
        def _read(self):
            for look in range(150):
                yield grey(0, look / 10, (64, 48) if 50 <= look < 70 or look >= 100 else (48, 64))

    with Tipped("phone") as source:
        assert [frame.look for frame in source] == [*range(50), *range(70, 100), *range(130, 150)]


@pytest.mark.parametrize("name", ["huge.jpg", "huge.png"])
def test_a_huge_photo_is_reduced_on_reading(tmp_path, monkeypatch, name):
    monkeypatch.setattr("companion.vision.sources.pictures.MOST_PIXELS", 5000)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.FocalLengthIn35mmFilm: 26}
    red_corner().resize((320, 240)).save(tmp_path / name, exif=exif.tobytes())
    image = read_picture(tmp_path / name)
    assert (image.shape, photo_scale(tmp_path / name)) == ((80, 60, 3), 4)
    assert image[5, -5, 2] > 200 > image[5, 5, 2]
    assert focal_px(tmp_path / name) == pytest.approx(60.1, abs=0.1)
