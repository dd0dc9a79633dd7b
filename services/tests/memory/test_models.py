import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import snapshot_download

from tests.support.machine import eventually
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER, DEFAULT_RERANKER
from yantrik.models import library
from yantrik.models.fetch import MULTILINGUAL_RERANKER
from yantrik.models.runtime import Reranker

KEY = "The spare key is under the blue flowerpot"


def test_a_new_embedder_is_detected_resumed_after_a_kill_and_never_mixed(stopped, mirrored):
    machine, memory = stopped.start(), stopped.memory
    filler = "was weighed, labelled, wrapped and sent on to the harbour depot by lorry. " * 5
    memory.load([{"text": KEY}] + [{"text": f"Crate {n} {filler}"} for n in range(400)])
    machine.env["YANTRIK_MEMORY__EMBEDDER"] = mirrored
    machine.restart()

    eventually(lambda: memory.memory_stats()["awaiting_vectors"] < 401)
    (hit,) = memory.recall(query=KEY, top_k=1)["hits"]
    assert hit["text"] == KEY  # by its words: its old vector would rank it last
    assert not any(why.startswith("meaning") for why in hit["why"])
    left = memory.memory_stats()["awaiting_vectors"]
    machine.stop(signal.SIGKILL)
    assert 0 < left < 401

    machine.start()
    assert memory.memory_stats()["awaiting_vectors"] <= left
    assert re.search(r"embedding again for a new model, \d+ of 401 done", machine.log.read_text())
    eventually(lambda: memory.memory_stats()["awaiting_vectors"] == 0, 300)
    assert memory.found("pot for plants")[0] == KEY


def test_a_model_is_exported_checked_and_then_usable(machine):
    exports = machine.home / "exports"
    added = machine.json("models", "add", DEFAULT_EMBEDDER, "--to", exports)
    assert (added["kind"], added["dimensions"], added["licence"]) == ("embedder", 384, "apache-2.0")
    machine.run("models", "add", added["folder"], "--to", machine.home / "state/models")
    machine.restart()
    listed = machine.json("models")["models"]
    (used,) = [m for m in listed if m["in_use"] and m["name"] == DEFAULT_EMBEDDER]
    assert used["folder"].startswith(str(machine.home))
    machine.memory.store(KEY)
    machine.memory.store("The van is red")
    assert machine.memory.found("pot for plants")[0] == KEY


def test_a_missing_wrong_or_damaged_model_stops_the_service_with_the_fix(stopped, mirrored):
    (stopped.home / "state/models/mirrored/model.onnx").write_bytes(b"cut short")
    for name, words in (
        ("owner/absent", "yantrik models add owner/absent"),
        (DEFAULT_RERANKER, "which is no embedder"),
        (mirrored, "is damaged"),
    ):
        done = stopped.run(program="yantrik-memory", code=78, YANTRIK_MEMORY__EMBEDDER=name)
        assert words in done.stderr


def test_with_no_reranker_deep_says_so_and_ask_still_answers(stopped):
    stopped.env["YANTRIK_MEMORY__RERANKER"] = "owner/absent"
    stopped.start().memory.store(KEY)
    assert "No reranker" in stopped.run("recall", "key", "--deep").stderr
    assert stopped.json("ask", "where did I hide the extra key?")["confident"]


def test_the_runtime_is_loaded_with_its_telemetry_off(tmp_path):
    def files_left_by(module):
        (home := tmp_path / module).mkdir()
        with socket.create_server(("127.0.0.1", 0)) as proxy:  # so that nothing leaves the machine
            env = {"HOME": home, "https_proxy": f"http://127.0.0.1:{proxy.getsockname()[1]}"}
            code = f"import {module}, os; os._exit(0)"
            subprocess.run([sys.executable, "-c", code], env=env, check=True)
        return [path.name for path in home.rglob("*")]

    assert "deviceid" in files_left_by("onnxruntime")
    assert files_left_by("yantrik.models.runtime") == []


def test_a_folder_that_is_no_model_is_never_replaced(tmp_path):
    (own := tmp_path / "mine" / "weights.bin").parent.mkdir()
    own.write_text("years of work")
    with (
        pytest.raises(library.ModelError, match="not a Yantrik model"),
        library.staged(tmp_path, "mine"),
    ):
        pass
    assert own.read_text() == "years of work"


@pytest.mark.parametrize("name", [DEFAULT_RERANKER, MULTILINGUAL_RERANKER])
def test_a_converted_reranker_ranks_and_takes_a_text_of_any_length(name):
    reranker = Reranker(library.need(name, "reranker", locate()))
    texts = [KEY, "The ferry leaves at noon", "word " * 5000, ""]
    answer, *others = reranker.score("Where is the spare key?", texts)
    assert answer > 0 > max(others)


def test_a_standard_model_is_installed_with_no_torch_and_agrees_with_the_original(tmp_path):
    from sentence_transformers import CrossEncoder

    code = "import sys; sys.modules['torch'] = None; from yantrik.cli.main import main; main()"
    published = Path(
        snapshot_download(DEFAULT_RERANKER, allow_patterns=["*.json", "*.safetensors"])
    )
    folder = shutil.copytree(published, tmp_path / "ms-marco-MiniLM-L6-v2")
    pairs = [("Where is the spare key?", text) for text in (KEY, "Keys hang by the door", "Tea")]
    expected = CrossEncoder(str(folder)).predict(pairs)
    for number, source in enumerate([DEFAULT_RERANKER, folder]):
        place = tmp_path / f"models{number}"
        command = [sys.executable, "-c", code, "models", "add", source, "--to", place]
        subprocess.run(command, env=os.environ | {"YANTRIK_HOME": str(tmp_path)}, check=True)
        reranker = Reranker(library.find(DEFAULT_RERANKER, [place]))
        assert reranker.score(pairs[0][0], [text for _, text in pairs]) == pytest.approx(
            expected, abs=0.4
        )


def test_the_trained_weights_stay_within_their_budget():
    assert 30e6 < sum(path.stat().st_size for path in library.TRAINED.rglob("*.*")) <= 45e6
