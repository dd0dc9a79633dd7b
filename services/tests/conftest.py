import os
import signal

import pytest

from tests.support.machine import Machine
from yantrik.cli.connection import SERVICES
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.memory.text.labels.reader import Reader
from yantrik.models import library
from yantrik.models.fetch import MULTILINGUAL_EMBEDDER
from yantrik.models.judge import Judge
from yantrik.models.on_demand import OnDemand
from yantrik.models.runtime import Embedder

# A shell starts background jobs with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Many containers set this, and then each process of each test compiles all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def reader():
    """The real models, in this process."""
    multilingual = OnDemand(MULTILINGUAL_EMBEDDER, "embedder", locate(), Embedder)
    model = library.need(DEFAULT_EMBEDDER, "embedder", locate())
    return Reader(Embedder(model, multilingual), Judge())


@pytest.fixture
def new_machine(tmp_path):
    """Makes installations, and stops their daemons afterwards."""
    made = []

    def make():
        made.append(Machine(tmp_path / f"home{len(made)}"))
        return made[-1]

    yield make
    for machine in made:
        machine.stop()


@pytest.fixture
def stopped(new_machine):
    return new_machine()


@pytest.fixture
def machine(stopped):
    return stopped.start()


@pytest.fixture
def memory(machine):
    return machine.memory


@pytest.fixture
def whole(stopped):
    """A machine that runs every service."""
    return stopped.launch(*SERVICES)


@pytest.fixture
def shared(stopped):
    """A machine that also runs the arbiter, and so serves minds."""
    return stopped.start(minds=True)


@pytest.fixture
def mirrored(stopped):
    """Install an embedder that negates the default's vectors, so that mixing the two shows."""
    import onnx

    original = library.need(DEFAULT_EMBEDDER, "embedder", locate())
    graph = onnx.load(original.folder / library.GRAPH)
    output = graph.graph.output[0]
    graph.graph.node.append(onnx.helper.make_node("Neg", [output.name], ["negated"]))
    output.name = "negated"
    with library.staged(stopped.home / "state/models", "mirrored") as folder:
        onnx.save(graph, folder / library.GRAPH)
        (folder / library.TOKENIZER).write_bytes((original.folder / library.TOKENIZER).read_bytes())
        changed = {"name": "mirrored", "fingerprint": library.fingerprint(folder)}
        library.Card(**vars(original.card) | changed).save(folder)
    return "mirrored"
