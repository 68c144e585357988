"""Fixtures for the tests that drive the real binary, which CAROM names (default: build/carom)."""
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("CAROM", ROOT / "build" / "carom")).resolve()


class Carom:
    """Runs carom in a folder of the test's own."""

    root = ROOT
    binary = BINARY
    gallery = ROOT / "scenarios"

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, stdin=None, env=None, timeout=300):
        """Run it, require the exit status, and return the finished process."""
        done = subprocess.run([BINARY, *map(str, arguments)], cwd=self.folder, input=stdin or "",
                              env={**os.environ, **(env or {})}, capture_output=True,
                              encoding="utf-8", timeout=timeout)
        assert done.returncode == status, done.stderr or done.stdout
        return done

    def write(self, content, name="scenario.json"):
        """Save bytes, text, or anything else as JSON, and return the path."""
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def simulate(self, scenario, *options):
        """Run a scenario, given as a path or a dict; return its summary and final bodies by id."""
        path = self.write(scenario) if isinstance(scenario, dict) else scenario
        done = self("run", path, "--summary", "-", "--final", "final.json", *options)
        final = json.loads((self.folder / "final.json").read_text(encoding="utf-8"))
        return json.loads(done.stdout), {body["id"]: body for body in final["bodies"]}


@pytest.fixture
def carom(tmp_path):
    return Carom(tmp_path)
