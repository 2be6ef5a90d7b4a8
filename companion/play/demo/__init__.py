"""The bundled recording."""
