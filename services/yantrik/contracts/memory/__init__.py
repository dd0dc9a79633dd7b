"""The result types of the memory service's actions. records.py has the records that they share."""
