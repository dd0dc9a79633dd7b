"""The actions of the app `shell`."""
