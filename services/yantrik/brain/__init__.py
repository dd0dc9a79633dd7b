"""The brain ticker: it notices what matters, and gets quieter when it is ignored."""
