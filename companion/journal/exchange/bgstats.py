"""Handing a play to the BG Stats app, by a link in a QR code. The phone opens the link; this app never does."""

import io
import json
from datetime import UTC
from urllib.parse import quote

import segno

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.stats.series import SCORED_GAMES
from companion.rules.options import TITLES
from companion.rules.spelling import key

ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="
MAX_NAME = 40  # Characters. More, and the code grows too fine for a phone's camera.


def link(journal: Journal, game_id: str) -> str:
    """The link for a finished game. BG Stats on Android refuses a play that lacks any of these fields."""
    summary = journal.summary(game_id)
    if not summary.finished:
        raise CompanionError("BG Stats takes only finished games. Play this one to its end first.")
    first = None if summary.by_hand else journal.replay(game_id).states[0].first
    scores = summary.scores or (0.0,) * len(summary.players)
    play = {
        "sourceName": "Indignity Companion",
        "sourcePlayId": summary.id,
        "playDate": f"{summary.local_start.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "durationMin": summary.minutes,
        "game": {
            "name": TITLES[summary.game],
            "sourceGameId": summary.game,
            "highestWins": True,
            "noPoints": summary.game not in SCORED_GAMES,
        },
        "players": [
            {
                "name": name[:MAX_NAME],
                "sourcePlayerId": key(name)[:MAX_NAME],
                "startPlayer": name == first,
                "winner": seat == summary.winner_seat,
                "score": int(score) if score.is_integer() else score,
            }
            for seat, (name, score) in enumerate(zip(summary.players, scores, strict=True))
        ],
    }
    return ADDRESS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe="")


def qr_code(address: str) -> segno.QRCode:
    """The coarsest code that holds a link: a screen needs little error correction."""
    try:
        return segno.make_qr(address, error="L")
    except segno.DataOverflowError as error:
        raise CompanionError("These players' names are too long for a QR code. Give them shorter ones.") from error


def qr_png(address: str) -> bytes:
    """The code as a picture, with its white margin."""
    picture = io.BytesIO()
    qr_code(address).save(picture, kind="png", scale=8)
    return picture.getvalue()
