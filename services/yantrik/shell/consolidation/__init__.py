"""Having a model judge related memories. The memory service finds pairs and applies verdicts."""
