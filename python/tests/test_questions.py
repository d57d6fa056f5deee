import itertools
import json
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import queens


def as_printed(value):
    """Counts are strings in the program's JSON, and times differ from run to run."""
    if isinstance(value, dict):
        return {str(key): as_printed(item) for key, item in value.items() if key != "seconds"}
    return [*map(as_printed, value)] if isinstance(value, list) else str(value)


@pytest.mark.parametrize(
    ("call", "size", "arguments"),
    [
        (queens.count, 9, {"unique": True, "variant": 1}),
        (queens.count, 7, {"torus": True, "method": "reference"}),
        (queens.count, "5x8", {"queens": 4, "place": "b2", "forbid": "h1:h3", "only": "a1:h4"}),
        (queens.count, 6, {"piece": "K", "number": "most", "wall": "a1,f6", "symmetry": "half-turn"}),
        (queens.count, 6, {"piece": "amazon", "number": 3, "by_square": True}),
        (queens.solve, 8, {"seed": 5, "place": "d4", "method": "shuffle", "max_attempts": 100000}),
        (queens.dominate, 6, {"pieces": "Q2B", "bishops": "opposite", "max_safe": 4, "show": "all", "x_ray": True}),
        (queens.dominate, 5, {"piece": "N", "total": True, "attacks": True, "every_placement": True, "show": 5}),
        (queens.dominate, 6, {"queens": 4, "quadrants": True, "independent": True, "most": True, "first": True}),
        (queens.dominate, 6, {"queens": 2, "torus": True, "forbid": "diagonal", "method": "reference"}),
        (queens.dominate, 6, {"piece": "amazon", "wall": "c3:d4", "cover": "black", "connected": True}),
    ],
)
def test_a_call_gives_what_the_program_does(program, call, size, arguments):
    options = [f"--{name.replace('_', '-')} {'' if value is True else value}" for name, value in arguments.items()]
    printed = json.loads(program(f"{call.__name__} {size} --format json {' '.join(options)}"))
    assert as_printed(call(size, **arguments)) == as_printed(printed)


def test_counts_are_ints():
    assert type(queens.count(8).solutions) is int
    assert queens.count(8).classes is None
    assert queens.dominate(8, queens=4, max_safe=2).by_safe == {2: 64}
    assert sum(map(sum, queens.count(8, by_square=True).by_square)) == 8 * 92


def test_squares_and_numbers_come_in_many_forms():
    expected = queens.count(8, forbid="a8,d4").solutions
    assert expected < 92
    for forbid in (["a8", "d4"], [(0, 0), (4, 3)], np.array([[0, 0], [4, 3]]), iter(["a8", (4, 3)])):
        assert queens.count(np.int64(8), forbid=forbid, torus=np.False_).solutions == expected
    assert queens.count(4, forbid=".X..\n....\n....\n....\n").solutions == 1
    assert queens.count(8, only=[]).solutions == 0
    assert queens.count(8, forbid=[], place=[]).solutions == 92


@pytest.mark.parametrize(
    ("argument", "call"),
    [
        ("size", lambda: queens.count(0)),
        ("size", lambda: queens.count(10**30)),
        ("size", lambda: queens.count(8.5)),
        ("size", lambda: queens.count(None)),
        ("size", lambda: queens.list((8, 8, 8))),
        ("size", lambda: queens.solve(0)),
        ("queens", lambda: queens.count(8, queens=65)),
        ("queens", lambda: queens.dominate(8, queens=0)),
        ("queens", lambda: queens.sweep([8], queens=[])),
        ("sizes", lambda: queens.sweep(itertools.repeat(8), queens=1)),
        ("unique", lambda: queens.count(8, unique="no")),
        ("method", lambda: queens.count(8, method="guess")),
        ("place", lambda: queens.count(8, place="z9")),
        ("forbid", lambda: queens.list(8, forbid=[(8, 0)])),
        ("forbid", lambda: queens.solve(10**9, forbid="border")),
        ("pieces", lambda: queens.dominate(8, pieces="QX")),
        ("pieces", lambda: queens.dominate(8, pieces="QQ", queens=2)),
        ("threads", lambda: queens.count(8, threads=-1)),
        ("time_limit", lambda: queens.count(8, time_limit=float("nan"))),
        ("shard", lambda: queens.count(8, shard=(2, 2))),
        ("backend", lambda: queens.count(8, backend="tpu")),
        ("position", lambda: queens.check("")),
        ("position", lambda: queens.check(8)),
        ("position", lambda: queens.check("Q2/3/3\n3/1Q1/3")),
        ("question", lambda: queens.estimate(queens.solve, 8)),
        ("journals", lambda: queens.merge()),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_argument(argument, call):
    with pytest.raises(ValueError, match=f"`{argument}`") as raised:
        call()
    assert raised.value.argument == argument


def test_a_mistyped_argument_is_refused():
    with pytest.raises(TypeError, match="uniqe"):
        queens.count(8, uniqe=True)
    with pytest.raises(TypeError, match="totl"):
        queens.sweep([5, 6], queens=2, totl=True)


def test_list_yields_each_solution_once_in_order():
    solutions = [*queens.list(12)]
    assert solutions == sorted(set(solutions))
    assert len(solutions) == 14200
    assert all(queens.check(solution).solves_queens for solution in solutions[::1000])
    assert len([*queens.list(8, unique=True, limit=20)]) == 12
    assert [*queens.list(2, queens=1)] == [(0, None), (1, None), (None, 0), (None, 1)]
    assert [*queens.list(3)] == []
    (kings,) = queens.list(3, piece="K", number=4)
    assert kings == ("Ka3", "Kc3", "Ka1", "Kc1")
    assert queens.check(kings, size=3).fen == "K1K/3/K1K"


def test_an_endless_list_can_be_dropped():
    for size in (16, 30):
        solutions = queens.list(size, queens=15)
        assert len(next(solutions)) == size
        del solutions


def test_check_takes_results():
    assert queens.check(queens.solve(200, seed=1)).solves_queens
    board = queens.dominate((5, 9), pieces="QRN").boards[0]
    assert queens.check(board).safe_squares == board.safe_squares
    assert queens.check("Q2/3/3", wall="b2", cover="c1,b1").safe_squares == ["b1", "c1"]
    assert queens.check((None, 0), size=2).fen == "2/Q1"
    assert queens.check("a1 c3", size=3, attacks=True).attacks[1][1] == 2


def test_check_gives_the_verdicts_that_are_asked_for():
    checked = queens.check("B1B1/4/4/Q3", independent=True, connected=True, bishops="same")
    assert (checked.keeps_independent, checked.keeps_connected, checked.keeps_bishops) == (False, False, True)
    assert checked.keeps_quadrants is None
    assert queens.check([1, 3, 0, 2], quadrants=True).keeps_quadrants


def test_a_sweep_is_a_table():
    cells = queens.sweep(range(8, 5, -1), queens=[4, 2], forbid=iter(["a1"]))
    table = pd.DataFrame(cells)
    assert [*zip(table.rows, table.number, strict=True)] == [(n, k) for n in (6, 7, 8) for k in (2, 4)]
    assert table.placements.dtype == "int64"
    for cell in cells:
        assert cell.placements == queens.dominate(cell.rows, queens=cell.number, forbid="a1").placements


def test_results_draw_themselves(program):
    best = queens.dominate(8, queens=4, show="all")
    cells = queens.sweep([5, 6], queens=[1, 2])
    assert best._repr_svg_() == program("dominate 8 --queens 4 --format svg")
    assert cells._repr_svg_() == program("sweep --size 5..6 --queens 1..2 --format svg")
    assert queens.count(6, by_square=True)._repr_svg_() == program("count 6 --by-square --format svg")
    for drawn, pieces in ((best.boards[7], 4), (queens.solve(9), 9), (queens.check("Q2/3/2N"), 2)):
        assert len(ElementTree.fromstring(drawn._repr_svg_()).findall(".//{*}use")) == pieces
    assert re.search(r"^6x6 +16 ", repr(cells), re.MULTILINE)
    assert queens.solve(3)._repr_svg_() is None
    assert queens.solve(1000)._repr_svg_() is None


def test_results_can_be_pickled():
    for result in (queens.count(8), queens.dominate(5), queens.sweep([5], queens=2), queens.devices()):
        copy = pickle.loads(pickle.dumps(result))
        assert (type(copy), copy, repr(copy), copy.svg()) == (type(result), result, repr(result), result.svg())


def test_a_certificate_proves_the_answer(tmp_path):
    proof = tmp_path / "proof"
    found = queens.dominate(9, certificate=proof)
    *refuted, proved = queens.verify(proof)
    assert (proved.number, proved.placements) == (found.number, found.placements)
    assert refuted[-1].number == found.number - 1
    proof.write_text("no proof")
    with pytest.raises(queens.InputError):
        queens.verify(proof)
