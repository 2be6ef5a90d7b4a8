"""Writes each game's page in docs/, its pictures and the rigs', from the same text as the app and the printed kit."""

import re
from dataclasses import replace
from pathlib import Path

from companion.kit.art.picture import Label, Picture
from companion.kit.art.portraits import portrait
from companion.kit.art.rigs import three_rigs
from companion.kit.art.shapes import Shape, placed
from companion.kit.art.svg import svg
from companion.kit.content import rules_text
from companion.kit.content.rules_text import Rule, RulesPage, Section
from companion.rules import RULESETS, Option
from companion.rules.content import built_in
from companion.rules.games.dizzy.skills import SKILLS

DOCS = Path(__file__).resolve().parent.parent / "docs"
PICTURE_PX = 520
CAST_ACROSS, CAST_CELL = 4, 25
NOTICE = (
    "<!-- Written by scripts/draw_docs.py from companion/kit/content/rules_text.py. Edit that, then run the script. -->"
)


def documents() -> dict[str, str]:
    """Each file's text, by its path inside docs/."""
    rigs = svg(three_rigs(), PICTURE_PX)
    files = {"pictures/rigs.svg": rigs, "../companion/remote/pages/rigs.svg": rigs}
    pages = rules_text.pages()
    told: tuple[Section | Option, ...] = (*pages["indignity"].sections, *RULESETS["indignity"].options)
    for game, page in pages.items():
        if game == "dizzy":
            page = replace(page, sections=(*page.sections, _cast()))
        elif game == "indignity":
            page = replace(page, sections=(*page.sections, *rules_text.FAMILY.sections))
        files[f"{_slug(page.title)}.md"] = _markdown(page, RULESETS[game].options, () if game == "indignity" else told)
        for section in page.sections:
            if section.picture:
                files[_picture_path(section.picture)] = svg(section.picture, PICTURE_PX)
    return files


def _cast() -> Section:
    """On paper, the tiles themselves show this."""
    cast = [*built_in().characters.values(), *built_in().props.values()]
    height = -(-len(cast) // CAST_ACROSS) * CAST_CELL
    shapes: list[Shape] = []
    labels = []
    for number, dancer in enumerate(cast):
        x, y = (number % CAST_ACROSS + 0.5) * CAST_CELL, height - (number // CAST_ACROSS + 1) * CAST_CELL
        shapes += placed(portrait(dancer.name), x - 9, y + 5, 18)
        labels.append(Label(dancer.name, x, y + 1.5, 2.4))
    picture = Picture(CAST_ACROSS * CAST_CELL, height, tuple(shapes), tuple(labels), "The dancers and props")
    skills = tuple(Rule(f"{dancer.name}: {SKILLS[dancer.skill]}") for dancer in cast if dancer.skill)
    return Section("The cast", skills, picture=picture)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower())[:4])


def _picture_path(picture: Picture) -> str:
    return f"pictures/rules-{_slug(picture.caption)}.svg"


def _markdown(page: RulesPage, options: tuple[Option, ...], told: tuple[Section | Option, ...]) -> str:
    """What Indignity's page has `told` already is linked to."""
    blocks = [NOTICE, f"# {page.title}", page.tagline, f"{rules_text.ABOUT_RULINGS} [The kit](kit.md) has this page."]
    for section in page.sections:
        blocks.append(f"## {section.heading}")
        if section in told:
            blocks.append(f"See [Indignity](indignity.md#{_slug(section.heading)}).")
            continue
        if section.picture:
            blocks.append(f"![{section.picture.caption}]({_picture_path(section.picture)})")
        if section.table:
            blocks.append(_table(section.table))
        blocks += map(_rule, section.rules)
    rows = [
        (option.title, option.help, f"`option {option.name} {option.default}`", _others(option))
        for option in options
        if option not in told
    ]
    blocks += ["## Options", _table((("option", "meaning", "default", "can also be"), *rows))]
    if shared := [f"`{option.name}`" for option in options if option in told]:
        blocks.append(f"As [in Indignity](indignity.md#options): {', '.join(shared)}.")
    return "\n\n".join(blocks) + "\n"


def _others(option: Option) -> str:
    return ", ".join(option.choices[1:]) or f"{option.least:g} to {option.most:g}"


def _rule(rule: Rule) -> str:
    text = rule.text.replace("*", r"\*")
    return f"> **{rules_text.RULING}:** {text}" if rule.ruling else text


def _table(rows: tuple[tuple[str, ...], ...]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ("---",) * len(rows[0]), *rows[1:]))


if __name__ == "__main__":
    (DOCS / "pictures").mkdir(parents=True, exist_ok=True)
    for name, text in documents().items():
        (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
        print(f"docs/{name}")
