"""A game, or the whole log, as a file in any format."""

from companion.journal import Format, Journal, Summary, export_game, export_games, keepsake_of
from companion.kit.art.figures import draw_figure


def exported(journal: Journal, game: Summary | None, form: Format, search: str = "", paper: str = "a4") -> bytes:
    """The file's bytes. Without a game it holds all those that the search finds."""
    if game is None:
        return export_games(journal, form, search)
    if form == "poster":
        from companion.exports.poster import write_poster  # Imported late, because it loads ReportLab and OpenCV.

        return write_poster(keepsake_of(journal, game.id), paper)
    return export_game(journal, game.id, form, draw_figure)
