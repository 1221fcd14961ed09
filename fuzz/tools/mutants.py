"""Finds the possible mutants, and inserts them behind run-time switches.

One build then contains them all: `a < b` becomes `(MUTANT_ACTIVE(7) ? a <= b : a < b)`.
"""

import collections
import hashlib
import itertools
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from check_targets import SOURCE_DIRECTORIES
from clang.cindex import Cursor, CursorKind, Diagnostic, Index

FLIPPED = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
OFF_BY_ONE = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
OVERFLOW_CHECK = re.compile(r"overflow|int64_max|max_address|fits_|too_(large|high|many_(el|by))")
EARLY_EXIT = re.compile(r"\{?\s*(return|throw|continue|break)\b")
COMPILE_TIME_DECLARATION = re.compile(r"(static |inline )*constexpr\b|static_assert\b")


@dataclass
class Mutant:
    kind: str
    start: int
    end: int
    original: str
    replacement: str
    file: str = ""
    line: int = 0
    name: str = ""  # Stays the same when the code around it moves.


class Source:
    """Clang's offsets count bytes, so the text is decoded as one character per byte."""

    def __init__(self, path: Path) -> None:
        self.text = path.read_text(encoding="latin-1")

    def get_text(self, node: Cursor) -> str:
        return self.text[node.extent.start.offset : node.extent.end.offset]

    def make_mutant(self, kind: str, node: Cursor, replacement: str) -> Mutant:
        return Mutant(
            kind, node.extent.start.offset, node.extent.end.offset, self.get_text(node), replacement
        )

    def split_operands(self, node: Cursor) -> tuple[str, str, str]:
        """Returns the left operand, operator and right operand; the operator may be empty."""
        children = list(node.get_children())
        overloaded = node.kind == CursorKind.CALL_EXPR and node.spelling.startswith("operator")
        if len(children) < 2 or not (overloaded or node.kind == CursorKind.BINARY_OPERATOR):
            return "", "", ""
        left, right = self.get_text(children[0]), self.get_text(children[-1])
        between = self.text[children[0].extent.end.offset : children[-1].extent.start.offset]
        is_whole = left and right and left + between + right == self.get_text(node)
        return left, between.strip() if is_whole else "", right

    def find_node_mutants(self, node: Cursor) -> Iterator[Mutant]:
        left, operator, right = self.split_operands(node)
        if operator in FLIPPED:
            yield self.make_mutant(
                "comparison flipped", node, f"{left} {FLIPPED[operator]} {right}"
            )
        if operator in OFF_BY_ONE:
            yield self.make_mutant(
                "bound off by one", node, f"{left} {OFF_BY_ONE[operator]} {right}"
            )
        if operator in ("+", "-") and right == "1":
            yield self.make_mutant("bound off by one", node, f"{left} {operator} 0")

        children = list(node.get_children())
        if node.kind == CursorKind.CALL_EXPR and re.match(r"__builtin_\w+_overflow", node.spelling):
            yield self.make_mutant(
                "overflow check dropped", node, f"({self.get_text(node)}, false)"
            )
        elif node.kind == CursorKind.IF_STMT and len(children) >= 2:
            condition, body = children[-2:]
            if condition.kind.is_expression() and EARLY_EXIT.match(self.get_text(body)):
                kind = "overflow check" if OVERFLOW_CHECK.search(self.get_text(node)) else "check"
                if self.text[condition.extent.end.offset] == ")":  # Not a declaration.
                    yield self.make_mutant(f"{kind} dropped", condition, "false")
        elif node.kind in (CursorKind.FOR_STMT, CursorKind.WHILE_STMT):
            for condition in children[:-1]:
                left, operator, right = self.split_operands(condition)
                if operator == "<":
                    yield self.make_mutant("tail skipped", condition, f"{left} + 1 < {right}")
                elif operator == ">":
                    yield self.make_mutant("tail skipped", condition, f"{left} > {right} + 1")

    def find_subtree_mutants(self, node: Cursor) -> Iterator[Mutant]:
        children = list(node.get_children())
        text = self.get_text(node)
        if node.kind in (CursorKind.VAR_DECL, CursorKind.STATIC_ASSERT):
            if COMPILE_TIME_DECLARATION.match(text):
                return
        elif node.kind == CursorKind.IF_STMT and text.startswith("if constexpr"):
            children = children[1:]
        else:
            yield from self.find_node_mutants(node)
        for child in children:
            yield from self.find_subtree_mutants(child)


def find_declarations(node: Cursor, directories: tuple[str, ...]) -> Iterator[Cursor]:
    for child in node.get_children():
        if child.location.file and child.location.file.name.startswith(directories):
            if child.kind == CursorKind.NAMESPACE:
                yield from find_declarations(child, directories)
            else:
                yield child


def get_compile_flags(root: Path) -> list[str]:
    """Selects the standard library of the `g++` on the PATH, as cmake/clang.cmake does."""
    libgcc_path = subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True).strip()
    return [
        "-std=c++23",
        f"--gcc-install-dir={Path(libgcc_path).parent}",
        f"-I{root}/include",
        f"-I{root}/src",
        "-DHWY_COMPILE_ONLY_STATIC",
    ]


def find_mutants(root: Path) -> list[Mutant]:
    """Parses each source file on its own, so the result does not depend on the unity groups."""
    directories = tuple(f"{root / directory}/" for directory in SOURCE_DIRECTORIES)
    flags = get_compile_flags(root)
    found: dict[tuple[str, int, int, str], Mutant] = {}
    seen = set()
    paths = [path for directory in directories for path in Path(directory).rglob("*.cpp")]
    for path in sorted(paths):
        unit = Index.create().parse(path, flags)
        for diagnostic in unit.diagnostics:
            if diagnostic.severity >= Diagnostic.Error:
                raise RuntimeError(diagnostic.format())
        for function in find_declarations(unit.cursor, directories):
            file = Path(function.location.file.name)
            if (location := (file, function.extent.start.offset)) in seen:
                continue
            seen.add(location)
            source = Source(file)
            for mutant in source.find_subtree_mutants(function):
                mutant.file = str(file.relative_to(root))
                mutant.line = source.text.count("\n", 0, mutant.start) + 1
                found[mutant.file, mutant.start, mutant.end, mutant.replacement] = mutant

    uses: collections.Counter[tuple[str, str]] = collections.Counter()
    for _, mutant in sorted(found.items()):
        mutant.name = " ".join(f"{mutant.original} => {mutant.replacement}".split())
        uses[mutant.file, mutant.name] += 1
        if (count := uses[mutant.file, mutant.name]) > 1:
            mutant.name += f" #{count}"
    return list(found.values())


def sample_mutants(mutants: list[Mutant], count: int) -> list[Mutant]:
    """Samples evenly over the kinds, by a hash of the name, so that an edit changes few choices."""
    kinds = collections.defaultdict(list)
    for mutant in sorted(mutants, key=lambda f: hashlib.sha1((f.file + f.name).encode()).digest()):
        kinds[mutant.kind].append(mutant)
    rounds = itertools.zip_longest(*(kinds[kind] for kind in sorted(kinds)))
    return [mutant for group in rounds for mutant in group if mutant][:count]


def insert_mutants(text: str, mutants: dict[int, Mutant]) -> str:
    """Only one mutant is active at a time, so nested ones go in the unmutated branch."""
    edits = []
    for mutant_id, mutant in mutants.items():
        size = mutant.end - mutant.start
        cast = "static_cast<bool>" if mutant.kind.endswith("dropped") else ""
        opening = f"(MUTANT_ACTIVE({mutant_id}) ? ({mutant.replacement}) : {cast}("
        edits += [
            (mutant.start, 1, -size, mutant_id, opening),
            (mutant.end, 0, size, -mutant_id, "))"),
        ]
    for position, *_, insertion in sorted(edits, reverse=True):
        text = text[:position] + insertion + text[position:]
    return '#include "mutation_runtime.hpp"\n' + text
