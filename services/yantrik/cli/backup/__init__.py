"""`yantrik backup` and `yantrik restore`. The file format is in yantrik.archive."""
