"""Fitting the creature maker's prices."""
