"""The set-up steps that use the camera."""
