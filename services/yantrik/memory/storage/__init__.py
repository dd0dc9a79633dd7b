"""The files and the indexes in RAM. The layers above reach the records through `access`."""
