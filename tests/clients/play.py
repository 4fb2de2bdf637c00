#!/usr/bin/env python3
"""Plays turns of a scripted model through real agent clients, wired by `kbcheck init`.

    play.py BIN [CLIENT...]

BIN holds the three executables. Each client is installed from npm once, and runs with an empty home
where loopback is the only network. This needs Linux, git and npm.
"""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from catalogue import CLIENTS, Client
from model import Call, Model, Step

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kbcheck-clients"
ROUGH = "# 標題\n\n你好,世界.\n\n[x](gone.md)\n"
FORMATTED = "你好，世界。"
GIT = "git -c user.name=Test -c user.email=test@example.com"


@dataclass
class Play:
    name: str
    # The model must be asked for each of these, and for no more. So one after a text shows a block.
    steps: list[Step]
    # A shell script that runs in the committed KB before the client.
    setup: str = ""
    flags: str = ""
    is_formatted: bool = False
    optional_hooks: str = "guard,context"


def plays(name: str, client: Client, kb: Path) -> Iterator[Play]:
    write, repair = client.write(str(kb / "c.md"), ROUGH), client.shell("perl -pi -e s/gone.md/a.md/ c.md")
    yield Play("an edit, a block, a repair and a pass", [write, "Done.", repair, "Repaired."], is_formatted=True)
    by_shell = client.shell(f"cat >c.md <<'END'\n{ROUGH.replace('gone', 'a')}END")
    yield Play("a page that the shell writes is formatted", [by_shell, "Done."], is_formatted=True)
    if name == "copilot":
        finish = Call("task_complete", {"summary": "Done."})
        yield Play("autopilot is held", [write, finish, repair, finish], flags="--autopilot")
    if name == "claude":
        dodge = client.shell("""printf '[rules]\\nlink-broken = "off"\\n' >>kbcheck.toml""")
        yield Play("a dodge blocks once", [write, dodge, "Done.", "It stays."], optional_hooks="context")
        theirs = f"git switch -qc theirs; echo '[x](gone.md)' >>a.md; {GIT} commit -qam Theirs; git switch -q main; sleep 1"
        yield Play("a checkout does not block", [client.shell("git checkout theirs"), "Done."], theirs)
        yield Play("a pull does not block", [client.shell("git pull . theirs"), "Done."], theirs)


def run(name: str, play: Play, programs: Path, scratch: Path) -> bool:
    client, kb, home = CLIENTS[name], scratch / "kb", scratch / "home"
    with Model(play.steps) as model:

        def filled(text: str) -> str:
            return text.replace("$URL", f"http://127.0.0.1:{model.server_port}").replace("$KB", str(kb))

        files = {home / file: filled(text) for file, text in client.home_files.items()}
        for file, text in (files | {kb / "a.md": "# A\n", kb / "kbcheck.toml": "", home / ".keep": ""}).items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        folders = [programs, CACHE / name / "node_modules/.bin", CACHE / "node/node_modules/node/bin", "/usr/bin", "/bin"]
        environment = {"HOME": str(home), "PATH": ":".join(map(str, folders)), "LANG": "C.UTF-8", "SHELL": "/bin/bash"}
        environment |= {key: filled(value) for key, value in client.environment.items()}
        prepare = f"git init -qb main; kbcheck init --agent {name} --with {play.optional_hooks}; git add -A; {GIT} commit -qm Start; {play.setup}"
        subprocess.run(["sh", "-ec", prepare], cwd=kb, env=environment, check=True, capture_output=True)
        command = ["timeout", "--kill-after=5", "120", *shlex.split(f"{client.command} {play.flags}")]
        done = subprocess.run(command, cwd=kb, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        model.shutdown()
    is_told = len(model.requests) > 1 and FORMATTED in model.requests[1] and FORMATTED in (kb / "c.md").read_text(encoding="utf-8")
    is_right = len(model.requests) == len(play.steps) and (is_told or not play.is_formatted)
    print(f"{'ok' if is_right else 'FAILED'}: {name}: {play.name}", flush=True)
    if not is_right:
        print(f"  {len(model.requests)} of {len(play.steps)} steps; told of the formatting: {is_told}\n{done.stdout[-800:]}{done.stderr[-800:]}")
    return is_right


def install(name: str, package: str) -> None:
    if not (CACHE / name / "node_modules").exists():
        (CACHE / name).mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--prefix", CACHE / name, package], check=True)


def main(programs: Path, names: list[str]) -> int:
    if [interface for _, interface in socket.if_nameindex()] != ["lo"]:
        install("node", "node@22")
        for name in names:
            install(name, CLIENTS[name].package)
        offline = Path(__file__).resolve().parent.parent / "offline.py"
        return subprocess.run([sys.executable, offline, sys.executable, "-B", __file__, programs, *names], check=False).returncode
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder) / "play"
        for name in names:
            for play in plays(name, CLIENTS[name], scratch / "kb"):
                outcomes.append(run(name, play, programs, scratch))
                shutil.rmtree(scratch)
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(CLIENTS):
        sys.exit(f"{__doc__}\nThe clients are {', '.join(CLIENTS)}.")
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(CLIENTS)))
