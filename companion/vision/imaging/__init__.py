"""Picture helpers: masks, colour spaces and drawing."""
