"""Phones and tablets: the pairing dialogs, and the mirror that makes a browser the screen."""
