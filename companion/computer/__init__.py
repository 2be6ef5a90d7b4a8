"""The computer player. It is pure: it sees a game's states, asks the rules, and knows no clock, screen or camera.

>>> from companion.rules import Figure, Game, Player, Setup
>>> players = (Player("Ann", finger_mm=80), Player("Bo", finger_mm=90))
>>> figures = (Figure("t", "Ann", "tiger", at=(0, 0)), Figure("f", "Bo", "frog", at=(150, 0)))
>>> game = Game(Setup("indignity", players, figures, anywhere=True))
>>> from companion.computer import plan
>>> step = next(plan(game.states, "Ann", "hard"))
>>> step.command.target, step.reason
('f', 'That wins the game.')
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
