import pytest

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog


def test_a_line_cut_short_by_a_crash_is_dropped_and_the_log_goes_on(tmp_path):
    path = tmp_path / "log"
    AppendLog(path, 1).append([{"n": 1}])
    path.write_bytes(path.read_bytes() + b'{"n": 2, "cut sh')
    AppendLog(path, 1).append([{"n": 3}])
    assert AppendLog(path, 1).entries() == [{"n": 1}, {"n": 3}]


def test_a_log_of_a_newer_format_is_refused(tmp_path):
    AppendLog(tmp_path / "log", 2)
    with pytest.raises(YantrikError, match="newer Yantrik"):
        AppendLog(tmp_path / "log", 1)
