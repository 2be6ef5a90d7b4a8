"""Keeping the identity of each figure from one settled table to the next."""
