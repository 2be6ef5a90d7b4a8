"""The text and diagrams that the kit, the app and the docs share."""
