"""Builds the released source, against its own library and against today's.

Both are debug builds into the checkout's target folder, which reuses the dependencies that the tests compiled.
"""

import shutil
import subprocess
import sys
from pathlib import Path

RELEASE = "d8763d0"
ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / "target"


def replace_in(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text, f"{path} lacks {old}"
    path.write_text(text.replace(old, new))


def unpack(name: str) -> Path:
    """Unpacks the release, with its `crates` folder and its binary renamed.

    Cargo knows a package by its path within the workspace. With the paths unchanged, it would take today's
    compiled code for the release's, or the reverse.
    """
    tree = TARGET / "release-guard" / name
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=tree, check=True)
    (tree / "crates").rename(tree / name)
    replace_in(tree / "Cargo.toml", '"crates/', f'"{name}/')
    replace_in(tree / name / "ousted-cli/Cargo.toml", 'name = "ousted"', f'name = "ousted-{name}"')
    return tree


def cargo(tree: Path, *arguments: str) -> None:
    """Shows cargo's messages only if it fails. Warnings, such as of a deprecated function, break nothing."""
    command = ["cargo", *arguments, "--quiet", "--target-dir", str(TARGET)]
    run = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{run.stderr}the released source in {tree} does not build")


def build_released_binary() -> Path:
    cargo(unpack("released"), "build", "--locked", "--package", "ousted-cli")
    return TARGET / "debug/ousted-released"


def check_released_source_against_todays_library() -> None:
    tree = unpack("relinked")
    command = tree / "relinked/ousted-cli"
    shutil.rmtree(tree / "relinked/ousted")
    replace_in(tree / "Cargo.toml", '"relinked/ousted", ', "")
    replace_in(command / "Cargo.toml", 'path = "../ousted", version = "0.1.0"', f"path = '{ROOT}/crates/ousted'")
    shutil.copy(ROOT / "Cargo.lock", tree)
    shutil.copytree(tree / "examples", command / "examples")
    cargo(tree, "check", "--bins", "--examples")
