"""Indignity: fingers, zones and crumpled paper."""
