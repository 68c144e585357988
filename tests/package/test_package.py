"""The installed package, and the outside project of docs/library.md."""
import json
import re
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.external


def shell(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def library_page(carom):
    return (carom.root / "docs/library.md").read_text(encoding="utf-8")


def blocks(carom, language):
    return re.findall(f"```{language}\n(.*?)```", library_page(carom), re.DOTALL)


def assert_the_example_works(carom, marker, *definitions):
    [lists] = [block for block in blocks(carom, "cmake") if marker in block]
    carom.write(lists, "example/CMakeLists.txt")
    carom.write(blocks(carom, "cpp")[0], "example/main.cpp")
    build = carom.folder / "example/build"
    shell("cmake", "-S", build.parent, "-B", build, *definitions)
    shell("cmake", "--build", build, "--parallel", "2")
    assert shell(build / "example") == blocks(carom, "text")[0]


def assert_the_main_job_runs(prefix):
    scenario = prefix / "share/carom/scenarios/two-hit-one-45.json"
    assert shell(prefix / "bin/carom", "run", scenario, cwd="/").startswith("t,id,x,y,vx,vy\n0,")
    assert "(expect, baseline)" in shell(prefix / "bin/carom", "check", scenario, cwd="/")


@pytest.fixture
def prefix(carom):
    """An installation, moved from where it was made."""
    shell("cmake", "--install", carom.binary.parent, "--prefix", carom.folder / "made")
    return (carom.folder / "made").rename(carom.folder / "moved here")


def test_an_installation_is_complete(carom, prefix):
    assert_the_main_job_runs(prefix)
    for path, printed_by in [("man/man1/carom.1", ["--manual"]),
                             ("bash-completion/completions/carom", ["--completion", "bash"]),
                             ("zsh/site-functions/_carom", ["--completion", "zsh"]),
                             ("carom/scenario.schema.json", ["schema"])]:
        assert (prefix / "share" / path).read_text(encoding="utf-8") == carom(*printed_by).stdout
    assert json.loads(shell(prefix / "bin/carom", "examples", "two-hit-one-45", cwd="/"))["bodies"]

    public = re.findall(r'#include "(.*)"', (prefix / "include/carom/carom.hpp").read_text())
    assert sorted(public) == sorted(re.findall(r"^\| `(carom/.*?)`", library_page(carom), re.M))
    assert not (prefix / "include/carom/cli").exists()


def test_an_outside_project_finds_the_package(carom, prefix):
    assert_the_example_works(carom, "find_package", f"-DCMAKE_PREFIX_PATH={prefix}")


def test_a_program_written_for_release_1_still_works(carom, prefix):
    build = carom.folder / "build"
    shell("cmake", "-S", carom.root / "tests/release1/library", "-B", build,
          f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", build)
    shell(build / "example")


def test_the_library_goes_into_a_shared_object_without_the_picture_libraries(carom, prefix):
    carom.write("""
        cmake_minimum_required(VERSION 3.18)
        project(module CXX)
        find_package(carom 1 REQUIRED)
        add_library(module SHARED module.cpp)
        target_link_libraries(module PRIVATE carom::carom)
        """, "module/CMakeLists.txt")
    carom.write("""
        #include <carom/carom.hpp>
        extern "C" double end_of(const char* path) {
            return carom::Simulation().run(carom::load_scene(path)).time;
        }
        """, "module/module.cpp")
    build = carom.folder / "module/build"
    shell("cmake", "-S", build.parent, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", build)
    scenario = carom.write({"simulation": {"duration": 0.25}, "bodies": [{
        "position": [0, 0, 0], "shape": {"type": "tetrahedron", "edge": 1}}]})
    # In a process of its own, since a module that fails may take its process with it.
    assert shell(sys.executable, "-c", "import ctypes, sys; f = ctypes.CDLL(sys.argv[1]).end_of;"
                 "f.restype = ctypes.c_double; print(f(sys.argv[2].encode()))",
                 build / "libmodule.so", scenario) == "0.25\n"

    [targets] = prefix.glob("lib*/**/carom-targets.cmake")
    assert "Qhull::qhull_r" in targets.read_text()  # conda-forge exports no other
    assert "cairo" not in targets.read_text().lower()


def test_an_outside_project_fetches_the_library(carom):
    # A repository of the tree as it is now, so that what is not yet committed is tested too.
    clone = carom.folder / "clone"
    for folder in ["src", "tools/cmake"]:
        shutil.copytree(carom.root / folder, clone / folder)
    shutil.copy(carom.root / "CMakeLists.txt", clone)
    shell("git", "init", "--initial-branch=main", clone)
    shell("git", "add", ".", cwd=clone)
    shell("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
          "-c", "commit.gpgsign=false", "commit", "-m", "Snapshot", cwd=clone)
    assert_the_example_works(carom, "FetchContent", f"-DCAROM_REPOSITORY={clone.as_uri()}",
                             "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON")


def test_the_deb_and_the_tarball_hold_a_working_carom(carom):
    shell("cpack", "--config", carom.binary.parent / "CPackConfig.cmake", "-B", carom.folder)
    [deb] = carom.folder.glob("carom_*.deb")
    assert "libc6" in shell("dpkg-deb", "--field", deb, "Depends")
    shell("dpkg-deb", "--extract", deb, carom.folder / "deb")
    assert_the_main_job_runs(carom.folder / "deb/usr")
    assert (carom.folder / "deb/usr/share/zsh/vendor-completions/_carom").exists()

    [tarball] = carom.folder.glob("carom-*.tar.gz")
    shutil.unpack_archive(tarball, carom.folder / "tar")
    [unpacked] = (carom.folder / "tar").iterdir()
    assert_the_main_job_runs(unpacked)
    assert (unpacked / "share/man/man1/carom.1").exists()
