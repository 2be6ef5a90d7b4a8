"""What moved: settling, changed regions and camera bumps."""
