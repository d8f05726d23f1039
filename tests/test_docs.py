"""The docs' examples run, and their tables of settings and commands are complete."""

import doctest
import inspect
import itertools
import re
import shlex
import subprocess

import pytest
from typer.main import get_command

from precompute.cli import command_line
from tests.harness import ROOT
from walkscope.settings import PREFIX, Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


MANUAL = {page.stem: text for page in PAGES if EXAMPLE.search(text := page.read_text())}
RELEASED = {
    f"{release.stem}-{section.split()[0]}": section
    for release in sorted((ROOT / "tests" / "released").glob("*.md"))
    for section in release.read_text().split("\n## ")[1:]
}


@pytest.fixture
def run_examples(walkscope, tmp_path, monkeypatch):
    """Runs a page's examples. It returns each line of Python that printed, with what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(tmp_path / "nothing"))

    def run(page):
        printed, lines = [], []

        def record(*values, sep=" "):
            printed.append((lines[inspect.currentframe().f_back.f_lineno - 1 :], sep.join(map(str, values))))

        names, examples = {"print": record}, EXAMPLE.findall(page)
        assert examples
        for language, text in examples:
            if language == "python":
                lines[:] = text.splitlines()
                exec(text, names)
                continue
            for line in re.findall(r"^\$ (.*)$", text.replace("\\\n", ""), re.MULTILINE):
                if line.startswith("walkscope "):
                    walkscope(*shlex.split(line, comments=True)[1:])
                else:
                    subprocess.run(line, shell=True, check=True)
        return printed

    return run


@pytest.mark.slow
@pytest.mark.parametrize("page", RELEASED)
def test_the_examples_of_released_manuals_still_run(page, run_examples):
    run_examples(RELEASED[page])


@pytest.mark.parametrize("page", MANUAL)
def test_the_examples_print_what_their_comments_say(page, run_examples):
    wrong = []
    for (line, *later), printed in run_examples(MANUAL[page]):
        below = itertools.takewhile(lambda each: each.startswith("#"), later)
        promised = " ".join([line.partition("  # ")[2], *(each.removeprefix("#") for each in below)])
        if not doctest.OutputChecker().check_output(promised, printed, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE):
            wrong.append(f"{line}\n{printed}")
    assert not wrong, "\n".join(wrong)


def test_every_setting_and_command_is_described():
    described = set(re.findall(r"^\| `([A-Z_0-9]+)`", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE))
    assert described == {name.upper() for name in Settings.model_fields}
    mentioned = set(re.findall(rf"{PREFIX}([A-Z_0-9]+)", " ".join(page.read_text() for page in PAGES)))
    assert mentioned <= described
    manual = (ROOT / "docs" / "command-line.md").read_text()
    commands = [name for name, command in get_command(command_line()).commands.items() if not command.hidden]
    assert [name for name in commands if f"`{name}" not in manual] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_guide_calls_controls_by_their_names():
    """In the guide, what is bold is on screen, unless it is a sentence."""
    folders = [("pages", "*.py"), ("assets", "*.js"), ("walkscope", "*.py")]
    source = " ".join(path.read_text() for folder, ending in folders for path in (ROOT / folder).rglob(ending))
    guide = " ".join(" ".join(page.read_text().split()) for page in (ROOT / "docs" / "guide").glob("*.md"))
    names = {name for name in re.findall(r"\*\*(.+?)\*\*", guide) if name[-1] not in ".?"}
    assert len(names) > 100
    assert {name for name in names if f'"{name}' not in source} == set()
