"""`carom diff`, and the table reader behind it."""
import json
import re
from xml.etree import ElementTree

import pytest

HEADER = "t,id,x,y,vx,vy"
ROWS = ["0,a,0,1234.5,1,0", "0,7,3,0.25,-1,0", "0.5,a,0.5,1234.5,1,0", "0.5,7,2.5,0.25,-1,0",
        "1,a,1,1234.5,-1,0", "1,7,2,0.25,1,0"]
LOG_HEADER = "t,impact,kind,a,b,x,y,nx,ny,approach_speed,impulse"
LOG = ["1,1,body,a,b,1.5,0,1,0,2,2", "1,1,wall,b,xmax,2.5,0,1,0,2,4", "3,2,body,a,c,0,1,0,1,1,1"]


def table(rows=ROWS, header=HEADER):
    return "\n".join([header, *rows]) + "\n"


def each_line(change):
    return "".join(change(line) + "\n" for line in [HEADER, *ROWS])


def objects():
    return [{key: cell if key == "id" else float(cell)
             for key, cell in zip(HEADER.split(","), row.split(","))} for row in ROWS]


def diff(carom, other, *options, first=table(), status=0):
    carom.write(first, "a.csv")
    carom.write(other, "b.csv")
    return carom("diff", "a.csv", "b.csv", *options, status=status)


GERMAN = table().replace(",", ";").replace(".", ",")
SAME_TABLE = {
    "bom and crlf": "\ufeff" + table().replace("\n", "\r\n"),
    "old mac": table().replace("\n", "\r"),
    "utf-16 with tabs": table().replace(",", "\t").encode("utf-16"),
    "no last newline": table().strip(),
    "decimal commas": "sep=;\n" + GERMAN,
    "thousands": GERMAN.replace("1234,5", "1.234,5"),
    "narrow spaces and minus": GERMAN.replace("1234", "1\u202f234").replace("-", "\u2212"),
    "quoted thousands": table().replace("1234.5", '"1,234.5"'),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', table()),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "padded": table().replace(",", " , "),
    "exponents": table().replace("1234.5", "1.2345E+03").replace(",7,", ",7.0,"),
    "reordered columns": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "reordered bodies": table([ROWS[place ^ 1] for place in range(6)]),
    "titles": '[draft] 5" balls, x and y\n,,,,,\nTime,12:30\n\n' + table() + "\n,,,,,\n",
    "margins": each_line(lambda line: "," + line + ",,"),
    "comments": "# columns: t, id, x, y\n" + table([*ROWS[:2], "# half way", "", *ROWS[2:]]),
    "repeated header": table([*ROWS[:2], HEADER, *ROWS[2:]]),
    "headings": table(header="Time (s),Body,X [m],Y [m],V_x,v y"),
    "row of units": table(["[s],-,[m],[m],m/s,m/s", *ROWS]),
    "accounting": table().replace("-1", "(1.00)"),
    "numpy": "# " + table().replace(",", "  "),
    "json": json.dumps(objects(), indent=2),
    "json lines": "".join(json.dumps(row, sort_keys=row["t"] > 0) + "\n" for row in objects()),
    "drifted times": table().replace("\n0.5,", "\n0.49999999999999994,"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_same_table_in_another_form_agrees(carom, form):
    done = diff(carom, SAME_TABLE[form])
    assert done.stdout == "agree: 6 rows of x, y, vx, vy; largest error 0\n"
    assert done.stderr == ""


def test_a_difference_names_the_first_place_and_the_largest_error(carom):
    changed = table().replace("0.5,7,2.5", "0.5,7,2.501").replace("1,a,1,", "1,a,1.25,")
    assert diff(carom, changed, status=1).stdout.splitlines() == [
        "differ: 2 of 6 rows",
        'first divergence: t = 0.5, body "7", x: expected 2.5, got 2.501 (a.csv:5, b.csv:5)',
        'largest error: 0.25 at t = 1, body "a", x: expected 1, got 1.25 (a.csv:6, b.csv:6)']


def test_either_tolerance_is_enough(carom):
    changed = table().replace("1234.5", "1234.6")
    diff(carom, changed, "--abs", "0.11")
    diff(carom, changed, "--rel", "1e-4")
    diff(carom, changed, "--abs", "0.09", "--rel", "1e-5", status=1)


def test_options_narrow_the_comparison(carom):
    faster = table().replace(",-1,0", ",-2,0")
    diff(carom, faster, "--fields", "position,vy")
    diff(carom, faster, "--fields", "velocity", status=1)
    assert "--fields" in diff(carom, faster, "--fields", "spin", status=2).stderr

    assert "4 rows" in diff(carom, table(ROWS[:4]), "--until", "0.5").stdout
    diff(carom, table(ROWS[:4]), "--until", "1", status=1)
    diff(carom, table(), "--until", "-1", status=2)

    late = table().replace("\n0.5,", "\n0.5001,")
    assert "t: expected 0.5, got 0.5001" in diff(carom, late, status=1).stdout
    diff(carom, late, "--time-tolerance", "0.001")


def test_fewer_columns_are_compared_with_a_warning(carom):
    done = diff(carom, each_line(lambda line: line.rsplit(",", 2)[0]))
    assert "6 rows of x, y;" in done.stdout
    assert "only in a.csv, so not compared: vx, vy" in done.stderr


@pytest.mark.parametrize("other, message", [
    (table(ROWS[:3] + ROWS[4:]), 't = 0.5, body "7": expected, but missing (only in a.csv:5)'),
    (table(ROWS[:4]), 't = 1, body "a": expected, but missing'),
    (table(ROWS[::2]), 't = 0, body "7": expected, but missing'),
    (table([]), "6 of 6 rows"),
    ("[]", "6 of 6 rows"),
    (table(ROWS + ROWS[-1:]), "present, but not expected (only in b.csv:8)"),
    (table().replace("2.5", "NaN"), "expected 2.5, got nan"),
    (table().replace("2.5", "inf"), "expected 2.5, got inf"),
    (table().replace("2.5", ""), "expected 2.5, got blank"),
    (json.dumps(objects()).replace("2.5", "null"), "expected 2.5, got blank"),
])
def test_what_is_missing_or_not_finite_is_a_difference(carom, other, message):
    assert message in diff(carom, other, status=1).stdout


def test_nan_does_not_even_agree_with_itself(carom):
    broken = table().replace("2.5", "nan")
    diff(carom, broken, first=broken, status=1)


@pytest.mark.parametrize("other, message", [
    ("", "empty"),
    ("\n".join(ROWS), "no header"),
    (table()[:-6], "b.csv:7: the row has 4 cells"),
    (table() + '2,"a', "b.csv:8: a quote is never closed"),
    (table().replace("2.5", "2,5"), "b.csv:5: the row has 7 cells"),
    (table().replace("2.5", "#REF!"), 'b.csv:5: x: expected a number, not "#REF!"'),
    (table().replace("0.5,7", "#N/A,7"), 'b.csv:5: t: expected a finite number, not "#N/A"'),
    (table().replace("0,a,0,", '0,a,"1,234",'), "decimal"),
    (table(header="t,id,x,X,vx,vy"), 'two columns are named "x"'),
    (table(header="step,id,x,y,vx,vy"), 'no column "t"'),
    (table(header="t,id,p,q,r,s"), "no column of values"),
    (table(sorted(ROWS, key=lambda row: row.split(",")[1])), "sort the rows by t"),
    (json.dumps(objects())[:-1], "b.csv:1"),
    (json.dumps({"bodies": []}), "flat object|no column"),
    (table(LOG, LOG_HEADER), "collision log"),
])
def test_what_cannot_be_read_is_an_error(carom, other, message):
    done = diff(carom, other, status=2)
    assert any(part in done.stderr for part in message.split("|")) and done.stdout == ""


def test_two_trajectories_without_rows_do_not_pass_but_two_such_logs_do(carom):
    diff(carom, table([]), first=table([]), status=2)
    diff(carom, "[]", first=table([], LOG_HEADER))


def test_logs_may_differ_in_the_order_of_contacts_and_of_a_pair(carom):
    def against_log(rows, status):
        return diff(carom, table(rows, LOG_HEADER), first=table(LOG, LOG_HEADER), status=status)

    against_log([LOG[1], "1,1,body,b,a,1.5,0,-1,0,2,2", LOG[2]], 0)
    against_log([LOG[1], "1,1,body,b,a,1.5,0,1,0,2,2", LOG[2]], 1)
    assert ('first collision that differs: t = 3, collision of "a" and "c", t: expected 3, got 2.5'
            in against_log([*LOG[:2], "2.5" + LOG[2][1:]], 1).stdout)
    assert 'kind: expected "wall", got "cushion"' in against_log(
        [LOG[0], LOG[1].replace("wall", "cushion"), LOG[2]], 1).stdout


def test_an_orientation_has_two_spellings(carom):
    first = "t,id,angle,qw,qx,qy,qz\n0,a,3.141592653589793,0.6,0.8,0,0\n"
    diff(carom, first.replace("3.1", "-3.1").replace("0.6,0.8", "-0.6,-0.8"), first=first)
    diff(carom, first.replace("0.6", "-0.6"), first=first, status=1)


def test_one_side_may_be_a_pipe(carom):
    carom("diff", carom.write(table(), "a.csv"), "-", stdin=json.dumps(objects()))
    assert "standard input" in carom("diff", "-", "-", status=2).stderr


def test_a_loose_tolerance_neither_hides_nor_invents_a_difference(carom):
    fast = "t,id,x,y\n0,a,0,0\n1,a,100,0\n2,a,200,0\n"
    slow = "t,id,x,y\n0,a,0,0\n2,a,100,0\n4,a,200,0\n"
    done = diff(carom, slow, "--abs", 2, first=fast, status=1)
    assert "largest error: 100 at t = 2" in done.stdout
    broken_later = fast.replace("200", "#REF!")
    assert "2 rows" in diff(carom, broken_later, "--until", 1, "--abs", 5, first=fast).stdout
    late = fast.replace("\n1,", "\n1.25,")
    assert "error 0, and 0.25 in t" in diff(carom, late, "--abs", 1, first=fast).stdout


def test_a_field_may_have_a_tolerance_of_its_own(carom):
    changed = table().replace("0.5,7,2.5,0.25,-1", "0.5,7,2.505,0.25,-1.1")
    assert "vx: expected" in diff(carom, changed, "--abs", "position=0.01", status=1).stdout
    diff(carom, changed, "--abs", "position=0.01", "--rel", "velocity=0.1")
    diff(carom, changed, "--abs", "position=0.01,vx=0.2")
    diff(carom, changed, "--abs", "x=0.004", "--abs", "0.2", status=1)
    diff(carom, table().replace("\n0.5,", "\n0.51,"), "--abs", "t=0.02")
    for bad, message in [("spin=1", 'no column for "spin"'), ("x=-1", "negative"),
                         ("x=1,x=2", "more than once"), ("0,5", "decimal comma")]:
        assert message in diff(carom, changed, "--abs", bad, status=2).stderr


def test_common_times_pass_over_frames_but_not_over_bodies(carom):
    coarse = table([*ROWS[:2], "0.7,a,9,9,9,9", *ROWS[4:]])
    assert "agree: 4 rows" in diff(carom, coarse, "--common-times").stdout
    assert "agree: 4 rows" in diff(carom, coarse, "--common-times", "--abs", 0.3).stdout
    for lost in (4, 5):
        done = diff(carom, table(ROWS[:2] + [ROWS[9 - lost]]), "--common-times", status=1)
        assert "differ: 1 of 4 rows" in done.stdout and f"a.csv:{lost + 2}" in done.stdout
    apart = table(["0.7,a,9,9,9,9"])
    assert "no time in common" in diff(carom, apart, "--common-times", status=2).stderr
    log = table(LOG, LOG_HEADER)
    diff(carom, log, "--common-times", first=log, status=2)


def test_errors_are_tabled_against_time(carom):
    changed = table(ROWS[:5]).replace("0.5,7,2.5,0.25,-1", "0.5,7,2.75,0.125,-1.5")
    done = diff(carom, changed, "--errors", "-", status=1)
    assert done.stdout == table(["0,0,0,0,0", "0.5,0.5,0.25,0.5,0", "1,0,0,0,1"],
                                "t,error,position,velocity,unpaired")
    assert done.stderr.startswith("differ: 2 of 6 rows")
    diff(carom, changed, "--errors", "errors.json", "--abs", 1, "--until", 0.5)
    assert json.loads((carom.folder / "errors.json").read_text())[1]["position"] == 0.25
    assert "also an input" in diff(carom, changed, "--errors", "b.csv", status=2).stderr


@pytest.mark.parametrize("other, status, element, message", [
    (table(), 0, None, None),
    (table().replace("2.5", "2.6"), 1, "failure", 'first divergence: t = 0.5, body "7"'),
    ("<no table>", 2, "error", "no header")])
def test_junit_tells_the_verdict(carom, other, status, element, message):
    diff(carom, other, "--junit", "report.xml", status=status)
    case = ElementTree.parse(carom.folder / "report.xml").find("testsuite/testcase")
    assert case.get("name") == "b.csv against a.csv"
    assert [(child.tag, message in child.text) for child in case] == [(element, True)] * len(case)
    assert len(case) == (element is not None)


def test_a_baseline_may_be_either_side(carom):
    scenario = carom.gallery / "two-hit-one-60.json"
    baseline = scenario.with_suffix(".baseline.jsonl")
    carom("run", scenario, "--trajectory", "run.csv", "--collisions", "log.csv")
    assert "rows of x, y, vx, vy" in carom("diff", baseline, "run.csv", "--common-times").stdout
    assert "2 rows" in carom("diff", "log.csv", "-", stdin=baseline.read_text()).stdout
    assert "agree: 2 collisions" in carom("diff", baseline, baseline).stdout

    carom("check", "--update", carom.write(scenario.read_text()), "--sample-interval", 0.5,
          "--set", "defaults.restitution=0.9", "--abs", 1)
    done = carom("diff", baseline, "scenario.baseline.jsonl", "--common-times", status=1)
    assert "first divergence: t = 2" in done.stdout
    assert "first collision that differs" in done.stdout
    carom("diff", baseline, "scenario.baseline.jsonl", "--common-times", "--until", 1.5)
    done = carom("diff", "run.csv", carom.write(baseline.read_text()[:-14], "cut"), status=2)
    assert "cut off" in done.stderr
