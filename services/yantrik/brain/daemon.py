"""The entry point of yantrik-brain."""

from yantrik.brain.app import BrainApp
from yantrik.surface import daemon


def main() -> int:
    return daemon.run("brain", BrainApp)
