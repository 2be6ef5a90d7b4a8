"""Saying what a thing on the table is: its kind, whose it is, or that it is no figure."""

import math
from collections.abc import Callable
from functools import partial

import shapely
from kivy.uix.widget import Widget

from companion.kit.art.missions import crown
from companion.rules import Figure, Point, Setup, kind_name, options
from companion.rules.spelling import counted, sentence
from companion.setup.lineup import Correction, Seen
from companion.setup.muster import Muster
from companion.ui.armies import colour_of, drawing_of, emblem_of
from companion.ui.setup.figures.faces import owner, photo, slip
from companion.ui.setup.figures.maker import CreatureMaker
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.rosters import FighterDialog, talents
from companion.ui.setup.wizard import short
from companion.ui.widgets.buttons import Act
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.layout import Flow, Row
from companion.ui.widgets.pictures import Art

Say = Callable[[Correction], object]


def ask_missed(muster: Muster, setup: Setup, number: int, at: Point | None, say: Say) -> None:
    """For a place where the camera counts no figure. `at` is None if it saw something there."""
    dialog = Dialog("Did I miss one here?", wide=760)
    for seat, player in enumerate(setup.players):
        kinds = _kinds(dialog, muster, setup, Correction(number, seat, "", at=at), say)
        dialog.body.column.add(owner(setup, player.name), kinds)
    dialog.open()


def pick_kind(
    wizard: GameWizard, muster: Muster, setup: Setup, seen: Seen, figure: Figure, say: Say, name: Act | None
) -> None:
    """For a figure of an army. `name` asks for its name."""
    dialog, now = Dialog("What is it?", wide=860), Correction(seen.number, seen.seat, figure.kind)

    def becomes(kind: str | None) -> None:
        if figure.name:  # It is the same fold, so its name must not pass to another of its old kind.
            muster.name(seen, figure.name, figure.name)
        say(Correction(seen.number, seen.seat, kind or figure.kind))

    def make() -> None:
        radius_mm = round(math.sqrt(shapely.Polygon(seen.outline_mm).area / math.pi)) if seen.outline_mm else None
        CreatureMaker(wizard, colour_of(setup, figure.player), becomes, None, seen.crop, radius_mm).open()

    def change() -> None:
        CreatureMaker(wizard, colour_of(setup, figure.player), becomes, wizard.content.creatures[figure.kind]).open()

    def crowned() -> None:
        muster.crown(seen)
        wizard.refresh()

    def fighter(like: Figure) -> None:
        FighterDialog(like, lambda made: becomes(muster.add_fighter(seen.seat, made))).open()

    if muster.declared:
        makers = []
    elif options.uses_fingers(setup):
        changer = dialog.button(f"Change the {short(kind_name(figure.kind))}", change, icon="sliders")
        makers = [dialog.button("Make a creature", make, icon="plus"), changer]
    else:
        makers = [dialog.button("Make a fighter", partial(fighter, muster.kinds(seen.seat)[figure.kind]), icon="plus")]
    if options.mission(setup) == "king" and not figure.king:
        makers.append(dialog.button("Make it king", crowned, art=crown()))
    gifts = (
        dialog.button(
            f"Give it to {short(player.name)}",
            partial(say, Correction(seen.number, seat, figure.kind)),
            art=emblem_of(setup, player.name),
        )
        for seat, player in enumerate(setup.players)
        if seat != seen.seat
    )
    drop = partial(say, Correction(seen.number, seen.seat, figure.kind, counted=False))
    dialog.body.show(
        Row(photo(seen.crop, 120), Flow(dialog.button("Name it", name, icon="pencil") if name else None, *makers)),
        _kinds(dialog, muster, setup, now, say),
    )
    dialog.footer.show(*gifts, dialog.button("Not a figure", drop, icon="close"))
    dialog.open()


def _kinds(dialog: Dialog, muster: Muster, setup: Setup, now: Correction, say: Say) -> Widget:
    costs = {each.kind: counted(each.cost, "point") for each in setup.creatures}

    def choose(kind: str) -> None:
        dialog.close()
        say(Correction(now.number, now.seat, kind, at=now.at))

    def offer(like: Figure) -> Widget:
        drawing = drawing_of(
            setup, Figure("", setup.players[now.seat].name, like.kind, melee=like.melee, ranged=like.ranged)
        )
        about = costs.get(like.kind) or talents(like)
        title = sentence(kind_name(like.kind))
        return slip(Art(drawing, 56), title, about, partial(choose, like.kind), chosen=like.kind == now.kind)

    return Flow(*map(offer, muster.kinds(now.seat).values()), cell=230)
