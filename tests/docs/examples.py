"""Finds the examples of the manual. As a script, writes those that are files to a directory."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def find_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def find_files():
    """A block whose first line is a comment with a file's name, and each whole C++ program."""
    for page in PAGES:
        for number, block in enumerate(find_blocks(page, "cpp") + find_blocks(page, "python")):
            if named := re.match(r"(?://|#) (\w+\.(?:cpp|hpp|py))\n", block):
                yield named[1], block
            elif "int main(" in block:
                yield f"{page.stem.replace('-', '_')}_example_{number}.cpp", block


if __name__ == "__main__":
    output_directory = Path(sys.argv[1])
    output_directory.mkdir(exist_ok=True)
    for name, text in find_files():
        path = output_directory / name
        if not path.exists() or path.read_text() != text:  # Avoids a rebuild.
            path.write_text(text)
    programs = [Path(name).stem for name, _ in find_files() if name.endswith(".cpp")]
    print(*programs, sep=";", end="")
