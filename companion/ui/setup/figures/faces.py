"""Figures shown by their own photos, or by drawings where there are none, and picking one of them."""

from collections.abc import Callable, Mapping
from functools import partial

from kivy.uix.widget import Widget

from companion.kit.art.missions import crown
from companion.rules import Figure, Setup, kind_name
from companion.rules.spelling import sentence
from companion.ui import theme
from companion.ui.armies import drawing_of, emblem_of
from companion.ui.setup.wizard import aside, short
from companion.ui.theme import dp
from companion.ui.widgets import pictures
from companion.ui.widgets.buttons import Act, Tappable
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text
from companion.vision import Picture

FACE_DP = 52
Pick = Callable[[Setup, Figure], object]


def photo(picture: Picture | None, side_dp: float = FACE_DP) -> Widget:
    return pictures.Picture(picture, size_hint=(None, None), size=(dp(side_dp), dp(side_dp)))


def face(setup: Setup, figure: Figure, picture: Picture | None, side_dp: float = FACE_DP) -> Widget:
    return Art(drawing_of(setup, figure), side_dp) if picture is None else photo(picture, side_dp)


def called(figure: Figure) -> str:
    return figure.name or sentence(kind_name(figure.kind))


def slip(picture: Widget, title: str, about: str, act: Act, name: str = "", chosen: bool = False) -> Tappable:
    """A picture and a line or two, to tap."""
    words = Column(Text(title, "label", one_line=True), aside(about) if about else None, gap=0)
    colour, padding = theme.GOLD if chosen else theme.CARD, (dp(6), dp(4), dp(6), dp(7))
    return Tappable(picture, words, on_tap=act, name=name or title, colour=colour, padding=padding)


def owner(setup: Setup, player: str) -> Widget:
    return Row(Art(emblem_of(setup, player), 26), Text(player, "label", one_line=True))


def list_figures(
    setup: Setup, title: str, pick: Pick, photos: Mapping[str, Picture] | None = None, only: str | None = None
) -> None:
    """Ask for one of the figures that are set out, or of `only` one player's."""
    dialog = Dialog(title, wide=680)

    def choose(figure: Figure) -> None:
        dialog.close()
        pick(setup, figure)

    def offer(figure: Figure) -> Widget:
        picture = face(setup, figure, (photos or {}).get(figure.id))
        kind = kind_name(figure.kind) if figure.name else ""
        return slip(picture, called(figure), kind, partial(choose, figure), figure.id, bool(only) and figure.king)

    for player in setup.players:
        if only in (None, player.name):
            army = [each for each in setup.figures if each.player == player.name and (not photos or each.id in photos)]
            dialog.body.column.add(owner(setup, player.name), Flow(*map(offer, army), cell=200))
    dialog.open()


def king_slip(setup: Setup, king: Figure, photos: Mapping[str, Picture], pick: Pick) -> Widget:
    """Who wears an army's crown. A tap chooses another."""
    player = king.player or ""
    ask = partial(list_figures, setup, "Who is the king?", pick, photos, player)
    row = slip(
        face(setup, king, photos.get(king.id)), called(king), f"King for {short(player)}", ask, f"King for {player}"
    )
    row.add(Art(crown(), 34), Icon("pencil"))
    return row
