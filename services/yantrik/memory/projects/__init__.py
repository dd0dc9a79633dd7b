"""Projects: which checkouts are one repository, and what was decided on a git branch."""
