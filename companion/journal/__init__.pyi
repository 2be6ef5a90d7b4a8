from .exchange.bgstats import link, qr_code, qr_png
from .exchange.exporting import export_game, export_games, file_name, format_of, save_export
from .exchange.importing import Imported, import_file
from .exchange.json_format import export_schema
from .journal import Journal
from .manual_entry import carried_over, edit_game, editable, log_game, photo_of, read_day, set_photo
from .names import tidy_name
from .records import PlayerProfile, Summary
from .recovery.backups import Backup, list_backups
from .recovery.restore import read_backup, restore_backup
from .renaming import forget_player, rename_player, would_join
from .report.summary_text import CHANGES, day, details, result, who
from .report.turns import ReplayFrame, chapters, turn_on_the_table
from .stats.heroes import hero_of
from .stats.series import SCORED_GAMES, Series, every_series, series_between, start_afresh
from .stats.totals import Rivalry, Statistics, Tally, statistics

__all__ = [
    "CHANGES",
    "SCORED_GAMES",
    "Backup",
    "Imported",
    "Journal",
    "PlayerProfile",
    "ReplayFrame",
    "Rivalry",
    "Series",
    "Statistics",
    "Summary",
    "Tally",
    "carried_over",
    "chapters",
    "day",
    "details",
    "edit_game",
    "editable",
    "every_series",
    "export_game",
    "export_games",
    "export_schema",
    "file_name",
    "forget_player",
    "format_of",
    "hero_of",
    "import_file",
    "link",
    "list_backups",
    "log_game",
    "photo_of",
    "qr_code",
    "qr_png",
    "read_backup",
    "read_day",
    "rename_player",
    "restore_backup",
    "result",
    "save_export",
    "series_between",
    "set_photo",
    "start_afresh",
    "statistics",
    "tidy_name",
    "turn_on_the_table",
    "who",
    "would_join",
]
