from .exchange.bgstats import link, qr_code, qr_png
from .exchange.exporting import Format, export_game, export_games, file_name, format_of, save_export
from .exchange.importing import Imported, import_file
from .exchange.json_format import export_schema
from .journal import Journal
from .manual_entry import carried_over, edit_game, editable, log_game, read_day, set_photo
from .named_figures import (
    name_figure,
    refold_figure,
    rename_figure,
    replay_with_todays_names,
    retire_figure,
    veteran,
    veterans,
)
from .names import tidy_name
from .pictures import keep_portraits, photo_of, portrait_of, portraits, thumbnail
from .records import GUESS, RESULT_PHOTO, PlayerProfile, Summary, Veteran, family_of
from .recovery.backups import Backup, list_backups
from .recovery.restore import read_backup, restore_backup
from .renaming import current_name, forget_player, rename_player, would_join
from .report.keepsake import Fold, Keepsake, Side, keepsake_of
from .report.summary_text import CHANGES, day, details, family_rules, length, result, who
from .report.turning_points import TurningPoint
from .report.turns import ReplayFrame, chapters, turn_on_the_table
from .stats.careers import TITLES, Career, careers, careers_in
from .stats.heroes import hero_of
from .stats.medals import Medal, medals_of
from .stats.series import SCORED_GAMES, Series, every_series, losing_streak, series_between, start_afresh
from .stats.totals import Rivalry, Statistics, Tally, statistics

__all__ = [
    "CHANGES",
    "GUESS",
    "RESULT_PHOTO",
    "SCORED_GAMES",
    "TITLES",
    "Backup",
    "Career",
    "Fold",
    "Format",
    "Imported",
    "Journal",
    "Keepsake",
    "Medal",
    "PlayerProfile",
    "ReplayFrame",
    "Rivalry",
    "Series",
    "Side",
    "Statistics",
    "Summary",
    "Tally",
    "TurningPoint",
    "Veteran",
    "careers",
    "careers_in",
    "carried_over",
    "chapters",
    "current_name",
    "day",
    "details",
    "edit_game",
    "editable",
    "every_series",
    "export_game",
    "export_games",
    "export_schema",
    "family_of",
    "family_rules",
    "file_name",
    "forget_player",
    "format_of",
    "hero_of",
    "import_file",
    "keep_portraits",
    "keepsake_of",
    "length",
    "link",
    "list_backups",
    "log_game",
    "losing_streak",
    "medals_of",
    "name_figure",
    "photo_of",
    "portrait_of",
    "portraits",
    "qr_code",
    "qr_png",
    "read_backup",
    "read_day",
    "refold_figure",
    "rename_figure",
    "rename_player",
    "replay_with_todays_names",
    "restore_backup",
    "result",
    "retire_figure",
    "save_export",
    "series_between",
    "set_photo",
    "start_afresh",
    "statistics",
    "thumbnail",
    "tidy_name",
    "turn_on_the_table",
    "veteran",
    "veterans",
    "who",
    "would_join",
]
