"""The four games as pure rules: no camera, screen, clock or dice.

>>> from companion.rules import Figure, Game, Player, Setup
>>> from companion.rules.commands import Attack
>>> players = (Player("Ann", finger_mm=80), Player("Bo", finger_mm=90))
>>> figures = (Figure("t", "Ann", "tiger", at=(0, 0)), Figure("f", "Bo", "frog", at=(150, 0)))
>>> game = Game(Setup("indignity", players, figures, anywhere=True))
>>> _ = game.play(Attack(("t",), "f"))
>>> game.state.outcome.winner
'Ann'

Other packages use only the names in `__init__.pyi`, and these modules, each imported on first use: `commands` and
`events`; `queries`, to ask about a state; `setups` and `options`, to build a set-up; `spelling`; `errors`;
`notation.reading` and `notation.writing`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
