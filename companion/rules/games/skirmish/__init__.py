"""Dice Skirmish, and the round of dice that Dizzy Indignity borrows."""
