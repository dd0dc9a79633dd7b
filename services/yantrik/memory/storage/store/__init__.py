"""The DuckDB file. No other package holds SQL."""
