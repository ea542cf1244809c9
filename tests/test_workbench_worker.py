"""The second process, in which the workbench learns."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from induce.errors import InduceError
from induce.workbench.teaching import Teacher
from induce.workbench.worker import Worker

pytestmark = pytest.mark.slow


def never_ends(teacher, started):
    started.touch()
    time.sleep(3600)


def crashes(teacher):
    os._exit(1)


def test_it_works_again_after_a_cancelling_and_after_a_crash(tmp_path):
    worker, started = Worker([]), tmp_path / "started"
    with ThreadPoolExecutor() as threads:
        call = threads.submit(worker.call, never_ends, started)
        while not (started.exists() or call.done()):
            time.sleep(0.05)
        worker.cancel()
        with pytest.raises(InduceError, match="Cancelled"):
            call.result()
    with pytest.raises(InduceError, match="Learning failed"):
        worker.call(crashes)
    assert worker.call(Teacher.runners_up) == []


def answers_late(teacher):
    return CancelsOnArrival()


class CancelsOnArrival:
    worker = None

    def __reduce__(self):
        return cancel, ()


def cancel():
    CancelsOnArrival.worker.cancel()


def test_a_cancelling_that_comes_with_the_answer_spares_the_next_call():
    CancelsOnArrival.worker = worker = Worker([])
    worker.call(answers_late)
    assert worker.call(Teacher.runners_up) == []
