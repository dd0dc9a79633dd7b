import os
import re
from pathlib import Path

import pytest

from yantrik.host.paths import Paths
from yantrik.host.settings import SettingError, Settings, load, unknown_variables

SHIPPED = Path(__file__).parents[3] / "config/yantrik.toml"


@pytest.fixture
def paths(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("YANTRIK_")]:
        monkeypatch.delenv(name)
    (tmp_path / "etc/conf.d").mkdir(parents=True)
    (tmp_path / "own").mkdir()
    return Paths(True, tmp_path / "etc", tmp_path / "own", tmp_path, tmp_path)


def test_each_layer_overrides_the_one_before(paths, monkeypatch):
    files = ["etc/yantrik.toml", "etc/conf.d/10.toml", "etc/conf.d/20.toml", "own/yantrik.toml"]
    for kept, file in enumerate(files, 1):
        (paths.state / file).write_text(f"[memory]\nbackups_kept = {kept}")
        assert load(paths).memory.backups_kept == kept
    monkeypatch.setenv("YANTRIK_MEMORY__RERANKER", "other")
    assert (load(paths).memory.reranker, load(paths).memory.backups_kept) == ("other", 4)


def test_the_persons_file_does_not_reach_a_system_service(paths):
    (paths.own_config / "yantrik.toml").write_text('person = "intruder"')
    assert load(paths).person == "intruder"
    assert load(paths, own_file=False).person == "yantrik"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[memory]\nembeder = 'x'", "Unknown setting 'memory.embeder'. Did you mean 'embedder'?"),
        ("[memroy]", "Unknown setting 'memroy'. Did you mean 'memory'?"),
        ("[memory]\nbackups_kept = 0", "'memory.backups_kept': input should be greater than"),
        ("timezone = 'Auckland'", "use a name such as Pacific/Auckland"),
        ("\nperson = ada", "line 2"),
        ("_env_file = 'x'", "Unknown setting"),
    ],
)
def test_a_bad_setting_names_the_file_the_key_and_the_fix(paths, content, words):
    file = paths.machine_config / "conf.d/50-local.toml"
    file.write_text(content)
    with pytest.raises(SettingError) as raised:
        load(paths)
    assert str(raised.value).startswith(f"{file}: ")
    assert words in str(raised.value)


def test_a_bad_variable_is_named(paths, monkeypatch):
    monkeypatch.setenv("YANTRIK_MEMORY__BACKUPS_KEPT", "many")
    with pytest.raises(SettingError, match=r"^YANTRIK_MEMORY__BACKUPS_KEPT: .*integer"):
        load(paths)


def test_a_variable_for_an_unknown_section_is_reported_but_stops_nothing(paths, monkeypatch):
    monkeypatch.setenv("YANTRIK_MEMROY__EMBEDDER", "x")
    assert load(paths) == Settings()
    assert unknown_variables() == ["YANTRIK_MEMROY__EMBEDDER"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(paths, encoding):
    content = "# café\r\n\r\n[Memory]\r\nBackups_Kept = 3\r\n"
    (paths.machine_config / "yantrik.toml").write_bytes(content.encode(encoding))
    assert load(paths).memory.backups_kept == 3


def test_the_shipped_file_shows_every_setting_with_its_default(paths):
    uncommented = re.sub(r"(?m)^#(\w+ = )", r"\1", SHIPPED.read_text())
    (paths.machine_config / "yantrik.toml").write_text(uncommented)
    assert load(paths).model_dump(exclude_unset=True) == Settings().model_dump()
