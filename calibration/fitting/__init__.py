"""Fitting the camera to the table, and keeping the fit after a bump."""
