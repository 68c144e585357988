"""Help, the manual page, completion and usage errors."""
import os
import pty
import re
import select
import subprocess

import pytest

COMMANDS = ["run", "validate", "check", "diff", "sweep", "merge", "search", "fit",
            "query", "render", "examples",
            "schema"]


def options_of(carom, *command):
    return re.findall(r"^  (--[a-z-]+)", carom(*command, "--help").stdout, re.MULTILINE)


def test_version(carom):
    declared = re.search(r"carom VERSION (\S+)", (carom.root / "CMakeLists.txt").read_text())
    assert carom("--version").stdout == f"carom {declared[1]}\n"


def test_help_lists_the_commands_and_is_an_error_only_when_not_asked_for(carom):
    text = carom("--help").stdout
    assert re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE) == COMMANDS
    assert carom("help").stdout == carom(status=2).stderr == text


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example_and_its_options_are_documented(carom, command):
    text = carom(command, "--help").stdout
    assert carom("help", command).stdout == text
    assert f"carom {command}" in text.split("\nExamples:\n")[1]
    pages = "".join(page.read_text(encoding="utf-8") for page in carom.root.glob("docs/*.md"))
    assert [option for option in options_of(carom, command) if option not in pages] == []


def test_help_says_what_the_timestep_means_to_the_event_solver(carom):
    assert "only spaces the frames" in " ".join(carom("run", "-h").stdout.split())


@pytest.mark.parametrize("command", ["run", "check"])
def test_the_examples_run(carom, command):
    for name in ["two-hit-one-45.json", "scenarios/copy.json"]:
        carom.write(carom("examples", "two-hit-one-45").stdout, name)
    lines = re.findall(r"^  carom (.*)", carom(command, "--help").stdout, re.MULTILINE)
    assert lines
    for line in lines:
        carom(*line.split())


@pytest.mark.parametrize("words, message", [
    (["rum"], 'did you mean "run"?'),
    (["break.json"], "carom run break.json"),
    (["run"], "expected SCENARIO"),
    (["run", "a.json", "b.json"], 'unexpected argument "b.json"'),
    (["run", "a.json", "--timestpe=1"], 'did you mean "--timestep"?'),
    (["run", "a.json", "-x"], 'unknown option "-x"'),
    (["run", "a.json", "--duration"], "--duration needs a value"),
    (["run", "--summary=", "a.json"], "--summary needs a value"),
    (["run", "a.json", "--dt", "1", "--timestep", "2"], "more than once"),
    (["run", "a.json", "--verify=no"], "--verify takes no value"),
    (["run", "--", "--help"], "--help: cannot open"),
    (["diff", "a", "b", "--abs", "nan"], "finite"),
    (["diff", "a", "b", "--rel", "-1"], "negative"),
    (["check", ".", "--jobs", "1.5"], "whole number"),
    (["--completion", "fish"], "bash or zsh"),
])
def test_bad_usage_is_status_2(carom, words, message):
    done = carom(*words, status=2)
    assert message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("line, offered", [
    ("carom s", ["sweep", "search", "schema"]),
    ("carom --v", ["--version"]),
    ("carom run x.json --t", ["--trajectory", "--totals", "--timestep", "--threads"]),
    ("carom run x.json --impact s", ["simultaneous", "sequential"]),
    ("carom run --summary s", []),
])
def test_bash_completion(carom, line, offered):
    script = carom("--completion", "bash").stdout + f"""
        COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}; _carom; echo "${{COMPREPLY[@]}}" """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == offered


@pytest.mark.external
def test_zsh_completion(carom):
    carom.write(carom("--completion", "zsh").stdout, "functions/_carom")
    carom.write("fpath=($PWD/functions $fpath); autoload compinit; compinit -uD\n"
                'carom() { print -r "ran $*."; }; PS1=ready\n', ".zshrc")
    screen, terminal = pty.openpty()

    def await_text(text):
        shown = b""
        while text not in shown:
            assert select.select([screen], [], [], 30)[0], shown
            shown += os.read(screen, 4096)

    with subprocess.Popen(["zsh", "-di"], cwd=carom.folder, start_new_session=True,
                          env={**os.environ, "ZDOTDIR": str(carom.folder), "TERM": "vt100"},
                          stdin=terminal, stdout=terminal, stderr=terminal) as shell:
        try:
            await_text(b"ready")
            os.write(screen, b"carom che\t--imp\ther\t--jun\tfunctions/_c\t\n")
            await_text(b"ran check --impact hertz --junit functions/_carom.")
        finally:
            shell.kill()
            os.close(screen)
            os.close(terminal)


@pytest.mark.external
def test_the_manual_page_formats_cleanly_and_has_every_option(carom):
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], capture_output=True,
                          input=carom("--manual").stdout, text=True, check=True)
    assert done.stderr == ""
    for command in COMMANDS:
        assert f"carom {command}" in done.stdout
        assert all(option in done.stdout for option in options_of(carom, command))
