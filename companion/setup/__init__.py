"""Choosing players, armies and starting places."""
