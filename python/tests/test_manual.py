import doctest
import re
from pathlib import Path

import pytest

import queens

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()


def blocks(language):
    return "\n".join(re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL))


def test_the_session_prints_what_the_manual_says():
    session = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert (failed, attempted > 0) == (0, True)


def test_the_study_ends_in_a_plot(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    exec(blocks("python"), names)
    assert names["curves"].loc[8, 4] == 62 / 64
    assert Path("covered.png").stat().st_size > 0


@pytest.mark.parametrize("module", [queens, queens._questions])
def test_the_docstrings_are_true(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)
