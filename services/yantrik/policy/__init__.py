"""The grants file and the rights that it gives. The arbiter and the commands read it alike."""
