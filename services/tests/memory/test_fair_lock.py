import threading

import pytest

from tests.support.machine import eventually
from yantrik.memory.storage.fair_lock import FairLock


def test_waiters_are_served_in_order_and_one_that_needs_it_alone_is_not_overtaken():
    lock, served, threads = FairLock(2), [], []

    def enter(name, how):
        with how:
            served.append(name)

    with lock, lock:
        for name, how in (("writer", lock.alone()), ("reader", lock)):
            threads.append(threading.Thread(target=enter, args=(name, how)))
            threads[-1].start()
            eventually(lambda: len(lock._waiting) == len(threads))
        assert served == []
        with pytest.raises(RuntimeError), lock.alone():
            pass
    for thread in threads:
        thread.join()
    assert served == ["writer", "reader"]
