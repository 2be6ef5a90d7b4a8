"""Dizzy Dancing, and the train that Dizzy Indignity borrows."""
