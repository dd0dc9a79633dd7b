"""The shell: the apps, the approvals that guard them, and the companion."""
