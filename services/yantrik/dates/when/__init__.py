"""The grammar of when a reminder is due. A phrase is read whole, or not at all."""
