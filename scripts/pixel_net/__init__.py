"""Trains the U-Net that tells figures from table, shadow and clutter: see docs/dev/finder.md."""
