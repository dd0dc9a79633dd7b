"""The zone that a shell's TZ names is the zone that the services get."""

import time
from datetime import datetime

import pytest

from yantrik.host.zones import find_zone, local_zone_name


@pytest.fixture
def set_tz(monkeypatch):
    yield lambda tz: (monkeypatch.setenv("TZ", tz), time.tzset())
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    "tz",
    [
        *("EST5EDT,M3.2.0,M11.1.0", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", "UTC+3", "IST-5:30"),
        *("IST-1GMT0,M10.5.0,M3.5.0/1", "AAA3BBB,J59,J300", "AAA3BBB,59,300/1:30", ":Europe/Paris"),
        "<-02>2<-01>,M3.5.0/-1,M10.5.0/0",
    ],
)
def test_a_posix_tz_agrees_with_the_c_library_through_a_leap_year(set_tz, tz):
    set_tz(tz)
    zone, hours = find_zone(local_zone_name()), range(1830297600, 1861920000, 3600)
    ours = [datetime.fromtimestamp(hour, zone).utcoffset().total_seconds() for hour in hours]
    assert ours == [time.localtime(hour).tm_gmtoff for hour in hours]
