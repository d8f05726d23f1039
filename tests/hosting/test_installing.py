"""Installing outside the checkout. The Dockerfile is replayed command by command, since no engine is at hand."""

import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request

import pytest

from tests.harness import ROOT, Dashboard, free_port, program

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
KEPT_VARIABLES = ("PIP_*", "*_proxy", "*_PROXY", "SSL_*", "OPENBLAS_*")


def build_context(folder):
    """What .dockerignore lets in."""
    folder.mkdir()
    for name in re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def replay(root, port):
    """Returns the image's environment, command and health check, with its paths moved under `root`."""
    text = re.sub(r"(?<![\w.])/(opt/walkscope|data|source)\b", rf"{root}/\1", DOCKERFILE)
    kept = {
        name: value for name, value in os.environ.items() if any(fnmatch.fnmatch(name, each) for each in KEPT_VARIABLES)
    }
    environment = kept | {"PATH": f"{sys.base_prefix}/bin:/usr/bin:/bin", "HOME": str(root), "PIP_COMPILE": "0"}
    folder, found = root, {}
    for instruction, rest in re.findall(r"^([A-Z]+) (.*)$", text, re.MULTILINE):
        match instruction:
            case "FROM":
                folder = root
            case "WORKDIR":
                folder = build_context(root / "source")
            case "ENV":
                name, value = rest.split("=", 1)
                environment[name] = value.replace("$PATH", environment["PATH"])
            case "ARG":
                environment["DATASETS"] = "karate"
            case "RUN" if not rest.startswith("useradd"):  # that would change this machine's users
                subprocess.run(["sh", "-c", rest], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
            case "CMD" | "HEALTHCHECK":
                command = rest[rest.index("[") :].replace("8050", str(port)).replace("0.0.0.0", "127.0.0.1")
                found[instruction] = json.loads(command)
    return environment, found["CMD"], found["HEALTHCHECK"]


@pytest.mark.timeout(900)
@pytest.mark.skipif(sys.platform != "linux", reason="the image is Linux")
@pytest.mark.slow
def test_the_image_and_a_git_address_install_and_run_the_main_job(tmp_path):
    port = free_port()
    environment, command, health_check = replay(tmp_path, port)
    source = (tmp_path / "source").rename(tmp_path / "repository")
    (tmp_path / "app.py").write_text("raise SystemExit('the user’s own app.py was imported')")

    def run(*arguments):
        return subprocess.check_output(arguments, cwd=tmp_path, env=environment, text=True)

    in_image = ["env", "-i", *(f"{name}={value}" for name, value in environment.items()), "WALKSCOPE_DEMOS=0"]
    with Dashboard(tmp_path / "data", command=[*in_image, *command], cwd=tmp_path, port=port) as dashboard:
        run(*health_check)
        for asset in ("shell.css", "viewer/index.js", "icons/walk.svg"):
            assert (
                urllib.request.urlopen(f"{dashboard.url}assets/{asset}").read()
                == (ROOT / "assets" / asset).read_bytes()
            )
        for page in ("docs/tutorial.md", "docs/pictures/tutorial-home.webp", "CHANGELOG.md"):
            assert len(urllib.request.urlopen(f"{dashboard.url}help/{page}").read()) > 3000
    assert dashboard.process.returncode == 0
    assert "Papers to cite" in run("walkscope", "export", "karate", "report")

    git = [program("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        run(*git, *arguments)
    run("pip", "install", "--force-reinstall", "--no-deps", f"git+{source.as_uri()}")
    (tmp_path / "ring.csv").write_text("source,target\na,b\nb,c\nc,d\nd,e\ne,f\nf,a\n")
    run("walkscope", "add", "ring.csv", "--only", "spectrum")
    assert json.loads(run("walkscope", "info", "ring", "--json"))["relaxation_time"] == pytest.approx(2)
    (record,) = (tmp_path / "opt").rglob("walkscope-*.dist-info/RECORD")
    top_level = {line.split(",")[0].split("/")[0] for line in record.read_text().splitlines()}
    assert top_level - {"..", "__pycache__", record.parent.name} == {"walkscope", "graph_object.py"}


@pytest.mark.slow
def test_kernels_are_cached_with_the_data_when_nothing_else_is_writable(data_folder):
    script = """
import os
os.access = lambda path, mode, **options: mode != os.W_OK  # root may write anywhere, so permissions cannot show it
import numpy as np
from walkscope.alignment.costs import topological_costs
topological_costs(np.ones((2, 73), dtype=int), np.ones((2, 73), dtype=int))
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
    assert len(list((data_folder / "kernels").rglob("*.nbi"))) == 1
