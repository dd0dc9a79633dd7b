"""Reminders as iCalendar (RFC 5545). Importing it is slow, so `yantrik.dates` does not."""
