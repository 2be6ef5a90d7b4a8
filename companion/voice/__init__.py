"""The voice: what to say (`script`), when (`voice`), and through what (`speaker`)."""
