"""Games out and back in."""

import csv
import io
import json
import random
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote

import cv2
import jsonschema
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.journal.exchange import bgstats, importing
from companion.journal.exchange.exporting import export_game, export_games, file_name, save_export
from companion.journal.exchange.importing import import_file
from companion.journal.exchange.json_format import export_schema
from companion.journal.journal import Journal
from companion.journal.manual_entry import log_game
from companion.journal.renaming import rename_player
from companion.journal.report.turns import chapters
from companion.journal.stats.series import start_afresh
from companion.kit.art.figures import draw_figure
from companion.play.session import Session
from companion.rules.commands import Concede, Undo
from companion.rules.errors import RulesError
from companion.rules.notation.reading import read_game
from tests.journal.helpers import AWKWARD_NAMES, TO_THE_END, jpeg, logged, play
from tests.qr import read_qr


@pytest.fixture
def bring(tmp_path):
    """Imports some bytes, and says what became of each game."""

    def run(journal, data):
        (tmp_path / "incoming").write_bytes(data)
        return [merged.change for merged in import_file(journal, tmp_path / "incoming").games]

    return run


def export(journal, game_id, form):
    return export_game(journal, game_id, form, draw_figure)


def table(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(data.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs).get("class")))
        self.links += [value for name, value in attrs if name in ("src", "href") or name.startswith("on")]

    def handle_data(self, data):
        self.text += data


def test_json_loses_nothing_and_adds_nothing_twice(journal, elsewhere, bring):
    game_id, _ = logged(journal, commands=(*TO_THE_END[:3], Undo(), *TO_THE_END[2:]))
    journal.set_notes(game_id, "two\nlines ☃")
    journal.add_photo(game_id, 2, jpeg())
    journal.remember_finger("Gran", 77, 40, 1)
    start_afresh(journal, ["Ann", "Bob"])
    logged(journal, commands=TO_THE_END[:1])
    log_game(journal, "dizzy", ["Ann", "Cy"], None)
    rename_player(journal, "Ann", "Zoë")
    data = export_games(journal, "json")
    jsonschema.validate(json.loads(data), export_schema())
    assert bring(elsewhere, data) == ["added"] * 3
    assert bring(elsewhere, data) == bring(journal, data) == ["unchanged"] * 3
    assert export_games(elsewhere, "json") == data
    assert elsewhere.album.photo(game_id, 2) == jpeg()


def test_every_case_goes_out_and_back_in_each_format(journal, elsewhere, bring, fixtures):
    cases = sorted((fixtures / "cases").glob("*.game")) + sorted((fixtures / "cases").glob("generated/*-00.game"))
    assert len(cases) > 10
    for path in cases:
        game = read_game(path.read_bytes(), path.name).game
        game_id = journal.begin(game)
        assert bring(elsewhere, export(journal, game_id, "json")) == ["added"]
        assert elsewhere.replay(game_id).states == game.states
        assert bring(journal, export(journal, game_id, "game")) == ["unchanged"]
        assert len(table(export(journal, game_id, "csv"))) == len(game.actions)
        tags = Page(export(journal, game_id, "html")).tags
        assert tags.count(("svg", "map")) == tags.count(("section", None)) == len(chapters(game))


def test_an_import_continues_a_game_or_keeps_both_endings(journal, elsewhere, bring):
    game_id, game = logged(journal, commands=TO_THE_END[:2])
    early = export(journal, game_id, "json")
    play(journal, game_id, game, *TO_THE_END[2:4])
    assert [bring(elsewhere, data) for data in (early, export(journal, game_id, "json"), early)] == [
        ["added"],
        ["updated"],
        ["unchanged"],
    ]
    play(elsewhere, game_id, elsewhere.load(game_id), Concede("Ann"))
    play(journal, game_id, game, TO_THE_END[4])
    late = export(journal, game_id, "json")
    assert bring(elsewhere, late) + bring(elsewhere, late) == ["added", "unchanged"]
    assert sorted(each.winner for each in elsewhere.games()) == ["Ann", "Bob"]


def test_an_old_export_undoes_no_rename_and_loses_no_notes(journal, bring):
    game_id, _ = logged(journal)
    journal.set_notes(game_id, "first thought")
    old, notation = export(journal, game_id, "json"), export(journal, game_id, "game")
    rename_player(journal, "Ann", "Zoë")
    journal.set_notes(game_id, "second thought")
    assert bring(journal, old) + bring(journal, old) + bring(journal, notation) == ["updated", "unchanged", "unchanged"]
    assert [(each.winner, each.notes) for each in journal.games()] == [("Zoë", "second thought\n\nfirst thought")]
    assert journal.player("Ann") is None


def test_notation_comes_in_once_and_again_only_if_changed(journal, elsewhere, bring):
    game_id, _ = logged(journal)
    text = export(journal, game_id, "game")
    assert bring(elsewhere, text) + bring(elsewhere, text.replace(b"\n", b"\r\n")) == ["added", "unchanged"]
    assert elsewhere.games()[0].winner == "Ann"
    assert bring(journal, text.replace(b"-140", b"-150")) == ["added"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_that_an_editor_saved_again_comes_in(journal, elsewhere, bring, encoding):
    logged(journal, "Zoë")
    text = json.dumps(json.loads(export_games(journal, "json")), indent=2, ensure_ascii=False)
    assert bring(elsewhere, text.replace("\n", "\r\n").encode(encoding)) == ["added"]


def test_a_bad_file_is_refused_in_one_line_and_changes_nothing(journal, elsewhere, bring, monkeypatch):
    logged(journal)
    game_id, _ = logged(journal, "Cy")
    good = export_games(journal, "json")

    def last(old, new):
        assert old in good
        return new.join(good.rsplit(old, 1))

    refusals = [
        (good[:-1], "cut off"),
        (good[: len(good) // 2], "cut off"),
        (b"", "empty"),
        (b'{"plays": []}', "not from this app"),
        (b"[1, 2]", "not from this app"),
        (b"[" * 100_000, "garbled"),
        (last(b'"version":2', b'"version":3'), "newer version"),
        (last(game_id.encode(), b"../../../../"), "damaged"),
        (last(b'"winner_seat":0', b'"winner_seat":1'), "result"),
        (last(b'"winner_seat":0', b'"winner_seat":7'), "result"),
        (last(b'"event":"hurt","figure":"crane"', b'"event":"hurt","figure":"nobody"'), "do not fit"),
        (last(b"-140.0", b"1e300") if b"-140.0" in good else last(b"-140", b"1e300"), "too large"),
        (last(b'"steps"', b'"photos":{"1":"AAAA"},"steps"'), "JPEG"),
        (export(journal, game_id, "html"), "web page"),
        (export(journal, game_id, "csv"), "spreadsheet"),
        (journal.writer.back_up().path.read_bytes(), "restore"),
        (jpeg(), "incoming"),
        (b"Dear Gran,\nthank you for the paper.", "incoming"),
    ]
    for data, why in refusals:
        with pytest.raises((CompanionError, RulesError), match=why) as refusal:
            bring(elsewhere, data)
        assert "\n" not in str(refusal.value)
    monkeypatch.setattr(importing, "MAX_BYTES", len(good) - 1)
    with pytest.raises(CompanionError, match="is over"):
        bring(elsewhere, good)
    assert elsewhere.games() == elsewhere.players() == []


def test_whatever_changed_file_is_accepted_can_be_shown_and_exported(journal, elsewhere, bring, fixtures):
    for name in ("dizzy-train", "dizzy-indignity", "indignity-combat", "generated/skirmish-00"):
        journal.begin(read_game((fixtures / "cases" / f"{name}.game").read_bytes(), name).game)
    texts, chance, accepted = [export(journal, each.id, "json") for each in journal.games()], random.Random(3), 0

    def places(value):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield value, key
            if isinstance(item, list | dict):
                yield from places(item)

    for _ in range(300):
        archive = json.loads(chance.choice(texts))
        holder, key = chance.choice(list(places(archive)))
        like = {str: ["", "<b>\0", "x" * 500], int: [-1, 0, 10**9], float: [-1e9, 0.0], list: [[]]}
        holder[key] = chance.choice([None, *like.get(type(holder[key]), [])])
        try:
            bring(elsewhere, json.dumps(archive).encode())
        except CompanionError:
            assert elsewhere.games() == []
            continue
        for summary in elsewhere.games():
            accepted += 1
            assert all(export(elsewhere, summary.id, form) for form in ("json", "game", "csv", "html"))
            elsewhere.delete(summary.id)
    assert 10 < accepted < 250


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_awkward_names_stay_text_in_every_file(journal, elsewhere, bring, tmp_path, name):
    game_id, _ = logged(journal, name)
    journal.set_notes(game_id, f'{name}\n"><img onerror=x src=y>')
    journal.add_photo(game_id, 1, jpeg())
    results, actions = table(export_games(journal, "csv")), table(export(journal, game_id, "csv"))
    as_text = f"'{name}" if name.startswith("=") else name
    assert [(row["player"], row["against"], row["result"], row["points"]) for row in results] == [
        (as_text, "Bob", "won", "6"),
        ("Bob", as_text, "lost", "0"),
    ]
    assert not [cell for row in results + actions for cell in row.values() if cell.startswith(tuple("=+-@"))]
    page = Page(export(journal, game_id, "html"))
    assert f"{name} won" in page.text
    assert "script" not in dict(page.tags)
    assert {link[:5] for link in page.links if not link.startswith("#")} == {"data:"}
    suggested = file_name(journal.summary(game_id), "csv")
    assert suggested.removesuffix(".csv").replace("-", "").replace("_", "").isalnum()
    assert bring(elsewhere, export(journal, game_id, "game")) == ["added"]
    assert elsewhere.games()[0].winner == name


def test_an_export_never_replaces_the_log(journal):
    with pytest.raises(CompanionError, match="log itself"):
        save_export(journal, journal.folder / "games.sqlite", b"")


def test_the_qr_code_reads_back_with_every_field_that_bg_stats_needs(journal):
    game_id, _ = logged(journal, "Zoë & Co")
    picture = cv2.imdecode(np.frombuffer(bgstats.qr_png(bgstats.link(journal, game_id)), np.uint8), cv2.IMREAD_COLOR)
    address, data = read_qr(picture).split("?data=")
    assert address == "https://app.bgstatsapp.com/createPlay.html"
    assert json.loads(unquote(data)) == {
        "sourceName": "Indignity Companion",
        "sourcePlayId": game_id,
        "playDate": journal.summary(game_id).started.isoformat(" ")[:19],
        "durationMin": journal.summary(game_id).minutes,
        "game": {"name": "Indignity", "sourceGameId": "indignity", "highestWins": True, "noPoints": False},
        "players": [
            {"name": "Zoë & Co", "sourcePlayerId": "zoë & co", "startPlayer": True, "winner": True, "score": 6},
            {"name": "Bob", "sourcePlayerId": "bob", "startPlayer": False, "winner": False, "score": 0},
        ],
    }


def test_the_first_versions_store_and_export_still_open(fixtures, tmp_path, elsewhere):
    (tmp_path / "old").mkdir()
    shutil.copy(fixtures / "formats" / "games-1.sqlite", tmp_path / "old" / "games.sqlite")
    import_file(elsewhere, fixtures / "formats" / "games-1.json")
    with Journal(tmp_path / "old") as stored:
        for journal in (stored, elsewhere):
            (duel,) = journal.games("first duel")
            assert (journal.replay(duel.id).state.score, journal.trouble) == ({"Zoë": 6, "Bob": 0}, None)
            assert journal.player("Zoë").finger_mm == 80
            assert len({journal.replay(each.id).setup.game for each in journal.games() if not each.by_hand}) == 4


def test_the_report_draws_each_fighter_as_itself(journal):
    text = "game skirmish\nplayer Ann\nplayer Bo\nfigure a Ann at 0 0\nfigure b Ann at 0 90\nfigure c Bo at 90 0\n"
    game = read_game(f"{text}start anywhere".encode(), "brawl.game").game
    session = Session.start(game.setup, journal)
    session.play(Concede("Bo"))
    assert export(journal, session.game_id, "html").count(b'<g id="art') == 3
