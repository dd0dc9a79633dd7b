"""Finding two memories that cannot both hold, and settling between them."""
