"""The rules as players read them. The app's rules screen, the printed kit and the docs all show this text."""

from dataclasses import dataclass

from companion.kit.art.missions import crown, pond
from companion.kit.art.picture import Picture
from companion.kit.art.shapes import placed
from companion.kit.content import diagrams
from companion.rules import Creature, GameName, built_in
from companion.rules.options import TITLES

RULING = "Ruling"
ABOUT_RULINGS = "A ruling is our own decision, made where the game says nothing or says two things."


@dataclass(frozen=True)
class Rule:
    text: str
    ruling: bool = False


@dataclass(frozen=True)
class Section:
    """Shown in this order: heading, picture, table, rules."""

    heading: str
    rules: tuple[Rule, ...]
    table: tuple[tuple[str, ...], ...] = ()  # The first row names the columns.
    picture: Picture | None = None


@dataclass(frozen=True)
class RulesPage:
    title: str
    tagline: str
    sections: tuple[Section, ...]

    @property
    def has_rulings(self) -> bool:
        return any(rule.ruling for section in self.sections for rule in section.rules)


def pages() -> dict[GameName, RulesPage]:
    """By the game's name in the notation."""
    creatures = tuple(built_in().creatures.values())
    return {
        "indignity": _indignity(creatures),
        "skirmish": _skirmish(),
        "dizzy": _dizzy(),
        "dizzy-indignity": _dizzy_indignity(creatures),
    }


def _ruling(text: str) -> Rule:
    return Rule(text, ruling=True)


def _section(
    heading: str, *rules: str | Rule, table: tuple[tuple[str, ...], ...] = (), picture: Picture | None = None
) -> Section:
    return Section(heading, tuple(Rule(rule) if isinstance(rule, str) else rule for rule in rules), table, picture)


def _row(creature: Creature, *values: float | str) -> tuple[str, ...]:
    return creature.kind.replace("_", " "), *(value if isinstance(value, str) else f"{value:g}" for value in values)


def _special(creature: Creature) -> str:
    return ", ".join(word for word, has in (("hits back", creature.retaliates), ("flies", creature.flies)) if has)


_FAIR_PLAY = _section(
    "When it is close",
    _ruling("Miss by a whisker, and you made it. The camera calls only a move that is clearly too far."),
    _ruling("You can always undo, overrule the companion, give up, or agree a draw."),
    _ruling("For grown-ups: a whisker is 3 mm, figures touch at 5 mm, and the camera forgives 8 mm and 5% of a move."),
)


_MISSION = Picture(100, 30, (*placed(pond(), 16, 0, 30), *placed(crown(), 56, 0, 30)), caption="The pond and the crown")

FAMILY = RulesPage(
    "Family rules",
    "Shorter, fairer and kinder games. We made them all up, and each is off until you choose it.",
    (
        _section(
            "Stop and count",
            "Bedtime? Stop Indignity, Dizzy Indignity or Dice Skirmish at any moment, or agree on a number of rounds "
            "first. A round is a turn for each player, or one round of dice.",
            "Add up the points of your figures that are slain, have fainted or ran away. A Skirmish fighter counts "
            "one, and wounds count nothing. Whoever has lost the fewest points wins, and a tie is a draw.",
        ),
        _section(
            "Extra points",
            "One player may have more points to spend than the others. Give them to whoever needs them.",
        ),
        _section(
            "Paper clips",
            "Too fond of your crane to crumple it? Put a paper clip on it for each indignity, and lift the slain off "
            "whole. The rules stay the same.",
        ),
        _section(
            "Missions",
            "Add one to Indignity or Dizzy Indignity. The last army standing still wins.",
            picture=_MISSION,
        ),
        _section(
            "Hold the pond",
            "The pond lies in the middle. At the end of each round, count the standing figures whose middles are in "
            "it. If you have more than anybody else, you held it. Hold it in three rounds to win.",
            "If you stop and count, rounds held come first, and then points lost.",
        ),
        _section(
            "Guard the king",
            "Crown one of your figures, of any kind. If your king is slain, faints or runs away, your whole army is "
            "out, and leaves the table.",
        ),
    ),
)


def _indignity(creatures: tuple[Creature, ...]) -> RulesPage:
    table = (
        ("creature", "points", "move", "toughness", "bite", "special"),
        *(_row(c, c.cost, c.move_fingers, c.falls_at, c.inflicts, _special(c)) for c in creatures),
    )
    sections = (
        _section(
            "Your army",
            "Fold it in secret, all in one colour. Frogs may be foil.",
            _ruling("You have 30 points to spend."),
            table=table,
            picture=diagrams.armies(tuple(creature.kind for creature in creatures)),
        ),
        _section(
            "Your finger is the ruler",
            "On your turn, everything is measured with your own index finger. A child facing a grown-up may borrow "
            "the longer one.",
            _ruling("We suggest borrowing when one finger is under 85% of the other."),
            picture=diagrams.fingers(),
        ),
        _section(
            "Setting up",
            "Set out your army outside the starting ring, six fingers from the middle. The shorter real finger starts.",
            _ruling(
                "Measure to each figure's middle; a small table has a smaller ring. Toss a coin for a tie. "
                "Three or four players go in finger order, shortest first."
            ),
        ),
        _section(
            "Your turn",
            "Use as many of your figures as you like, once each. A figure may move, attack, or move and then attack. "
            "The table gives its move in fingers, and the path may bend.",
            _ruling(
                "Measure a move from middle to middle, and an attack from edge to edge. Friends are never in the way, "
                "and spinning is free. Until a figure attacks or your turn ends, you may change its move."
            ),
        ),
        _section(
            "Attacking",
            "Reach an enemy, and it suffers as many indignities as your bite. For each one, crumple a crane's wing, "
            "a tiger's leg or half a crab's leg. When they add up to its toughness, it is slain. "
            "Frogs get tossed off the table.",
            "Cranes of both kinds hit back, every time: the attacker suffers one indignity first, and if that "
            "finishes it, the crane is unhurt. Frogs, take note.",
            "A group may attack together if each member could get there alone.",
            _ruling("Attackers end up touching the target, overlapping if need be. A group strikes one at a time."),
        ),
        _section(
            "Shields",
            "Every enemy has a shield all round it, half a finger deep. Go in only to attack the nearest enemy, "
            "straight away.",
            _ruling(
                "If you start in a shield, attack the nearest enemy, stay put, or back off without getting closer. "
                "Fliers pass over shields: only where they land counts."
            ),
            picture=diagrams.shielding(),
        ),
        _section(
            "Winning",
            "Be the last army on the field. A figure that goes over six feet from the middle has run away for good.",
            _ruling("On a smaller table, it may run away over the field's edge."),
            "Playing a series? The winner scores the points of all its survivors. Losers score half the points of "
            "those that ran away.",
        ),
        _FAIR_PLAY,
        _section(
            "Other ways to play",
            "At set-up you can change the points, switch shields off, or take turns one figure at a time.",
            "Stuck on a rule? Pick the simplest answer, the one that helps the attacker, or the funniest.",
        ),
    )
    return RulesPage(TITLES["indignity"], "Fold an army. Measure with your finger. Crumple the enemy.", sections)


def _skirmish() -> RulesPage:
    actions = (
        ("action", "costs", "does"),
        ("move", "1 a step", "a step is an inch, or part of one"),
        ("attack", "1", "hits an enemy that it touches"),
        ("shoot", "1", "hits an enemy in range and in sight"),
        ("heal *", "1", "mends all its own damage"),
        ("rage *", "1", "adds 1 to its next attack"),
        ("teleport *", "3", "jumps to a free spot that it can see"),
    )
    sections = (
        _section(
            "Setting up",
            "Bring about ten figures each. Give every figure a score for attacking and one for shooting: 0 for a "
            "grunt, 1 for a veteran, 2 for a hero. Some have a longest range, or powers.",
            "Take turns to set out figures, rough ground and walls. Keep your army within three "
            "steps of your own edge. Pick a first player.",
        ),
        _section(
            "A round",
            "1. Roll a die for every figure you still have.",
            "2. Give each figure one of those dice, in secret. A low die goes early. A high die gets more actions, "
            "but is easier to hit.",
            "3. Starting with the first player, take turns to pick your waiting figure with the lowest die. It "
            "may spend as many actions as its die shows, in any order. If you have none waiting, you are skipped.",
            "4. Take the dice back. The player on the left becomes first player.",
            picture=diagrams.die_places(),
        ),
        _section(
            "Actions",
            "* Only for figures with that power. You may invent others, and agree what they cost.",
            _ruling("Rage adds up, and keeps until the figure attacks."),
            table=actions,
        ),
        _section(
            "Moving",
            "You may pass through friends, but not stop on them. Enemies and walls cannot be crossed, and "
            "touching an enemy stops you. Leaving an enemy costs 1 more, and so does rough ground. Turning is free.",
            _ruling(
                "Moves are straight: a corner starts a new one. Pay for rough ground at every step that ends with "
                "your figure's middle in it."
            ),
        ),
        _section(
            "Attacking",
            "Roll a die. Add the target's die, even if it has had its turn, and your own score. For an attack, "
            "7 or more hits. A shot needs 7 plus the range.",
            _ruling(
                "Range is the number of whole steps between the two figures. Look from middle to middle: a wall, "
                "or any other figure, spoils the shot."
            ),
            "One hit kills.",
            picture=diagrams.attack_roll(),
        ),
        _section(
            "Winning",
            _ruling("Be the last player with any figures. A figure killed before its turn takes its die with it."),
        ),
        _FAIR_PLAY,
        _section(
            "Other ways to play",
            "Give out dice openly, taking turns to place one.",
            "Let every 1 on the table go before any 2, and so on up.",
            "Make it take two hits to kill, with one hit healing after each round. Or make it fifteen, over five "
            "parts of the body.",
            _ruling("Each part takes three hits, and the attacker picks the part."),
            "The step and the 7 can be changed too.",
        ),
    )
    return RulesPage(
        TITLES["skirmish"], "One die each says when you go, how much you do and how easy you are to hit.", sections
    )


def _dizzy() -> RulesPage:
    sections = (
        _section(
            "Your dancers",
            "Take three tiles each. A dancer has a range, which is how far it throws, and energy, which is how "
            "much whirling it can stand. An X is a catch, an O is a caught, and an X inside an O is both.",
            _ruling("The marks are on a tile's edges, so they turn when it turns."),
        ),
        _section(
            "Setting up",
            "Agree which way is north, and toss for who starts. The other player lays a tile first: face down, its "
            "arrow pointing any way. Take turns until all are down.",
            "Then flip them all over sideways, so that each still faces the same way.",
        ),
        _section(
            "Your turn",
            "First you may move one dancer, and then you may throw.",
            "To move, give it a quarter turn, or step it forward on to an empty square. A step may have one quarter "
            "turn too, before it or after it.",
            _ruling("Nobody steps off the board."),
        ),
        _section(
            "Throwing",
            "When your dancer's X touches any tile's O, even a friend's, it may throw that tile. Choose how many "
            "squares, from 1 to its range.",
            "If you moved a dancer this turn, nobody else may throw. If the last thing it did was turn, it throws "
            "the way it turned: right is clockwise. If not, you choose.",
            "The tile flies round the thrower's eight neighbouring squares. Off one edge of the board, it comes back "
            "on at the other.",
            _ruling("You cannot catch across the board's edge. Thrown tiles keep their facing."),
            picture=diagrams.dizzy_circle(),
        ),
        _section(
            "Trains",
            "A thrown tile pushes whatever it meets, and they go on as a train. Do this for every square of the throw:",
            "1. Is a tile in the way? It joins the front and takes 1 damage. Each tile behind it takes 1 for every "
            "tile now ahead of it. If another is in the way, do this again.",
            "2. Move the train on one square. Everyone in it takes 1 damage.",
            picture=diagrams.dizzy_train(),
        ),
        _section(
            "Fainting",
            "Take damage off its energy. A dancer who has fainted cannot move or throw, but lies there getting in the "
            "way, and can still be thrown.",
            _ruling("You faint at zero. You may agree instead to faint only below it."),
        ),
        _section(
            "Winning",
            "Be the only player with a dancer standing.",
            _ruling(
                "That wins at once. The dance also ends if nobody standing has an X, if everyone passes three times "
                "in a row, or if you agree to stop. Then most dancers standing wins, then most energy left, and "
                "otherwise it is a draw."
            ),
        ),
        _section(
            "For experts",
            "Add props. They are nobody's, they never faint, and they are thrown and bumped like anyone else.",
            "Use dancers with powers. A power bends a rule, and is written on the tile.",
            "Try a larger board, or more dancers.",
            _ruling("You can always undo, overrule the companion, give up, or agree a draw."),
        ),
    )
    return RulesPage(TITLES["dizzy"], "Take your partner by the hand, and whirl them until they fall over.", sections)


def _dizzy_indignity(creatures: tuple[Creature, ...]) -> RulesPage:
    table = (("creature", "energy", "throw range"), *(_row(c, c.endurance, c.throw_range) for c in creatures))
    sections = (
        _section(
            "Start with Indignity",
            "Armies, fingers, shields and crumpling are all as in Indignity. This game adds dice and throws. You "
            "can also add just one of the two.",
            _ruling("We made this game up, so the whole page is a ruling."),
            picture=diagrams.armies(tuple(creature.kind for creature in creatures)),
        ),
        _section(
            "Dice",
            "Play in rounds, as in Dice Skirmish. Roll a die for each figure and give them out. Take turns to pick "
            "your waiting figure with the lowest die. The shorter finger is first player in the first round.",
            "A figure has as many actions as its die shows.",
            "Moving costs 1 for every finger, or part of one. However high its die, a creature goes no further in a "
            "round than its move in Indignity.",
            "An attack or a throw costs 1, on top of getting there. Make as many as you can afford.",
            picture=diagrams.die_places(),
        ),
        _section(
            "Hitting",
            "Roll a die and add the target's die. With 7 or more, the attack lands.",
            "A crane hits back before you roll, and never misses. Throws never miss either.",
        ),
        _section(
            "Throws",
            "When you reach an enemy, you may throw it instead of attacking. A crane still hits back first.",
            "Picture a circle round the thrower, through the middle of the victim, with eight evenly spaced spots. "
            "Throw either way, as many spots as your throw range or fewer.",
            "Any figure on a spot is in the way, even your own, and joins a train as in Dizzy Dancing. The companion "
            "shows where everyone lands.",
            picture=diagrams.throw_spots(),
        ),
        _section(
            "Getting dizzy",
            "Throws wear down energy, and crumple nothing. Indignities are counted separately.",
            "A figure with no energy left faints. It stays on the table, but cannot move, attack, hit back or shield.",
            table=table,
        ),
        _section("Winning", "An army is out when none of its figures is standing. Be the last one in."),
        _FAIR_PLAY,
    )
    return RulesPage(
        TITLES["dizzy-indignity"], "In which a giant crab may pick up a tiger and hit a frog with it.", sections
    )
