#!/usr/bin/env python3
"""Packs the npm packages: `pack.py FOLDER` reads the release archives in FOLDER, and writes beside them.

Each archive becomes a package for its platform. `kbcheck` depends on them all, and npm installs the one that fits.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((CHECKOUT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
PROGRAMS = ["kbcheck", "normalize_punctuation", "validate_kb"]


@dataclass
class Platform:
    target: str
    os: str
    cpu: str

    @property
    def package(self) -> str:
        return f"@kbcheck/{self.os}-{self.cpu}"

    @property
    def dependency(self) -> str:
        """It links no command, since npm 10 unlinks those of every optional package that it skips."""
        return f"{self.package}-programs" if self.os == "win32" else self.package


PLATFORMS = [
    Platform("x86_64-unknown-linux-gnu", "linux", "x64"),
    Platform("aarch64-unknown-linux-gnu", "linux", "arm64"),
    Platform("x86_64-apple-darwin", "darwin", "x64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64"),
]


def commands(files: list[str]) -> dict[str, str]:
    return {Path(file).stem: f"bin/{file}" for file in files}


def pack(name: str, programs: dict[str, Path], fields: dict[str, object], destination: Path) -> None:
    """`programs` gives the content of each file in the package's `bin`."""
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch)
        (package / "bin").mkdir()
        for file, source in programs.items():
            shutil.copyfile(source, package / "bin" / file)
            (package / "bin" / file).chmod(0o755)
        for file in ["README.md", "LICENSE"]:
            shutil.copyfile(CHECKOUT / file, package / file)
        manifest = {
            "name": name,
            **{key: CRATE[key] for key in ["version", "description", "license", "keywords"]},
            "preferUnplugged": True,
            **fields,
        }
        (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        subprocess.run(["npm", "pack", "--silent", "--pack-destination", destination], cwd=package, check=True)


def pack_platform(platform: Platform, archive: Path) -> None:
    fields: dict[str, object] = {"os": [platform.os], "cpu": [platform.cpu]}
    if platform.os == "linux":
        fields["libc"] = ["glibc"]
    files = [f"{name}.exe" if platform.os == "win32" else name for name in PROGRAMS]
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(archive) as content:
        content.extractall(scratch, [content.getmember(f"kbcheck/{file}") for file in files])
        programs = {file: Path(scratch, "kbcheck", file) for file in files}
        pack(platform.dependency, programs, fields, archive.parent)
        if platform.dependency != platform.package:
            # For those who have no `sh` to run the launcher.
            pack(platform.package, programs, fields | {"bin": commands(files)}, archive.parent)


def main(folder: Path) -> None:
    packed: dict[str, str] = {}
    for platform in PLATFORMS:
        archive = folder / f"kbcheck-v{CRATE['version']}-{platform.target}.tar.gz"
        if archive.exists():
            pack_platform(platform, archive)
            packed[platform.dependency] = CRATE["version"]
    if not packed:
        sys.exit(f"{folder} holds no archive of version {CRATE['version']}")
    launchers = dict.fromkeys(PROGRAMS, CHECKOUT / "npm/launcher.sh")
    pack("kbcheck", launchers, {"bin": commands(PROGRAMS), "optionalDependencies": packed}, folder)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
