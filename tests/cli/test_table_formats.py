"""Other programs' tables, and carom's own XYZ, in `diff`, the `file` layout and `render --from`."""
import json
import re

import pytest

TRACKED = "x,y,frame,particle\n1,1,0,0\n5,1,0,1\n1.2,1,1,0\n5.2,1,1,1\n"
BLANKS = "t,id,x,y,vx,vy\n0,a,0,0,,\n0.1,a,0.1,0,1,0\n0.2,a,,,,\n0.3,a,0.4,0,,\n"
DUMP = "".join(f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n"
               f"0 10\n0 10\n0 10\nITEM: ATOMS id x y z vx vy vz radius\n"
               f"2 7 5 5 0 0 0 0.25\n1 {x} 5 5 1 0 0 0.25\n" for step, x in [(0, 2), (100, 3)])
BOX = {"simulation": {"duration": 1, "sample_interval": 0.5},
       "bodies": [{"id": "a box", "position": [0, 0], "velocity": [1, 2], "spin": 1, "mass": 3,
                   "shape": {"type": "box", "size": [1, 2]}}]}
EVERY_FIELD = ["--fields", "position,velocity,spin,orientation,unwrapped,radius,mass,state"]


def laid_out(carom, table, **scenario):
    """The bodies of a file layout by their ids, and the warnings."""
    carom.write(table, "table")
    carom.write({"layouts": [{"type": "file", "path": "table"}], **scenario})
    done = carom("run", "scenario.json", "--duration", 0, "--final", "-")
    return {body["id"]: body for body in json.loads(done.stdout)["bodies"]}, done.stderr


def replay(carom, table, *scenario):
    """The recording within a replay page, and the notes."""
    done = carom("render", *scenario, "--from", carom.write(table, "table"), "-o", "-",
                 "--format", "html")
    recording = re.search(r'id="recording"[^>]*>(.*?)</script', done.stdout, re.DOTALL)[1]
    return json.loads(recording), done.stderr


@pytest.mark.parametrize("scenario", ["rigid/tumbling-box.json", "pool/bank-shot.json", BOX])
def test_xyz_reads_back_as_the_csv_of_the_same_run(carom, scenario):
    path = carom.write(scenario) if scenario == BOX else carom.gallery / scenario
    for name in ["run.csv", "run.xyz"]:
        carom("run", path, "--duration", 1, "--trajectory", name, *EVERY_FIELD)
    assert carom("diff", "run.csv", "run.xyz", "--abs", "1e-15", "--rel", 0).stderr == ""
    pictures = [carom("render", path, "--from", name, "-o", "-").stdout
                for name in ["run.csv", "run.xyz"]]
    assert pictures[0] == pictures[1]


def test_a_layout_takes_the_last_frame_of_xyz_even_if_its_time_repeats(carom):
    scenario = carom.gallery / "newtons-cradle.json"
    once = carom("run", scenario, "--format", "xyz").stdout
    bodies, warnings = laid_out(carom, once + once)
    _, expected = carom.simulate(scenario)
    assert warnings == ""
    assert [body["position"] for body in bodies.values()] == [
        body["position"] for body in expected.values()]


def test_a_flat_scenario_takes_three_coordinates_if_z_is_0(carom):
    flat = "1\nProperties=pos:R:3:velo:R:3:omega:R:3\n1 2 0 3 4 0 0 0 5\n"
    body = laid_out(carom, flat, dimensions=2)[0]["1"]
    assert (body["position"], body["velocity"], body["spin"]) == ([1, 2], [3, 4], 5)
    assert laid_out(carom, flat)[0]["1"]["position"] == [1, 2, 0]
    scenario = carom.write({"bodies": [{"id": "1", "position": [0, 0]}]}, "flat.json")
    assert replay(carom, flat, scenario)[0]["dimensions"] == 2


def test_a_lammps_dump_serves_everywhere(carom):
    bodies, warnings = laid_out(carom, DUMP)
    assert bodies["1"]["position"] == [3, 5, 5] and bodies["2"]["radius"] == 0.25 and not warnings
    frames = replay(carom, DUMP)[0]["motion"]["first"]["frames"]
    assert [frame[0] for frame in frames] == [0, 100]

    carom.write("t,id,x\n0,1,2\n0,2,7\n1,1,3\n1,2,7\n", "timed.csv")
    assert "--frame-interval" in carom("diff", "timed.csv", "table", status=1).stderr
    carom("diff", "timed.csv", "table", "--frame-interval", 0.01)
    carom("diff", "timed.csv", "timed.csv", "--frame-interval", 0.01, status=2)


@pytest.mark.parametrize("table", [TRACKED, TRACKED.replace("frame", "step")])
def test_a_layout_takes_one_frame_of_a_tracked_table(carom, table):
    bodies, warnings = laid_out(carom, table)
    assert {id: body["position"] for id, body in bodies.items()} == {"0": [1.2, 1], "1": [5.2, 1]}
    assert warnings == ""


@pytest.mark.parametrize("table, warning", [
    (TRACKED[:TRACKED.index("5.2")], "fewer bodies than earlier ones, 1 of 2"),
    ("t,x,y\n0,1,1\n0,5,1\n1,1,1\n", "1 of 2"),
    ("t,id,x,y\n0,a,1,1\n1,a,1,1\n0,b,5,1\n", "1 of 2"),
    ("t,id,x,y\n0,a,1,1\n0.01,b,5,1\n", "1 of 2"),
    ("t,id,x,y\n0,a,1,1\n0,b,,\n", "position is blank are left out: 1")])
def test_a_layout_warns_of_bodies_that_its_last_frame_lacks(carom, table, warning):
    bodies, warnings = laid_out(carom, table)
    assert len(bodies) == 1 and warning in warnings


def test_blank_cells_agree_with_themselves_and_can_be_drawn(carom):
    recording, notes = replay(carom, BLANKS)
    assert "4 rows" in carom("diff", "table", "table").stdout
    frames = recording["motion"]["first"]["frames"]
    assert [frame[2][0][2] for frame in frames] == [0, 0.1, 0.1, 0.4]
    assert frames[-1][2][0][5] == pytest.approx(1.5)
    assert "last seen: 1" in notes


@pytest.mark.parametrize("table, energy", [
    ("t,id,x,y,vx,vy\n0,a,0,0,2,0\n", None),
    ("t,id,x,y,vx,vy,mass\n0,a,0,0,2,0,\n", None),
    ("t,id,x,y,vx,vy,mass\n0,a,0,0,2,0,3\n", 6),
    ("t,id,x,y,vx,vy,mass,omega\n0,a,0,0,2,0,3,2\n", None),
    ("t,id,x,y,vx,vy,mass,omega,radius\n0,a,0,0,2,0,3,2,1\n", 9)])
def test_kinetic_energy_is_shown_only_if_it_is_known(carom, table, energy):
    recording, notes = replay(carom, table)
    assert recording["motion"]["first"]["frames"][0][1] == energy
    assert ("no kinetic energy" in notes) == (energy is None)


def test_xyz_of_an_open_scene_has_a_lattice_so_that_ovito_reads_its_time(carom):
    comment = carom("run", carom.write(BOX), "--format", "xyz").stdout.splitlines()[1]
    assert comment.startswith('Lattice="0 0 0 0 0 0 0 0 0" ') and 'pbc="F F F" Time=0' in comment


@pytest.mark.external
def test_ase_gets_velocities_and_masses_and_carom_reads_what_ase_writes(carom):
    import ase.io
    carom("run", carom.write(BOX), "--fields", "velocity,mass", "--trajectory", "run.xyz")
    frames = ase.io.read(carom.folder / "run.xyz", index=":")
    assert frames[-1].get_velocities().tolist() == [[1, 2, 0]]
    assert frames[-1].get_masses().tolist() == [3] and frames[-1].cell.rank == 0
    for frame in frames:
        del frame.arrays["velo"], frame.arrays["mass"]
    ase.io.write(carom.folder / "ase.xyz", frames)
    assert "3 rows of x, y, vx, vy, mass" in carom("diff", "run.xyz", "ase.xyz").stdout
