import collections
import signal
import sys
import threading
from pathlib import Path

import pytest

import queens

# Many minutes of work, in parts of milliseconds.
LONG = {"size": 22, "method": "backtrack", "backend": "cpu", "threads": 1}


def test_ctrl_c_saves_the_work_and_other_threads_run_meanwhile(capsys):
    under_way = threading.Event()

    def press_ctrl_c():
        under_way.wait(60)
        signal.raise_signal(signal.SIGINT)

    def watch(progress):
        if progress.share_done > 0:
            under_way.set()

    presser = threading.Thread(target=press_ctrl_c)
    presser.start()
    with pytest.raises(KeyboardInterrupt):
        queens.count(**LONG, on_progress=watch, time_limit=60)
    presser.join()
    (journal,) = Path("state/queens").iterdir()
    assert journal.name in capsys.readouterr().err
    assert queens.status(journal).searches[0]["share_done"] > 0
    with pytest.raises(SystemExit):
        queens.count(**LONG, on_progress=lambda _: sys.exit())
    assert "resuming" in capsys.readouterr().err


def test_ctrl_c_stops_a_list_that_runs_no_python():
    solutions = queens.list(20, threads=1)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        collections.deque(solutions, maxlen=0)


def test_what_a_callback_raises_stops_the_search(capsys):
    with pytest.raises(ZeroDivisionError):
        queens.count(**LONG, on_progress=lambda _: 1 / 0, quiet=True)
    assert capsys.readouterr().err == ""


def test_a_notebook_shows_progress(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    with pytest.raises(queens.Stopped):
        queens.count(**LONG, time_limit=1.5)
    assert "\r22x22: " in capsys.readouterr().err


def test_shards_are_merged_audited_and_reported():
    for index in range(2):
        assert not queens.count(12, shard=(index, 3), journal=f"{index}.journal").complete
    assert queens.survey("0.journal", "1.journal")[0].missing == [2]
    with pytest.raises(RuntimeError, match="2/3"):
        queens.merge("0.journal", "1.journal")
    queens.count(12, shard=(2, 3), journal=Path("2.journal"))
    assert queens.merge(*Path().glob("*.journal"), output="all")[0].solutions == 14200

    rows = queens.subtotals("all")
    assert sum(row.weight for row in rows) == 14200 * rows[0].denominator
    assert queens.audit("all", sample=2, seed=1).drawn == queens.audit("all", sample=2, seed=1).drawn
    assert queens.audit("all", units=[1], search=0).drawn == [{"search": 0, "unit": 1}]
    report = queens.report("all")
    assert report.answers[0]["solutions"] == 14200
    assert report._repr_markdown_().count("audit at") == 3
    assert queens.discard_work("all", *queens.status("all").devices) > 0
    with pytest.warns(UserWarning, match="absent"):
        assert queens.survey("all", "absent")[0].stopped == [0]


def test_a_sweep_is_merged_as_a_sweep():
    cells = queens.sweep([5, 6], queens=2, journal="j")
    assert queens.merge("j").svg() == cells.svg()


def test_estimates_grow_with_the_question():
    assert queens.estimate(queens.count, 17, threads=1).high > queens.estimate(queens.count, 6).low
    assert queens.estimate(queens.dominate, 8, queens=4).estimated_seconds > 0
    assert queens.estimate(queens.sweep, [7, 8], queens=[3], total=True).estimated_seconds > 0
