"""Installs a pinned generator into the cache, once, and says where its programs are."""

import hashlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kbcheck-differential"


class ToolError(Exception):
    """A generator could not be installed or run."""


@dataclass(frozen=True)
class Tool:
    source: Literal["conda-forge", "PyPI", "npm", "Debian"]
    program: str
    packages: dict[str, str]

    def pins(self, separator: str) -> list[str]:
        return [name + separator + version for name, version in self.packages.items()]


@dataclass(frozen=True)
class Installed:
    program: Path
    version: str
    # Sites are built below it, so that Node finds the packages.
    folder: Path


def run(command: list[str], folder: Path) -> str:
    quiet = {"ASTRO_TELEMETRY_DISABLED": "1", "DO_NOT_TRACK": "1", "NO_UPDATE_NOTIFIER": "1", "CI": "1"}
    done = subprocess.run(
        ["nice", "-n", "10", *command],
        cwd=folder,
        env=os.environ | quiet | {"LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace", check=False
    )
    if done.returncode != 0:
        raise ToolError(f"`{' '.join(command)}` failed in {folder}:\n{done.stdout[-3000:]}")
    return done.stdout


def install(tool: Tool) -> Installed:
    version = " ".join(tool.pins("@"))
    folder = CACHE / "tools" / f"{tool.program}-{hashlib.sha256(version.encode()).hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)

    on_path = shutil.which(tool.program)
    if on_path and tool.source in ("conda-forge", "Debian"):
        question = "version" if tool.program == "hugo" else "--version"
        return Installed(Path(on_path), run([on_path, question], folder).strip(), folder)

    programs = folder / ("node_modules/.bin" if tool.source == "npm" else "env/bin")
    finished = folder / "installed"
    if not finished.exists():
        for command in install_commands(tool):
            run(command, folder)
        finished.touch()
    return Installed(programs / tool.program, version, folder)


def install_commands(tool: Tool) -> list[list[str]]:
    match tool.source:
        case "conda-forge":
            return [["micromamba", "create", "-y", "-p", "./env", "-c", "conda-forge", *tool.pins("=")]]
        case "PyPI":
            return [[sys.executable, "-m", "venv", "env"], ["env/bin/pip", "install", *tool.pins("==")]]
        case "npm":
            return [["npm", "install", "--prefix", ".", "--no-audit", "--no-fund", *tool.pins("@")]]
        case "Debian":
            raise ToolError(f"{tool.program} is not on PATH: apt-get install {' '.join(tool.packages)}")
