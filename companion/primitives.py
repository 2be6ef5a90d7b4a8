"""The plain types that several packages share."""

Point = tuple[float, float]
Rgb = tuple[int, int, int]  # From 0 to 255.
