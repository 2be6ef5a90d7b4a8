"""The skills that bend a rule of Dizzy Dancing."""

SKILLS = {
    "straight": "Throws in a straight line, away from itself.",
    "north": "Every throw flies north, in a straight line.",
    "east": "Every throw flies east, in a straight line.",
    "south": "Every throw flies south, in a straight line.",
    "west": "Every throw flies west, in a straight line.",
    "contrary": "May throw either way round, even after turning.",
    "padded": "Loses one less energy in every throw.",
}
