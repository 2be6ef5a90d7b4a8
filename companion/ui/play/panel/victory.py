"""The page that ends a game: the winner, the table as it was left, the hero, the series, and the ways on."""

from collections import Counter
from functools import partial

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.journal import careers_in, hero_of, medals_of, series_between
from companion.kit.art.missions import crown
from companion.play import intents
from companion.rules import Setup, kind_name, options, queries, ruleset
from companion.rules.spelling import counted, listed, sentence
from companion.ui import armies, theme
from companion.ui.history.photos import pixels_of
from companion.ui.history.replay import ReplayScreen
from companion.ui.history.sharing import save_game
from companion.ui.icons import icon
from companion.ui.play import cards
from companion.ui.play.likeness import Likeness
from companion.ui.play.modes.mode import Host
from companion.ui.play.panel.confetti import throw_confetti
from companion.ui.play.panel.stage import with_short_names
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, ToolButton
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.pictures import Art, Picture
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Fitted, Text

BANNER_DP = 150
PHOTO_EVERY_S = 1.0  # The camera files the last photo when the hands have gone, and again when the fallen have.
QUIPS = (
    "Songs will be sung. Short ones.",
    "The losers will be recycled with full honours.",
    "History is written by the winners. So is this.",
    "Shake hands. Count your fingers afterwards.",
    "It looked easier on paper.",
    "A statue has been ordered. It will be very small.",
    "The table would like its surface back.",
    "Somebody fetch the iron.",
    "The losers say that they were only warming up.",
    "Gloating is allowed for one minute, starting now.",
    "Generals will study this. Mostly as a warning.",
    "The winner tidies up. It is in the rules somewhere.",
    "Dignity was last seen leaving by the window.",
)


def quip(games_logged: int) -> str:
    """They go round in order, so that none comes again until all have been told."""
    return QUIPS[(games_logged - 1) % len(QUIPS)]


def victory_page(screen: Host, just_won: bool) -> Widget:
    app, winner = screen.app, screen.state.outcome.winner if screen.state.outcome else None
    series = None if app.is_practising else _series(screen)
    about = Scroll(_hero(screen), _to_refold(screen), series, *_troubles(screen), centred=True)
    about.size_hint = (0.46, 1) if app.landscape else (1, 0.48)
    table = LastLook(screen)
    table.size_hint = (0.54, 1) if app.landscape else (1, 0.52)
    middle = (Row if app.landscape else Column)(table, about, fill=True)
    page = Column(_banner(screen, winner), middle, _ways_on(screen), fill=True, pad=8)
    if just_won and winner:
        throw_confetti(page, theme.rgb(*armies.colour_of(screen.state.setup, winner)))
    return page


def _troubles(screen: Host) -> list[Widget]:
    trouble = screen.session.journal.trouble
    return [cards.note("warning", trouble, colour=theme.WARN_WASH)] if trouble else []


def _banner(screen: Host, winner: str | None) -> Widget:
    state, text = screen.state, f"{winner} wins!" if winner else "A draw!"
    reason = with_short_names(state, f"{state.outcome.reason}.") if state.outcome else ""
    joke = quip(len(screen.session.journal.games())) if winner else "Equally undignified."
    words = Column(
        Fitted(with_short_names(state, text), 76, align="center"),
        Fitted(f"{reason} {joke}", 22, align="center", size_hint_max_y=dp(30 if screen.app.landscape else 58)),
        fill=True,
        gap=0,
    )
    side = 96 if screen.app.landscape else 64
    signs = [Art(crown(), side) if winner else Art(icon("flag"), side, tint=theme.INK) for _ in range(2)]
    height = dp(BANNER_DP + (-20 if screen.app.landscape else 20))
    colour = armies.wash_of(state.setup, winner)
    row = Row(signs[0], words, signs[1], fill=True)
    return Card(row, colour=colour, folded=True, fill=True, size_hint_y=None, height=height, pad=10)


class LastLook(Column):
    """The game's last photo, or without one the map."""

    def __init__(self, screen: Host) -> None:
        super().__init__(screen.table, fill=True)
        self._album, self._game_id = (
            screen.session.journal.album,
            screen.session.journal.stored_id(screen.session.game_id),
        )
        self._jpeg: bytes | None = None
        self.look()

    def look(self, seconds: float | None = None) -> None:
        if seconds is None or self.get_root_window():
            Clock.schedule_once(self.look, PHOTO_EVERY_S)
        for turn in self._album.turns(self._game_id)[-1:]:
            if (jpeg := self._album.photo(self._game_id, turn)) and jpeg != self._jpeg:
                self._jpeg = jpeg
                self.show(Card(Picture(pixels_of(jpeg)), fill=True, pad=10, colour=theme.WHITE))


def _hero(screen: Host) -> Widget | None:
    state, hero = screen.state, hero_of(screen.snapshot.game)
    if hero is None:
        return None
    careers = careers_in(screen.session.journal, screen.session.game_id)
    name = careers[hero.figure.id].styled if hero.figure.id in careers else cards.title_of(state, hero.figure.id)
    others = (each for figure_id, each in careers.items() if each.new_titles and figure_id != hero.figure.id)
    titled = (f"{each.veteran.name} is now {listed(each.new_titles)}!" for each in others)
    words = Column(
        Text("Hero of the battle", "label", theme.ACCENT),
        Text(with_short_names(state, name), "title", max_lines=2),
        Text(hero.deeds),
        *map(cards.hint, titled),
        gap=0,
    )
    return Card(Row(Likeness(screen.app, hero.figure, 104), words, gap=12), colour=theme.GOLD, pad=10)


def _to_refold(screen: Host) -> Widget | None:
    """Only where there was paper to crumple."""
    state, session = screen.state, screen.session
    was_watched = screen.snapshot.by_hand or session.journal.summary(session.journal.stored_id(session.game_id)).source
    crumpled = queries.to_refold(state) if was_watched or not options.uses_positions(state.setup) else []
    lines = []
    for player in state.setup.players:
        own = [figure for figure in crumpled if figure.player == player.name]
        kinds = Counter(kind_name(figure.kind) for figure in own if not figure.name)
        folds = [figure.name for figure in own if figure.name] + [counted(n, kind) for kind, n in kinds.items()]
        lines += [cards.hint(with_short_names(state, f"{player.name}: {listed(folds)}."))] if folds else []
    return Card(Text("To fold again", "label", theme.ACCENT), *lines, pad=10, gap=0) if lines else None


def _series(screen: Host) -> Widget:
    """Points carry over in some games. In the others, it counts these players' wins at this game."""
    state, journal = screen.state, screen.session.journal
    setup, names = state.setup, [player.name for player in state.setup.players]
    so_far = series_between(journal, names, None if ruleset(setup).scores_series else setup.game)
    rows, medals = [], medals_of(screen.snapshot.game)
    for name in names:
        wins, points = counted(so_far.wins[name], "win"), counted(state.score.get(name, 0), "point")
        tally = f"{points} this game, {so_far.points[name]:g} in all" if ruleset(setup).scores_series else None
        rows.append(_line(setup, name, medals[name].title, tally, wins))
    title = "Series" if ruleset(setup).scores_series else options.TITLES[setup.game]
    return Card(
        Text(f"{title}, after {counted(len(so_far.games), 'game')}", "label", theme.ACCENT), *rows, pad=12, gap=4
    )


def _line(setup: Setup, name: str, medal: str, tally: str | None, wins: str) -> Widget:
    head = Row(
        Text(sentence(name), "heading", one_line=True), Text(medal, "small", theme.ACCENT, "right", one_line=True)
    )
    about = Column(head, cards.hint(tally) if tally else None, gap=0)
    return Row(Art(armies.emblem_of(setup, name), 32), about, Text(wins, "title", hug=True), gap=10)


def _ways_on(screen: Host) -> Widget:
    app, journal = screen.app, screen.session.journal
    game_id = journal.stored_id(screen.session.game_id)

    def replay() -> None:
        app.open(ReplayScreen(app, game_id, journal, playing=True))

    def save(form: str) -> None:
        save_game(app, journal.summary(game_id), form, journal)

    rematch = partial(app.show, "setup", rematch=screen.snapshot.game.setup)
    tool = partial(ToolButton, wide=96 if app.landscape else 66)
    return Row(
        Button("New game", partial(app.show, "setup"), "primary", "play", style="heading", tall=54)
        if app.is_practising
        else Button("Rematch", rematch, "primary", "cw", style="heading", tall=54),
        tool("play", "Replay", replay),
        tool("print", "Poster", partial(save, "poster")),
        tool("book", "Report", partial(save, "html")),
        tool("home", "Home", app.go_home),
        tool("undo", "Undo", partial(screen.ask, intents.TakeBack()), disabled=not screen.snapshot.can_undo),
        gap=6,
    )
