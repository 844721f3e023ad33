"""Holds the README and docs/ to what the program does. `.ci/docs` runs this.

Each fenced block is checked by its language:

    sh        Each command must succeed.
    console   So must each command after `$ `, and it must print the lines below it.
    python    It must run.
    text      A diagram or notation, which is not checked.
    others    The line above it is `<!-- from PATH -->`, and that file must hold the block, at any indentation.

The commands of a page run in one shell, which starts in the checkout. They run as printed, except that a scratch
folder stands in for `/tmp/`. Links must lead to a file and heading that exist.
"""

import argparse
import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = r"(?:.*\\\n)*.*\n"

#: The commands that do not run here, by a pattern for their start, and what runs them instead.
LEFT_OUT = {
    r"scripts/(install|count-languages)\b": "left to .ci/run",
    r"scripts/count-llvm-stores\b": "left to .ci/run, which runs it without timing",
    r"(SCOPTRIM_SEEDS=\S+ )?scripts/test\b": "left to .ci/run, which runs all tests with their usual seeds",
    r"pip install \.|python examples/onnx/trim_model\.py ": "left to .ci/packages",
    r"make -C capi |cc examples/c/loop_optimizer\.c ": "left to .ci/packages",
    r"(?s).*\$(POLYBENCH|GCC|PROJECT)\b": "not run in CI, since they need a checkout of another project",
    r"scripts/bench\b|cargo install .*--git |.*/tmp/csmith\b": "not run in CI, since they take too long",
    r"scripts/refresh-fixtures\b": "not run in CI, since it edits the checkout",
}


@dataclass
class Command:
    text: str
    line: int
    #: Where the page shows its output, if it does.
    listing: slice | None = None

    def left_out(self) -> str | None:
        return next((why for pattern, why in LEFT_OUT.items() if re.match(pattern, self.text)), None)


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text(encoding="utf-8")

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def place(self, line: int) -> str:
        return f"{os.path.relpath(self.path, PROJECT)}:{line}"

    def prose(self) -> str:
        return FENCED.sub(lambda block: "\n" * block[0].count("\n"), self.text)

    def anchors(self) -> set[str]:
        headings = re.findall(r"^#+ (.*)", self.prose(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def commands(self) -> Iterator[Command]:
        for block in FENCED.finditer(self.text):
            if block[1] == "sh":
                for found in re.compile(COMMAND).finditer(self.text, *block.span(2)):
                    if found[0].strip() and not found[0].startswith("#"):
                        yield Command(found[0], self.line_at(found.start()))
            elif block[1] == "console":
                for found in re.compile(rf"\$ ({COMMAND})((?:(?!\$ ).*\n)*)").finditer(self.text, *block.span(2)):
                    yield Command(found[1], self.line_at(found.start()), slice(*found.span(2)))
            elif block[1] == "python":
                yield Command(f"python3 -c {shlex.quote(block[2])}\n", self.line_at(block.start()))


def unindented(text: str) -> str:
    return "".join(f"\n{line.lstrip()}" for line in text.splitlines()) + "\n"


def unchecked_blocks(page: Page) -> Iterator[str]:
    for block in FENCED.finditer(page.text):
        place = page.place(page.line_at(block.start()))
        if block[1] == "console" and not block[2].startswith("$ "):
            yield f"{place}: a console block must start with a command"
        if block[1] in ("sh", "console", "python", "text"):
            continue
        origin = re.search(r"<!-- from (\S+) -->\n\Z", page.text[: block.start()])
        if not origin or not (PROJECT / origin[1]).is_file():
            yield f"{place}: this block needs `<!-- from PATH -->` above it, with a file that exists"
        elif unindented(block[2]) not in unindented((PROJECT / origin[1]).read_text(encoding="utf-8")):
            yield f"{place}: {origin[1]} does not hold this block"
    if "```" in page.prose():
        yield f"{page.place(1)}: a block is indented or not closed, and so is not checked"


def broken_links(page: Page) -> Iterator[str]:
    for line, text in enumerate(page.prose().splitlines(), 1):
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", text)):
            target = page.path.parent / file if file else page.path
            if not target.exists() or (anchor and anchor not in Page(target).anchors()):
                yield f"{page.place(line)}: the link to {file}#{anchor} leads nowhere"


def missing_scripts(page: Page) -> Iterator[str]:
    """Also of the commands that are left out."""
    for command in page.commands():
        for script in re.findall(r"\bscripts/[\w-]+", command.text):
            if not os.access(PROJECT / script, os.X_OK):
                yield f"{page.place(command.line)}: there is no {script}"
        if command.listing and command.left_out():
            yield f"{page.place(command.line)}: this command does not run here, so it cannot have a listing"


def environment_with(tool: Path, site: Path) -> dict[str, str]:
    """Lays out the command and the Python module in `site`, as `pip install --target` does with the wheel."""
    shutil.copytree(PROJECT / "python/scoptrim", site / "scoptrim")
    (site / "bin").mkdir()
    (site / "bin/scoptrim").symlink_to(tool)
    (site / "scoptrim-0.dist-info").mkdir()
    (site / "scoptrim-0.dist-info/METADATA").write_text("Name: scoptrim\nVersion: 0\n")
    inherited = {name: value for name, value in os.environ.items() if name not in ("CC", "CXX", "SCOPTRIM_FLAGS")}
    own = {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1", "CCACHE_DIR": str(site / "ccache")}
    return inherited | own | {"PATH": f"{site / 'bin'}:{os.environ['PATH']}"}


def run_commands(page: Page, environment: dict[str, str], updates: bool) -> Iterator[str]:
    """Yields the failures. A page ends at its first failing command, since later ones may need it."""
    commands = [command for command in page.commands() if not command.left_out()]
    with tempfile.TemporaryDirectory() as logs, tempfile.TemporaryDirectory() as scratch:
        script = "set -o pipefail\n" + "".join(
            f"{{ {command.text.replace('/tmp/', f'{scratch}/')}}} >{logs}/{index} 2>&1 || exit\n: >{logs}/{index}.ok\n"
            for index, command in enumerate(commands)
        )
        subprocess.run(["bash", "-c", script], cwd=PROJECT, env=environment, stdin=subprocess.DEVNULL, check=False)
        changes = []
        for index, command in enumerate(commands):
            log = Path(logs, str(index))
            printed = log.read_text(errors="replace").replace(f"{scratch}/", "/tmp/") if log.exists() else ""
            if not log.with_suffix(".ok").exists():
                yield f"{page.place(command.line)}: this command fails:\n{command.text}{printed}"
                break
            if command.listing and printed != page.text[command.listing]:
                changes.append((command.listing, printed))
                if not updates:
                    lines = (text.splitlines(keepends=True) for text in (page.text[command.listing], printed))
                    difference = "".join(difflib.unified_diff(next(lines), next(lines), "listed", "printed"))
                    yield f"{page.place(command.line)}: the listing differs; `.ci/docs --update` rewrites it\n{difference}"
    if updates and changes:
        text = page.text
        for listing, printed in reversed(changes):
            text = text[: listing.start] + printed + text[listing.stop :]
        page.path.write_text(text, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/docs")
    parser.add_argument("pages", nargs="*", type=Path, help="default: the README and all of docs/")
    parser.add_argument("--tool", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--update", action="store_true", help="rewrite the listings that differ")
    arguments = parser.parse_args()
    if not arguments.tool.is_file():
        parser.error(f"{arguments.tool} is missing: run `cargo build --release`")
    pages = [Page(path) for path in arguments.pages or [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]]

    failures: list[str] = []
    with tempfile.TemporaryDirectory() as site:
        environment = environment_with(arguments.tool, Path(site))
        for page in pages:
            failures += [*unchecked_blocks(page), *broken_links(page), *missing_scripts(page)]
            failures += run_commands(page, environment, arguments.update)

    by_fate: dict[str | None, list[Command]] = defaultdict(list)
    for command in (command for page in pages for command in page.commands()):
        by_fate[command.left_out()].append(command)
    own = by_fate.pop(None, [])
    for why, commands in by_fate.items():
        print(f"Commands {why}:")
        print("".join(f"  {line}\n" for line in sorted({command.text.splitlines()[0] for command in commands})), end="")
    for failure in failures:
        print(f"FAILED: {failure}", file=sys.stderr)
    listings = sum(command.listing is not None for command in own)
    print(f"{len(pages)} pages with {len(own)} commands to run and {listings} listings: {len(failures)} failures")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
