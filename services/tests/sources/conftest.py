import pytest

from tests.support.machine import Machine, unique


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("sources") / "home")
    yield machine.start(minds=True)
    machine.stop()


@pytest.fixture
def library(running, tmp_path):
    """A folder of this test's own, on a machine that the module's tests share."""
    return Library(running, tmp_path / "notes", unique())


@pytest.fixture
def alone(shared, tmp_path):
    """The same, on a machine of its own."""
    return Library(shared, tmp_path / "notes", "default")


class Library:
    def __init__(self, machine, folder, namespace):
        self.machine, self.memory = machine, machine.memory
        self.folder, self.namespace = folder, namespace
        folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def add(self, *options, path=None, **more):
        where = path or self.folder
        added = self.machine.json(
            "source", "add", where, "--namespace", self.namespace, *options, **more
        )
        return added["sources"][0]

    def refresh(self, path=None):
        return self.machine.json("source", "refresh", path or self.folder)["sources"][0]

    def hits(self, query, by=None, **args):
        return (by or self.memory).recall(query=query, namespace=self.namespace, **args)["hits"]

    def said(self, query, by=None, **args):
        return "\n".join(hit["text"] for hit in self.hits(query, by, **args))
