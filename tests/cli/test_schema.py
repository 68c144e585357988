"""The schema says what the reader does, and the manual names every key."""
import copy
import json

import jsonschema
import pytest


@pytest.fixture
def schema(carom):
    return json.loads(carom("schema").stdout)


def properties_in(node):
    """Every key of the format, with its schema."""
    if isinstance(node, dict) and node.get("additionalProperties") is False:
        yield from node["properties"].items()
    for part in node.values() if isinstance(node, dict) else node:
        if isinstance(part, (dict, list)):
            yield from properties_in(part)


def test_it_is_draft_7_and_describes_every_key(schema):
    jsonschema.Draft7Validator.check_schema(schema)
    assert "draft-07" in schema["$schema"]
    keys = list(properties_in(schema))
    assert len(keys) > 150 and all(part["description"] for _, part in keys)


def test_the_manual_names_every_key_and_keyword(carom, schema):
    pages = ["scenarios.md", "moving.md", "shapes.md", "pool.md", "outputs.md", "regression.md"]
    manual = "".join((carom.root / "docs" / page).read_text(encoding="utf-8") for page in pages)
    words = set()
    for key, part in properties_in(schema):
        words |= {key.split(".")[0], *(w for w in part.get("enum", []) if isinstance(w, str))}
    assert [word for word in sorted(words) if f"`{word}`" not in manual] == []


def test_the_gallery_and_a_final_state_hold_to_it(carom, schema):
    validator = jsonschema.Draft7Validator(schema)
    for line in carom("examples").stdout.splitlines():
        path = carom.gallery / (line.split()[0] + ".json")
        validator.validate(json.loads(path.read_text(encoding="utf-8")))
    final = carom("run", carom.gallery / "pool/two-shots.json", "--duration", 0.1, "--final", "-")
    validator.validate(json.loads(final.stdout))


def single_changes(node):
    """Changes `node` in place in one way after another, and yields after each."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        value = node[key]
        if isinstance(value, (dict, list)):
            yield from single_changes(value)
        for other in [-1, 2.5, "what", [1], {"what": 1}]:
            node[key] = other
            yield
        node[key] = value


def test_the_reader_refuses_whatever_the_schema_does(carom, schema):
    scenario = {
        "dimensions": 2, "drag": 0.1,
        "simulation": {"solver": "step", "timestep": 0.1, "max_iterations": 9, "duration": 1},
        "bounds": {"min": [-9, -9], "max": [9, 9], "periodic": False, "friction": 0},
        "walls": [{"type": "pocket", "center": [5, 5], "radius": 1}],
        "bodies": [{"position": {"distance": 4}, "shape": {"type": "box", "size": [1, 1]},
                    "mass": 1, "restitution": 1}],
        "layouts": [{"type": "row", "count": 2, "gap": 0}],
        "actions": [{"type": "strike", "body": "1", "speed": 1, "at": 0}],
        "expect": {"tolerance": 0, "summary": {"time": {"min": 0}}}}
    validator = jsonschema.Draft7Validator(schema)
    validator.validate(scenario)
    carom("validate", carom.write(scenario))

    invalid = [copy.deepcopy(scenario) for _ in single_changes(scenario)
               if not validator.is_valid(scenario)]
    paths = [carom.write(each, f"{index}.json").name for index, each in enumerate(invalid)]
    assert len(paths) > 150
    assert carom("validate", *paths, status=2).stdout == ""
