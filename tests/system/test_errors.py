"""An error in the user's code keeps its type and traceback. The system's gets one line."""

import errno
import shutil
import traceback
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import ROOT, SMALL, SMALL_FLAGS, python, saved, train

import pgpong
from pgpong import PgpongError, frames
from pgpong.system.errors import explaining_system_errors, users_code
from pgpong.system.files import replacing
from pgpong.system.workers import Workers, result_of

JOBS = """
class Fussy(Exception):
    def __init__(self, row, column):
        super().__init__(f"at {row}, {column}")

def divide():
    return 1 / 0

def be_fussy():
    raise Fussy(1, 2)

def hold_a_lambda():
    raise ValueError(lambda: 0)

def be_local():
    class Local(KeyError): ...
    raise Local("key")

def time_out():
    raise TimeoutError("too slow")

def leave():
    raise SystemExit(3)
"""


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device", "log.txt")


@pytest.mark.parametrize("guard", [explaining_system_errors, lambda: replacing(Path("file"))])
def test_only_the_systems_errors_are_explained(guard):
    with pytest.raises(PgpongError, match="No space left"), guard():
        no_space()
    with pytest.raises(OSError, match="No space left"), guard(), users_code():
        no_space()
    with pytest.raises(OSError, match="No space left"), guard():
        frames.court(type("Screen", (), {"item": no_space, "__getitem__": no_space})())


@pytest.mark.parametrize("method", ["act", "reset"])
@pytest.mark.parametrize("use", ["evaluate", "show"])
def test_a_users_agent_keeps_its_own_oserror(use, method):
    agent = SimpleNamespace(**{"act": lambda frame: 0, "reset": lambda: None, method: no_space})
    with pytest.raises(OSError, match="No space left") as caught:
        getattr(pgpong, use)(agent)
    assert caught.traceback[-1].name == "no_space"


def test_on_batch_keeps_its_own_oserror_and_the_run_is_saved():
    with pytest.raises(OSError, match="No space left") as caught:
        train("run", 1000, on_batch=no_space, **SMALL)
    assert caught.traceback[-1].name == "no_space"
    assert saved("run/latest.pkl")["steps"] == 64


def test_a_jobs_own_timeout_is_raised():
    future = Future()
    future.set_exception(TimeoutError("the job's"))
    with pytest.raises(TimeoutError, match="the job's"):
        result_of(future)


def test_an_error_in_a_worker_keeps_its_type_and_names_its_line(monkeypatch):
    Path("jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(Path.cwd())
    import jobs

    with Workers(1) as pool:
        for job, kind, line in [
            (jobs.divide, ZeroDivisionError, "return 1 / 0"),
            (jobs.be_fussy, jobs.Fussy, "raise Fussy(1, 2)"),
            (jobs.hold_a_lambda, ValueError, "raise ValueError(lambda: 0)"),
            (jobs.be_local, KeyError, 'raise Local("key")'),
            (jobs.leave, SystemExit, "raise SystemExit(3)"),
        ]:
            with pytest.raises(kind) as caught:
                result_of(pool.submit(job))
            assert line in "".join(traceback.format_exception(caught.value))
        with pytest.raises(PgpongError, match="too slow"):
            result_of(pool.submit(jobs.time_out))


def test_a_bug_in_an_edited_lesson_ends_on_the_students_line():
    shutil.copytree(ROOT / "pgpong", "pgpong", ignore=shutil.ignore_patterns("pretrained"))
    with open("pgpong/frames.py", "a") as file:
        file.write("\ndef court(screen):\n    return open('my mask.npy')\n")
    result = python("-m", "pgpong", "--steps=1", "--workers=1", *SMALL_FLAGS)
    ending = "\n".join(result.stderr.splitlines()[-4:])
    assert result.returncode == 1
    assert "frames.py" in ending
    assert "return open('my mask.npy')" in ending
    assert "FileNotFoundError" in ending


KILLED_WHILE_IDLE = """
import multiprocessing
from pgpong.system.workers import WorkerDiedError, Workers

def play():
    with Workers(1) as pool:
        (worker,) = multiprocessing.active_children()
        worker.kill()
        worker.join()
        jobs = [pool.later(len, lambda: (bytes(1000),)) for _ in range(8)]
        jobs[-1]()

try:
    play()
except WorkerDiedError as error:
    print(error)
"""


def test_a_job_sent_to_a_dead_worker_gets_one_message_and_no_more():
    result = python("-X", "dev", "-W", "ignore", "-c", KILLED_WHILE_IDLE)
    assert "worker process died" in result.stdout
    assert result.stderr == ""
