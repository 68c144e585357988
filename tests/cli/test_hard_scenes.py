"""Scenes that strain a solver: each must end, verify, and meet its own expectations."""
from pathlib import Path

import pytest

SCENES = sorted((Path(__file__).parent.parent / "hard").glob("*.json"))


@pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)
def test_ends_without_fault(carom, scene):
    carom("run", scene, "--verify", "--summary", "-")
    carom("check", scene)


def test_a_body_set_on_top_of_another_ends_the_run(carom):
    def swap(second_place):
        return carom.write({
            "bodies": [{"id": "a", "position": [0, 0]}, {"id": "b", "position": [3, 0]}],
            "actions": [{"type": "set", "body": "a", "position": [3, 0], "at": 1},
                        {"type": "set", "body": "b", "position": second_place, "at": 1}]})

    carom("run", swap([0, 0]), "--verify", "--summary", "-")
    assert '"a" and "b" overlap' in carom("run", swap([3.5, 0]), "--summary", "-", status=3).stderr


def test_a_body_on_the_periodic_image_of_a_wall_is_refused(carom):
    scene = carom.write({"bounds": {"min": [0, 0], "max": [9, 9], "periodic": True},
                         "walls": [{"type": "polyline", "points": [[0.1, 3], [0.1, 6]]}],
                         "bodies": [{"position": [8.9, 4]}]})
    assert "overlaps the wall" in carom("validate", scene, status=2).stderr
