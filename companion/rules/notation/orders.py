"""Reading and writing the lines after `start`, each of which is a command."""

from collections.abc import Mapping
from typing import Any, get_args

from companion.rules import commands as do
from companion.rules.errors import RulesError
from companion.rules.games.dizzy.board import FACINGS
from companion.rules.model.setup import Point, Status, Terrain
from companion.rules.notation.text import Fields, Words, quoted, required, written
from companion.rules.spelling import key

VERBS = (
    "move", "together", "adjust", "place", "attack", "retreat", "dice", "assign", "activate", "melee", "shoot", "use",
    "lay", "turn", "step", "throw", "end", "correct", "field", "terrain", "concede", "draw", "stop", "undo", "redo",
    "seen", "overrule",
)  # fmt: skip
MOST_PREFIXES = 4
STATES: tuple[Status, ...] = get_args(Status)
SIDES: tuple[do.Side, ...] = ("left", "right")
_SPINS: dict[str, do.Spin] = {"cw": "cw", "ccw": "ccw", "clockwise": "cw", "anticlockwise": "ccw"}
_BARE: dict[str, do.Command] = {
    "end": do.End(), "draw": do.Draw(), "stop": do.Stop(), "undo": do.Undo(), "redo": do.Redo(),
}  # fmt: skip
_PLACE: Fields = {"at": Words.point, "outline": Words.points}
_MOVE: Fields = {"to": Words.point, "outline": Words.points}
_BLOW: Fields = {"roll": Words.whole, "location": lambda words: words.name_before("a location", ("roll", "range"))}
SQUARE: Fields = {
    "at": lambda words: key(words.name("a square", lambda: not words.at_number())).replace(" ", ""),
    "facing": lambda words: words.one_of(FACINGS),
}


def read_terrain(words: Words) -> Terrain:
    """The rest of a `terrain` line."""
    rough = words.one_of(("rough", "blocking")) == "rough"
    found = words.fields({**_PLACE, "radius": Words.length})
    required(found, "at", *(() if "outline" in found else ("radius",)))
    return Terrain("rough" if rough else "blocking", found["at"], found.get("radius", 0.0), found.get("outline", ()))


def read_field(words: Words) -> tuple[Point, ...]:
    """The rest of a `field` line."""
    corners = words.points()
    if words:
        words.length()  # Raises, and names the word that is not a number.
    return corners


class OrderReader:
    """Reads the commands of a game that has these figures and players, keyed by their spelling."""

    def __init__(self, figures: Mapping[str, str], players: Mapping[str, str], tiles: bool) -> None:
        self.figures, self.players, self.tiles = figures, players, tiles

    def read(self, verb: str, words: Words, depth: int = 0) -> do.Command:
        """Read the rest of a line whose first word is `verb`."""
        if verb in ("seen", "overrule"):
            if depth >= MOST_PREFIXES:
                raise RulesError(f"'{verb}' is written too many times. Once is enough.")
            error_mm = words.length() if verb == "seen" and words.take("within") else 0.0
            inner = self.read(words.one_of(VERBS), words, depth + 1)
            return do.Seen(inner, error_mm) if verb == "seen" else do.Overrule(inner)
        command = (
            _BARE[verb] if verb in _BARE else self._with_words("lay" if self.tiles and verb == "place" else verb, words)
        )
        words.finish()
        return command

    def _figure(self, words: Words) -> str:
        return words.existing_name("figure", self.figures)

    def _with_words(self, verb: str, words: Words) -> do.Command:
        match verb:
            case "together":
                moves = [self._move(words)]
                while words.take("and"):
                    moves.append(self._move(words))
                return do.MoveGroup(tuple(moves))
            case "move":
                return self._move(words)
            case "attack":
                group = self._group(words)
                return do.Attack(group, self._figure(words), **_read(words, {**_PLACE, "roll": Words.whole}))
            case "dice":
                player, values = words.existing_name("player", self.players), []
                words.split_commas()
                while words:
                    values.append(words.whole())
                    words.comma()
                return do.Dice(player, tuple(values))
            case "concede":
                return do.Concede(words.existing_name("player", self.players))
            case "field":
                return do.Redraw(read_field(words))
            case "terrain":
                return do.Build(read_terrain(words))
        return self._by_figure(verb, self._figure(words), words)

    def _by_figure(self, verb: str, figure: str, words: Words) -> do.Command:
        match verb:
            case "adjust":
                return do.Adjust(figure, **_read(words, _MOVE, "to"))
            case "place":
                return do.Place(figure, **_read(words, _PLACE, "at"))
            case "retreat":
                return do.Retreat(figure)
            case "assign":
                return do.Assign(figure, words.whole())
            case "activate":
                return do.Activate(figure)
            case "melee":
                return do.Melee(figure, self._figure(words), **_read(words, _BLOW))
            case "shoot":
                return do.Shoot(figure, self._figure(words), **_read(words, {**_BLOW, "range": Words.whole}))
            case "use":
                return do.Use(figure, words.name_before("an ability", ("to",)), **_read(words, {"to": Words.point}))
            case "lay":
                found = _read(words, SQUARE, "at", "facing")
                return do.Lay(figure, found["at"], found["facing"])
            case "turn":
                return do.Turn(figure, words.one_of(SIDES))
            case "step" if not words:
                return do.Step(figure)
            case "step":
                side = words.one_of(SIDES)
                return do.Step(figure, side, "before" if words.one_of(("before", "after")) == "before" else "after")
            case "throw":
                target, spin, squares = self._figure(words), _SPINS[words.one_of(_SPINS)], words.whole()
                return do.Throw(figure, target, spin, squares, **_read(words, {"at": Words.point}))
        changes: Fields = {
            "kind": lambda words: words.name_before("a kind", ("damage", "endurance", "state")),
            "damage": Words.whole,
            "endurance": Words.whole,
            "state": lambda words: words.one_of(STATES),
        }
        return do.Correct(figure, **_read(words, changes))

    def _move(self, words: Words) -> do.Move:
        return do.Move(self._figure(words), **_read(words, {**_MOVE, "actions": Words.whole}, until="and"))

    def _group(self, words: Words) -> tuple[str, ...]:
        """The attackers' ids. Commas are split only before `at` or `outline`, where one may be a decimal comma."""
        end = next((n for n, word in enumerate(words.rest) if n > 1 and key(word.text) in ("at", "outline")), None)
        tail = words.rest[end:] if end else []
        words.rest = words.rest[:end]
        words.split_commas()
        words.rest += tail
        group = [self._figure(words)]
        while words.comma():
            group.append(self._figure(words))
        return tuple(group)


def _read(words: Words, fields: Fields, *needed: str, until: str = "") -> dict[str, Any]:
    found = words.fields(fields, until=until)
    required(found, *needed)
    return {"outline_mm" if name == "outline" else name: value for name, value in found.items()}


def optional(**values: str | float | Point | tuple[Point, ...] | None) -> list[str]:
    """`keyword value` for each value that is neither None nor empty."""
    return [f"{word} {_value(value)}" for word, value in values.items() if value is not None and value != ()]


def _value(value: str | float | tuple[Any, ...]) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_value, value))
    return quoted(value) if isinstance(value, str) else written(value)


def terrain_line(ground: Terrain) -> str:
    """A piece of terrain as a line."""
    shape = optional(at=ground.at, radius=ground.radius_mm, outline=ground.outline_mm)
    return " ".join(["terrain", ground.kind, *shape])


def command_line(command: do.Command) -> str:
    """A command as a line.

    >>> command_line(do.Seen(do.Move("r1", (10.5, -20))))
    'seen move r1 to 10.5 -20'
    """
    verb = type(command).__name__.lower()
    match command:
        case do.Seen() if command.error_mm:
            return f"seen within {written(command.error_mm)} {command_line(command.command)}"
        case do.Seen() | do.Overrule():
            return f"{verb} {command_line(command.command)}"
        case do.MoveGroup():
            return "together " + " and ".join(command_line(move).removeprefix("move ") for move in command.moves)
        case do.Build():
            return terrain_line(command.terrain)
        case do.Redraw():
            return f"field {_value(command.field)}".strip()
    names = [quoted(getattr(command, role)) for role in ("player", "figure", "target") if hasattr(command, role)]
    if isinstance(command, do.Attack):
        names.insert(0, ",".join(map(quoted, command.figures)))
    return " ".join([verb, *names, *_details(command)])


def _details(command: do.Command) -> list[str]:
    match command:
        case do.Dice():
            return [written(*command.values)]
        case do.Assign():
            return [str(command.die)]
        case do.Lay():
            return optional(at=command.square, facing=command.facing)
        case do.Turn():
            return [command.side]
        case do.Step():
            return [word for word in (command.side, command.when) if word]
        case do.Throw():
            return [command.spin, str(command.squares), *optional(at=command.at)]
        case do.Use():
            return [quoted(command.ability), *optional(to=command.to)]
    names = [name for name in command.__struct_fields__ if name not in ("player", "figure", "figures", "target")]
    return optional(**{name.removesuffix("_mm"): getattr(command, name) for name in names})
