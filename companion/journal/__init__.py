"""The game log: storage, recovery, statistics, reports and exports.

>>> from pathlib import Path
>>> from tempfile import TemporaryDirectory
>>> from companion.journal import Journal, log_game
>>> with TemporaryDirectory() as folder, Journal(Path(folder)) as journal:
...     _ = log_game(journal, "indignity", ["Ann", "Bo"], winner="Bo")
...     [game.winner for game in journal.games()]
['Bo']

Other packages use only the names in `__init__.pyi`. Each is imported on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
