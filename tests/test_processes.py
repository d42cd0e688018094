"""Real processes and real signals."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import SMALL, SMALL_FLAGS, saved

import pgpong

ROOT = Path(__file__).parents[1]
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
def trainer():
    words = [
        sys.executable,
        "-m",
        "pgpong",
        "--out=run",
        "--workers=2",
        "--minutes=1",
        *SMALL_FLAGS,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(words, text=True, start_new_session=True, **pipes) as process:
        while "lid open" not in (line := process.stdout.readline()):
            assert line
        process.family = process.children()
        process.workers = [
            child for child in process.family if "spawn_main" in str(child.cmdline())
        ]
        assert len(process.workers) == 2
        yield process
        if process.poll() is None:
            process.kill()


def survivors(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while (left := list(filter(alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


@posix
@pytest.mark.parametrize(
    ("name", "delay"), [("SIGINT", 0), ("SIGINT", 1), ("SIGTERM", 1), ("SIGHUP", 0.5)]
)
def test_a_stop_is_one_calm_line_and_loses_nothing(trainer, name, delay):
    time.sleep(delay)
    os.killpg(trainer.pid, getattr(signal, name))
    out, err = trainer.communicate(timeout=30)
    steps = saved("run/latest.pkl")["steps"]
    assert (trainer.returncode, err) == (130, "")
    assert out.splitlines()[-1].startswith(f"Stopped at {steps:,} steps")
    assert not survivors(trainer.family)

    pgpong.train(out="run", steps=steps + 1, workers=0, quiet=True)
    pgpong.train(out="whole", steps=steps + 1, workers=0, quiet=True, **SMALL)
    assert (
        saved("run/latest.pkl")["weights"]["W1"] == saved("whole/latest.pkl")["weights"]["W1"]
    ).all()


@posix
def test_workers_are_polite_and_die_with_a_killed_parent(trainer):
    while any(worker.nice() < min(trainer.nice() + 10, 19) for worker in trainer.workers):
        assert trainer.poll() is None
        time.sleep(0.05)
    time.sleep(1)  # Until their emulators are loaded.
    trainer.kill()
    assert not survivors(trainer.family)
    assert trainer.communicate(timeout=30)[1] == ""


@posix
def test_a_dead_worker_is_reported(trainer):
    trainer.workers[0].kill()
    _, err = trainer.communicate(timeout=30)
    assert trainer.returncode == 1
    assert err.count("\n") == 1
    assert "worker process died" in err
    assert not survivors(trainer.family)
    assert pgpong.load("run/latest.pkl").settings.hidden == SMALL["hidden"]


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=120)


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        f"import pgpong\nprint(pgpong.train(steps=1, workers=1, quiet=True, **{SMALL}))"
    )
    result = python("script.py")
    assert (result.stdout.strip(), result.stderr) == (str(Path("checkpoints/fast")), "")


def test_before_installing_run_py_prints_the_install_line():
    result = python("-S", "-E", ROOT / "run.py")
    assert "pip install -e ." in result.stderr
    assert len(result.stderr.splitlines()) == 2


def test_help_imports_nothing_slow():
    result = python("-X", "importtime", ROOT / "run.py", "--help")
    assert "--learning-rate" in result.stdout
    assert "numpy" not in result.stderr


def test_the_lesson_imports_no_plumbing():
    result = python("-c", "import sys, pgpong.learners, pgpong.checkpoint; print(*sys.modules)")
    assert "pgpong.loop" in result.stdout
    assert not any(
        name in result.stdout for name in ("plumbing", "pictures", "multiprocessing", "ale_py")
    )
