"""The printed markers: their layout, and finding them in a picture."""
