"""Laying out the printed kit."""
