"""The scripts and the source on systems unlike the one that runs these tests."""
import os
import re
import shutil
import subprocess

import pytest


@pytest.fixture
def checkout(carom):
    """Runs a copy of the scripts, with shell functions of the test's own in place of programs."""
    for folder in ["tools", ".ci"]:
        shutil.copytree(carom.root / folder, carom.folder / folder)

    def run(script, *arguments, **programs):
        for name, body in programs.items():
            carom.write(f"#!/bin/sh\n{body}\n", f"bin/{name.replace('_', '-')}").chmod(0o755)
        path = f"{carom.folder}/bin:{os.environ['PATH']}"
        return subprocess.run([carom.folder / script, *arguments], capture_output=True, text=True,
                              env={**os.environ, "PATH": path})
    return run


def debian(lacks="nothing", install="true"):
    """A system on which nothing is installed yet."""
    return {"dpkg_query": "true", "sudo": 'exec "$@"', "cmake": "true",
            "apt_get": f'case "$*" in *install*) echo "apt-get $*"; {install};; esac',
            "apt_cache": f'case $2 in {lacks}) ;; *) echo "Candidate: 1";; esac'}


def test_build_needs_no_gnu_sed_and_passes_on_a_failure(checkout):
    done = checkout("tools/build", "all", **{
        **debian(), "sed": 'case "$*" in *--*) exit 1;; esac',
        "cmake": '[ "$1" = -S ] || { echo "Built target a"; echo "Building b"; exit 7; }'})
    assert done.returncode == 7
    assert done.stderr.endswith("\nBuilding b\n") and "Built target" not in done.stderr


def test_build_installs_again_only_when_the_list_of_packages_changes(carom, checkout):
    assert "Installing" in checkout("tools/build", "all", **debian()).stderr
    assert checkout("tools/build", "all").stderr == ""
    os.utime(carom.folder / "build/configured", (0, 0))
    assert "Installing" in checkout("tools/build", "all").stderr


@pytest.mark.parametrize("system, pytest_options", [
    (debian(), ""), (debian(lacks="chromium*"), "--ignore=tests/cli/test_replay_page.py"),
    (debian(install='case "$*" in *chromium*) exit 100;; esac'), None)])
def test_ci_goes_on_without_a_browser_only_where_there_is_none_to_install(
        carom, checkout, system, pytest_options, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    carom.write('#!/bin/sh\necho "testing with [$PYTEST_ADDOPTS]"; exit 1\n', "tools/test")
    reached = re.search(r"testing with \[(.*)\]", checkout(".ci/run", **system).stdout)
    assert (reached and reached[1]) == pytest_options


def test_the_source_avoids_what_libcxx_19_lacks(carom):
    """A guard for each change; `tools/same-bits libc++` is the whole proof."""
    lacking = re.compile(r"std::(jthread|stop_token|stop_source|osyncstream)\b")
    for path in carom.root.glob("src/**/*.[ch]pp"):
        source = path.read_text(encoding="utf-8")
        assert not lacking.search(source), path
        for target in re.findall(r"std::from_chars\([^;]*?, (\w+)\)", source):
            assert not re.search(rf"\b(double|float) {target} = ", source), path


def test_the_github_recipe_names_current_actions(carom):
    pages = "".join(page.read_text(encoding="utf-8") for page in carom.root.glob("docs/*.md"))
    used = re.findall(r"actions/([a-z-]+)@v(\d+)", pages)
    oldest = {"checkout": 5, "upload-artifact": 6}
    assert used and all(int(version) >= oldest[action] for action, version in used)
