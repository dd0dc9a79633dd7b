"""The prompts, commands, edits and commits that hooks capture, and the fixes learned from them."""
