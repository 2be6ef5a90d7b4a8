"""The screens that fit in one file."""
