"""What a sweep varies: the formats of `--inputs`, and seeds that change nothing."""
import json

import pytest

PAIR = {"simulation": {"duration": 4},
        "bodies": [{"id": "A", "position": [0, 0], "velocity": [1, 0]},
                   {"id": "b", "position": [3, 0]}]}
RECORDS = [{"bodies.A.velocity": [1.5, 0], "drag": 0.25, "name": "=x, y",
            "simulation.seed": 2**63 + 1},
           {"bodies.A.velocity": [2, 0], "simulation.seed": 7}]
CSV = ("bodies.A.velocity,drag,name,simulation.seed\n"
       f'"[1.5,0]",0.25,"\'=x, y",{2**63 + 1}\n"[2,0]",,,7\n')
SAME_INPUTS = {
    "array": json.dumps(RECORDS),
    "indented array": "// shots\n" + json.dumps(RECORDS, indent=2),
    "csv": CSV,
    "spreadsheet": ("Shots to try\r\n\r\nbodies.A.velocity;drag;name;simulation.seed\r\n"
                    f"[1.5,0];0,25;'=x, y;{2**63 + 1}\r\n;;;\r\n[2,0];;;7\r\n").encode("utf-16"),
}


def sweep(carom, inputs, *options, status=0):
    return carom("sweep", carom.write(PAIR), "--inputs", carom.write(inputs, "inputs"), *options,
                 status=status)


@pytest.mark.parametrize("table", ["csv", "jsonl"])
@pytest.mark.parametrize("form", SAME_INPUTS)
def test_every_format_gives_the_table_of_json_lines(carom, form, table):
    lines = "".join(json.dumps(record) + "\n" for record in RECORDS)
    expected = sweep(carom, lines, "--format", table).stdout
    assert sweep(carom, SAME_INPUTS[form], "--format", table).stdout == expected


def test_a_heading_has_a_column_even_if_its_first_cell_is_blank(carom):
    lines = sweep(carom, "drag,defaults.mass\n,2\n1,\n").stdout.splitlines()
    assert [line.split(",")[:4] for line in lines] == [
        ["run", "drag", "defaults.mass", "other_inputs"], ["0", "", "2", ""], ["1", "1", "", ""]]


def test_one_column_needs_no_separator_and_may_come_through_a_pipe(carom):
    done = carom("sweep", carom.write(PAIR), "--inputs", "-", stdin="drag\n1\n2\n")
    assert [line[:4] for line in done.stdout.splitlines()[1:]] == ["0,1,", "1,2,"]


@pytest.mark.parametrize("inputs", ["drag\n1\nnan\n1\n", '[{}, {"drag": NaN}, {}]', "[{}, 5, {}]"])
def test_a_bad_value_spoils_only_its_own_run(carom, inputs):
    rows = map(json.loads, sweep(carom, inputs, "--format", "jsonl", status=3).stdout.splitlines())
    assert [row["error"] is None for row in rows] == [True, False, True]


@pytest.mark.parametrize("inputs, message", [
    ("drag,gravty\n1,2\n", 'did you mean "gravity"'),
    ("1,2\n3,4\n", "expected a row of paths"),
    ("drag,defaults.mass\n1,2\n3\n", "inputs:3: the row has 1 cell"),
    ('[{"drag": 1},\n{"drag"', "inputs:2")])
def test_a_broken_file_is_refused_and_no_table_appears(carom, inputs, message):
    assert message in sweep(carom, inputs, "-o", "out.csv", status=2).stderr
    assert not (carom.folder / "out.csv").exists()


RACK = {"type": "rack", "pattern": "triangle", "rows": 2, "apex": [9, 0], "gap": 0.1}
LATTICE = {"type": "lattice", "pattern": "square", "cells": [2, 2],
           "region": {"min": [9, 9], "max": [19, 19]}}


@pytest.mark.parametrize("layout, options, warns", [
    (RACK, [], True),
    (LATTICE, [], True),
    (RACK, ["--vary", "drag=uniform(0,1)", "--samples", 2], True),
    (RACK, ["--quiet"], False),
    (RACK, ["--vary", "layouts[0].jitter=0,0.01,0"], False),
    ({"type": "rack", "pattern": "nine-ball", "apex": [9, 0]}, [], False),
    ({**LATTICE, "temperature": 1}, [], False)])
def test_seeds_warn_if_nothing_is_random(carom, layout, options, warns):
    scenario = carom.write({**PAIR, "layouts": [layout]})
    done = carom("sweep", scenario, "--seeds", 2, *options)
    assert ("nothing in the scenario is random" in done.stderr) == warns
    assert carom("sweep", scenario, *options).stderr == ""
