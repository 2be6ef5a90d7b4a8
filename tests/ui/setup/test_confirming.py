"""Putting the paper down and confirming it, through the real window, with a stream on loopback for a camera."""

import math
from collections import Counter

import pytest

from companion.journal import portrait_of, veterans
from companion.play import intents
from companion.rules import Player
from companion.rules.commands import Concede
from companion.rules.content import army_figures
from companion.setup.camera.saved_table import save_table
from companion.setup.draft import SetupDraft, load_draft, save_draft
from companion.userdata.settings import Settings, save_settings
from companion.vision import Sighting, Tracked
from tests.ui.helpers import Driver
from tests.ui.setup.helpers import accept_armies, choose, wait_to_tap
from tests.vision.detection.helpers import PAPERS, PaperTable

pytestmark = pytest.mark.slow


def seat(source, paper, *names, **options):
    """Two players who have said nothing of their paper or their armies, at a table that the app knows."""
    save_table(paper.table)
    save_settings(Settings(camera=source))
    draft = SetupDraft(players=[Player(names[0], 80, colour="red"), Player(names[1], 88, colour="blue")])
    draft.options.update({"deploy": "0.5"} | options)
    save_draft(draft)


def arrive(ui, figures):
    choose(ui, "Indignity", "With a camera")
    ui.wait_for(lambda: len(getattr(ui.app.screen.step, "seen", ())) >= figures and ui.sees("Wrong kind?"))


def thing_at(ui, at):
    return min(ui.app.screen.step.seen, key=lambda each: math.dist(each.centre_mm, at))


def put_right(ui, figures):
    """Pick the right kind for each picture that has a wrong one."""
    for figure in figures:
        if (thing := thing_at(ui, figure["centre_mm"])).kind != figure["kind"]:
            ui.tap(f"Figure {thing.number}")
            ui.tap(figure["kind"].replace("_", " ").capitalize())


def leave_out(ui, number):
    ui.tap(f"Figure {number}")
    ui.tap("Not a figure")


def start(ui, button="Start!"):
    before = ui.app.session
    wait_to_tap(ui, button)
    ui.wait_for(lambda: ui.app.session is not before)
    return ui.app.session.state


def kinds_at(figures, places):
    return [min(figures, key=lambda figure: math.dist(figure.at, each["centre_mm"])).kind for each in places]


def test_nobody_names_a_colour_and_what_was_confirmed_serves_after_a_restart(phone):
    paper = PaperTable(PAPERS / "printed")
    seat(phone.url, paper, "Red", "Blue", points="35")
    phone.show(paper.folder / "scene-1.jpg")
    with Driver() as ui:
        arrive(ui, 18)
        ui.check("confirm")
        put_right(ui, paper.there("scene-1.jpg"))
        assert ui.texts().count("9 figures, 32 of 35 points") == 2
        state = start(ui)
        assert sorted(player.name for player in state.setup.players) == ["Purple", "White"]
        assert Counter((f.player.lower(), f.kind) for f in state.figures.values()) == Counter(
            (f["army"], f["kind"]) for f in paper.there("scene-1.jpg")
        )

    melee = paper.there("scene-2.jpg")
    phone.show(paper.folder / "scene-2.jpg")
    with Driver() as ui:
        arrive(ui, 18)
        assert kinds_at(ui.table.state.figures.values(), melee) == [each["kind"] for each in melee]


def test_a_figure_is_left_out_or_added_and_unfair_armies_are_warned_of(phone):
    paper = PaperTable(PAPERS / "dark")
    seat(phone.url, paper, "Ann", "Bob")
    phone.show(paper.folder / "scene-1.jpg")
    with Driver() as ui:
        arrive(ui, 18)
        put_right(ui, there := paper.there("scene-1.jpg"))
        assert ui.texts().count("9 figures, 32 of 30 points") == 2 and "Start!" not in ui.buttons()
        black = {each["kind"]: thing_at(ui, each["centre_mm"]).number for each in there if each["army"] == "black"}
        for kind in ("giant_crab", "tiger"):
            leave_out(ui, black[kind])
        assert ui.sees("Ann has far fewer points: 17 against 32")
        ui.check("confirm-unfair")
        ui.tap(f"Add {black['giant_crab']}")
        assert ui.sees("8 figures, 27 of 30 points") and not ui.sees("far fewer")

        ui.tap("Swap armies")
        ui.wait_for(lambda: thing_at(ui, there[0]["centre_mm"]).seat == 1)
        state = start(ui, "Start anyway")
        assert [player.colour for player in state.setup.players] == ["blue", "black"]
        assert Counter(figure.player for figure in state.figures.values()) == {"Ann": 9, "Bob": 8}


def test_a_secret_army_s_figure_that_is_hidden_at_the_start_joins_when_it_shows(phone):
    paper = PaperTable(PAPERS / "printed")
    seat(phone.url, paper, "Purple", "White", points="35")
    there, draft = paper.there("scene-1.jpg"), load_draft()
    for number, name in enumerate(("purple", "white")):
        draft.paint(number, name)
        player = draft.players[number]
        kinds = [each["kind"] for each in there if each["army"] == name] + ["frog"] * (name == "purple")
        draft.set_army(player, army_figures(player.name, kinds))
    save_draft(draft)
    phone.show(paper.folder / "scene-1.jpg")
    with Driver() as ui:
        arrive(ui, 18)
        ui.tap("Build in secret")
        accept_armies(ui)
        ui.wait_for(lambda: len(ui.app.screen.step.seen) >= 18 and ui.sees("Wrong kind?"))
        real = {thing_at(ui, each["centre_mm"]).number for each in there}
        for number in ui.app.screen.step.lineup().figures.keys() - real:  # Told of a frog, the finder may invent one.
            leave_out(ui, number)
        assert ui.sees("Looking for 1 frog")
        assert ui.sees("Any that shows later will join in.")
        (reserve,) = (figure for figure in start(ui, "Start anyway").figures.values() if not figure.on_table)
        assert (reserve.player, reserve.kind) == ("Purple", "frog")

        session, at = ui.app.session, (-300.0, 0.0)
        lying = [Tracked(f.id, f.player, f.kind, f.at, ()) for f in session.state.figures.values() if f.on_table]
        # The frog is in no picture, so its sighting is made up.
        session.do(
            intents.SeeFigures(
                Sighting(0.0, (*lying, Tracked(reserve.id, "Purple", "frog", at, ()))), source=intents.CAMERA
            )
        )
        assert (session.state.figures[reserve.id].state, session.state.figures[reserve.id].at) == ("standing", at)


def test_a_named_tiger_and_a_made_dragon_are_known_at_the_rematch(phone):
    """Play, start the app again, and find both in another picture, where every figure has been moved and turned."""
    paper = PaperTable(PAPERS / "printed")
    army = paper.armies[0].name

    def place(scene, kind):
        return next(each["centre_mm"] for each in paper.there(scene) if (each["army"], each["kind"]) == (army, kind))

    seat(phone.url, paper, "Ada", "Bo", points="60", mission="king")
    phone.show(paper.folder / "scene-1.jpg")
    with Driver() as ui:
        arrive(ui, len(paper.there("scene-1.jpg")))
        put_right(ui, paper.there("scene-1.jpg"))
        tiger, crab = (thing_at(ui, place("scene-1.jpg", kind)) for kind in ("tiger", "giant_crab"))
        ui.tap(f"Name {tiger.number}")
        ui.check("picker", lambda: ui.tap(f"Figure {crab.number}"))
        ui.tap("Make a creature")
        ui.tap("Flies")
        ui.check("maker-photo")
        ui.tap("Keep it")
        player = ("Ada", "Bo")[tiger.seat]
        ui.tap(f"Figure {tiger.number}")
        ui.tap("Make it king")
        ui.check("confirm-named")
        (named,) = (figure for figure in start(ui).figures.values() if figure.name)
        assert (named.kind, named.king) == ("tiger", True)
        assert portrait_of(ui.app.journal, veterans(ui.app.journal, player)[0].id)
        ui.check("play-named")
        ui.app.session.play(Concede(("Bo", "Ada")[tiger.seat]))

    phone.show(paper.folder / "scene-2.jpg")
    with Driver() as ui:
        wait_to_tap(ui, "Rematch")
        ui.wait_for("Wrong kind?")
        ui.check("confirm-again")
        ui.check("name-again", lambda: ui.tap(f"Name {thing_at(ui, place('scene-2.jpg', 'tiger')).number}"))
        ui.tap("Close")
        figures = start(ui, "Start!" if "Start!" in ui.buttons() else "Start anyway").figures.values()
        tiger, dragon = (
            min(figures, key=lambda each, at=at: math.dist(each.at, at))
            for at in (place("scene-2.jpg", "tiger"), place("scene-2.jpg", "giant_crab"))
        )
        assert (tiger.name, tiger.king, dragon.kind) == (named.name, True, "dragon")
