"""Real processes and real signals."""

import ast
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, SMALL, SMALL_FLAGS, python, saved, train

import pgpong
from pgpong import frames, network, settings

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
@pytest.mark.parametrize(("name", "delay"), [("SIGINT", 0), ("SIGTERM", 1), ("SIGHUP", 0.5)])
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


def wait_for_work(process, seconds):
    """Until two workers have each had that much more of the CPU, however busy the machine is."""
    before = {child: child.cpu_times().user for child in psutil.Process(process.pid).children()}

    def worked():
        return sum(child.cpu_times().user > used + seconds for child, used in before.items()) >= 2

    wait_for(worked, process)


def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        f"import pgpong\nprint(pgpong.train(steps=1, workers=1, quiet=True, **{SMALL}))"
    )
    result = python("script.py")
    assert (result.stdout.strip(), result.stderr) == (str(Path("checkpoints/fast")), "")


def test_before_installing_run_py_prints_the_install_line():
    result = python("-S", "-E", ROOT / "run.py")
    problem, advice = result.stderr.splitlines()
    assert "is not installed" in problem
    assert advice.strip() in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", [(3, 9), (3, 15)])
def test_another_python_is_given_the_install_line(version):
    ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 4))
    start = f"runpy.run_path({str(ROOT / 'run.py')!r}, run_name='__main__')"
    result = python("-c", f"import runpy, sys; sys.version_info = {version}; {start}")
    problem, advice = result.stderr.splitlines()
    assert "needs Python 3.14" in problem
    assert advice.strip() in (ROOT / "README.md").read_text(encoding="utf-8")


def test_help_imports_nothing_slow():
    result = python("-X", "importtime", ROOT / "run.py", "--help")
    assert "--learning-rate" in result.stdout
    assert not any(name in result.stderr for name in ("matplotlib", "ale_py", "pygame"))


def test_the_lesson_stands_alone():
    result = python("-c", "import sys, pgpong.learners, pgpong.checkpoint; print(*sys.modules)")
    assert "pgpong.loop" in result.stdout
    assert not any(
        name in result.stdout for name in ("pgpong.system", "pictures", "multiprocessing", "ale_py")
    )


def started(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    words = [sys.executable, "-m", "pgpong", *map(str, words)]
    return psutil.Popen(words, text=True, start_new_session=True, **pipes)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.05)


def test_a_closed_output_does_not_stop_training():
    with started("--out=run", "--workers=0", "--steps=1500", *SMALL_FLAGS) as process:
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, "")
    assert saved("run/latest.pkl")["steps"] >= 1500


@posix
def test_a_video_that_is_stopped_leaves_no_file():
    with started("record", "pretrained", "--out", "game.mp4") as process:
        wait_for(lambda: list(Path().iterdir()), process)
        process.terminate()
        assert (process.wait(30), process.stderr.read()) == (130, "")
    assert not list(Path().iterdir())


@posix
@pytest.mark.parametrize("send", [os.kill, getattr(os, "killpg", None)])
def test_a_stopped_sweep_keeps_what_each_trial_has_learned(send):
    grid = [f"{name}={value}" for name, value in SMALL.items()]
    with started("sweep", *grid, "--seeds=3", "--workers=2", "--out=out") as process:
        wait_for(lambda: len(list(Path().glob("out/*/*/snapshots/*.pkl"))) >= 2, process)
        wait_for_work(process, seconds=1)  # Less than the time to a trial's first save.
        send(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "")
    assert [saved(path)["steps"] > 0 for path in Path().glob("out/*/*/latest.pkl")] == [True] * 2


def test_ale_roms_dir_does_not_break_json():
    import ale_py.roms

    folder = str(ale_py.roms.get_rom_path("pong").parent)
    words = ["-m", "pgpong", "eval", ROOT / "tests/data/save_python2.p", "--games=1", "--json"]
    assert python(*words, env=os.environ | {"ALE_ROMS_DIR": folder}).stdout.startswith("{")
    assert "ALE_ROMS_DIR" in python(*words, env=os.environ | {"ALE_ROMS_DIR": "."}).stderr


def test_a_name_that_the_console_cannot_show_is_no_error():
    script = f"import pgpong; pgpong.train(out='ポン', steps=0, workers=0, **{SMALL})"
    result = python("-c", script, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (0, "")
    assert "Training fast in ??" in result.stdout


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (frames, "spots", lambda court: []),
        (network.Network, "forward", lambda self, x, real=network.Network.forward: real(self, x)),
        (settings, "MOST_GROWTH", 2),
    ],
)
def test_code_replaced_at_run_time_is_refused_to_workers(monkeypatch, owner, name, value):
    monkeypatch.setattr(owner, name, value)
    for use in (
        lambda: train("run", 1, workers=1),
        lambda: pgpong.evaluate("pretrained", games=2, workers=1),
    ):
        with pytest.raises(pgpong.PgpongError, match="workers=0"):
            use()
    assert not list(Path().iterdir())
    assert saved(train("run", 1, **SMALL) / "latest.pkl")["steps"] == 64


def test_an_install_with_no_emulator_to_be_had_names_the_cause():
    source = (ROOT / "hatch_build.py").read_text()
    exec(source[source.index("def lack") : source.index("class ")], names := {})
    assert "x64" in names["lack"]("win-arm64", "ARM64", "")
    assert "Intel" in names["lack"]("macosx-10.15-universal2", "x86_64", "15.1")
    assert "macOS 14" in names["lack"]("macosx-10.15-universal2", "arm64", "13.6.1")
    assert names["lack"]("macosx-10.15-universal2", "arm64", "26.0") is None
    assert names["lack"]("linux-x86_64", "x86_64", "") is None
