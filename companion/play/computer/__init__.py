"""The computer in a game in progress: its seats, hints for people, and the guided first game."""
