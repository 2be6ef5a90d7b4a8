"""How the computer plays each game. These modules only estimate: the rules confirm every command."""
