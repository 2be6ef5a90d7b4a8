"""Remakes the network that tells figures from table, shadow and clutter: see docs/dev/finder.md."""
