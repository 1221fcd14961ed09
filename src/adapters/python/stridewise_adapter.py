"""Makes a Stridewise adapter from a description of a Python library.

Each operation and query is a line of Python. The same line runs the case and, with its arguments
written in, reproduces a finding. docs/adapters.md lists the names that a line may use.
"""

from __future__ import annotations

import ast
import json
import math
import operator
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

Message = dict[str, Any]
CodeTemplate = str | Callable[..., Any]

# An odd factor spreads a value over every byte of its item, so that a half-copied item shows.
_MULTIPLIER = 0x9E3779B97F4A7C15
_MAX_RANK_PLUS_ONE = 65
_VIEW_FIELDS = {"shape", "strides", "offset", "c_contiguous", "f_contiguous", "required_size"}


def _to_builtin(value: Any) -> Any:
    """Converts a library's own array or integer type for JSON."""
    return value.tolist() if hasattr(value, "tolist") else operator.index(value)


to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_to_builtin).encode


class Unsupported(Exception):
    """Raise this where a case cannot be run on the library."""


class _LibraryError(Exception):
    """An exception of the library, with the status that the reply gets."""

    def __init__(self, status: str, error: BaseException) -> None:
        super().__init__(f"{type(error).__name__}: {error}")
        self.status = status


def _is_adapter_bug(error: Exception) -> bool:
    """Whether `Adapter._run` could not call a line, or the line itself has a misspelt name."""
    depth = len(list(traceback.walk_tb(error.__traceback__)))
    if isinstance(error, SyntaxError):
        return True
    return depth == 1 or (depth == 2 and isinstance(error, NameError | AttributeError))


@cache
def _get_factors(itemsize: int) -> tuple[Any, Any]:
    import numpy as np  # A library without data needs no NumPy.

    limit = 256**itemsize
    unsigned = np.dtype(f"u{itemsize}").type
    return unsigned(_MULTIPLIER % limit), unsigned(pow(_MULTIPLIER, -1, limit))


def _encode(values: Any, itemsize: int) -> Any:
    return ((values + 1).astype(f"u{itemsize}") * _get_factors(itemsize)[0]).view(f"i{itemsize}")


def _decode(items: Any, itemsize: int) -> list[int]:
    if getattr(items, "itemsize", None) != itemsize:
        actual_type = getattr(items, "dtype", type(items).__name__)
        raise TypeError(
            f"to_numpy must return an array of {itemsize}-byte items, not {actual_type}"
        )
    flat = items.reshape(-1).view(f"u{itemsize}")
    values: list[int] = (flat * _get_factors(itemsize)[1] - 1).tolist()
    return values


@cache
def _get_pattern(itemsize: int, modulus: int, length: int) -> Any:
    import numpy as np

    return _encode(np.arange(length) % modulus, itemsize)


def _make_data(count: int, itemsize: int, modulus: int) -> Any:
    if count <= 1 << 18:
        return _get_pattern(itemsize, modulus, 1 << 18)[:count].copy()
    import numpy as np

    return np.resize(_get_pattern(itemsize, modulus, modulus * (1 + (1 << 18) // modulus)), count)


@cache
def _encode_fill_value(itemsize: int, modulus: int) -> int:
    import numpy as np

    return int(_encode(np.array([modulus]), itemsize)[0])


def _make_axis_index(axis: int, item: object) -> tuple[object, ...]:
    """The index that applies `item` to one axis. An invalid axis gives too many indices."""
    full_slices = (slice(None),) * min(axis if axis >= 0 else -1 - axis, _MAX_RANK_PLUS_ONE)
    return (*full_slices, item, ...) if axis >= 0 else (..., item, *full_slices)


def _parse_index_item(item: Any) -> object:
    if isinstance(item, dict):
        return slice(item["start"], item["stop"], item["step"])
    return {"new_axis": None, "ellipsis": ...}.get(item, item)


def _make_arguments(op: Message, itemsize: int) -> Message:
    """The fields of an operation, and the same in forms that libraries take."""
    values = {name: tuple(v) if type(v) is list else v for name, v in op.items() if name != "op"}
    name = op["op"]
    if name == "as_strided":
        values["byte_strides"] = tuple(stride * itemsize for stride in op["strides"])
        values["byte_offset"] = op["offset"] * itemsize
    elif name == "slice":
        values["key"] = _make_axis_index(op["axis"], _parse_index_item(op))
    elif name == "select":
        values["key"] = _make_axis_index(op["axis"], op["index"])
    elif name == "unfold":
        axis = op["axis"]
        values["key"] = _make_axis_index(
            axis if axis >= 0 else axis - 1, slice(None, None, op["step"])
        )
    elif name == "index":
        # With an ellipsis, a single element stays a view.
        key = tuple(_parse_index_item(item) for item in op["items"])
        values["key"] = key if ... in key else (*key, ...)
    return values


def _make_literal(value: object) -> ast.expr:
    if isinstance(value, tuple):
        return ast.Tuple([_make_literal(entry) for entry in value])
    if isinstance(value, slice):
        parts = (value.start, value.stop, value.step)
        return ast.Slice(*(None if part is None else _make_literal(part) for part in parts))
    return ast.parse("..." if value is ... else repr(value), mode="eval").body


def _substitute_arguments(line: CodeTemplate, values: Message, **names: str) -> str:
    if not isinstance(line, str):
        raise Unsupported

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id in values:
                return _make_literal(values[node.id])
            return ast.Name(names.get(node.id, node.id))

        def visit_IfExp(self, node: ast.IfExp) -> Any:
            if any(isinstance(n, ast.Name) and n.id not in values for n in ast.walk(node.test)):
                return self.generic_visit(node)
            return self.visit(
                node.body if eval(ast.unparse(node.test), {}, values) else node.orelse
            )

    return ast.unparse(Substitution().visit(ast.parse(line)))


@cache
def _compile_line(line: str) -> Any:
    is_expression = isinstance(ast.parse(line).body[0], ast.Expr)
    return compile(line, line, "eval" if is_expression else "exec")


@dataclass
class Adapter:
    """A library. In place of a line, a function may take the same names as keyword arguments."""

    library: str
    version: str
    base: CodeTemplate
    ops: Mapping[str, CodeTemplate]
    describe: Callable[[Any, Any], Message]
    """From a view and its base: "shape", and whichever other fields of a reply the library has."""
    asks: Mapping[str, CodeTemplate] = field(default_factory=dict)
    to_numpy: Callable[[Any], Any] = lambda tensor: tensor
    refusals: tuple[type[BaseException], ...] = (ValueError, IndexError, OverflowError)
    """The library's errors for invalid arguments. Any other exception of it is a finding."""
    dialect: Message = field(default_factory=dict)
    imports: str = ""
    show: str = "print(x.shape)"
    unsupported: tuple[type[BaseException], ...] = ()
    """The exceptions that mean that the library does not implement a case."""

    def __post_init__(self) -> None:
        self.ops = {name.strip().lower(): line for name, line in self.ops.items()}
        self.asks = {name.strip().lower(): line for name, line in self.asks.items()}
        self._scope: Message = {}
        exec(self.imports, self._scope)

    def greeting(self) -> Message:
        return {
            "protocol": 1,
            "library": self.library,
            "version": self.version,
            "ops": list(self.ops),
            "asks": ["describe", *(query for query in self.asks if query != "address")],
            "itemsizes": [1, 2, 4, 8],
            **self.dialect,
        }

    def answer(self, case: Message) -> Message:
        reply: Message = {"id": case["id"], "status": "ok"}
        try:
            if case.get("want_snippet"):
                reply["snippet"] = self._make_snippet(case)
            if case.get("snippet_only"):
                raise Unsupported
            self._fill_reply(reply, case)
        except _LibraryError as error:
            reply.update(status=error.status, message=str(error))
        except Unsupported:
            reply["status"] = "unsupported"
        except Exception:
            reply.update(status="error", message=traceback.format_exc(limit=-2))
        return reply

    def serve(self) -> None:
        """Serves the protocol on the standard streams. What the library prints goes to stderr."""
        sys.stdout.flush()
        out = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        print(to_json(self.greeting()), file=out, flush=True)
        for line in filter(str.strip, sys.stdin):
            reply = self.answer(json.loads(line))
            try:
                text = to_json(reply)
            except TypeError as error:  # An exit would be reported as a crash of the library.
                message = f"the reply cannot be written as JSON: {error}"
                text = to_json({"id": reply["id"], "status": "error", "message": message})
            out.write(text + "\n")
            out.flush()

    def _run(self, line: CodeTemplate, values: Message) -> Any:
        try:
            if not isinstance(line, str):
                return line(**values)
            return eval(_compile_line(line), self._scope | values)
        except Unsupported:
            raise
        except self.unsupported:
            raise Unsupported from None
        except self.refusals as error:
            raise _LibraryError("rejected", error) from None
        except Exception as error:
            if _is_adapter_bug(error):
                raise
            raise _LibraryError("exception", error) from None

    def _apply_chain(
        self, x: Any, ops: list[Message], itemsize: int, reply: Message, at: str
    ) -> Any:
        for position, op in enumerate(ops):
            reply[at] = position
            values = _make_arguments(op, itemsize)
            values["x"] = x
            x = self._run(self.ops[op["op"]], values)
        reply.pop(at, None)
        return x

    def _convert_to_numpy(self, tensor: Any) -> Any:
        return self._run(partial(self.to_numpy, tensor), {})

    def _fill_reply(self, reply: Message, case: Message) -> None:
        itemsize, modulus, query = case["itemsize"], case["modulus"], case["ask"]
        values: Message = {"shape": tuple(case["shape"])}
        if not self.dialect.get("layout_only"):
            values["data"] = _make_data(math.prod(case["shape"]), itemsize, modulus)
        base = self._run(self.base, values)
        x = self._apply_chain(base, case["ops"], itemsize, reply, "at")
        values = {"x": x}
        if "source" in case:
            values["y"] = self._apply_chain(base, case["source"], itemsize, reply, "source_at")
        view = self.describe(x, base)
        if not _VIEW_FIELDS.issuperset(view):  # A misspelt field would never be compared.
            raise ValueError(
                f"describe returned {sorted(view)}; its fields are {sorted(_VIEW_FIELDS)}"
            )
        reply.update(view)

        if query == "read":
            result = self._convert_to_numpy(self._run(self.asks[query], values))
            reply["values"] = _decode(result, itemsize)
            # np.ascontiguousarray gives a scalar the shape (1), which counts as flat.
            reply["read_shape"] = result.shape
            if hasattr(result, "flags"):  # An array without strides, such as JAX's, has none.
                reply["read_contiguous"] = result.flags.c_contiguous
        elif query == "overlap":
            reply["overlap"] = bool(self._run(self.asks[query], values))
        elif query in ("write", "copy"):
            if query == "write":
                values["value"] = _encode_fill_value(itemsize, modulus)
            self._run(self.asks[query], values)
            reply["storage"] = _decode(self._convert_to_numpy(base), itemsize)
        elif query != "describe":
            raise ValueError(f"this adapter module has no ask {query!r}")
        elif "index" in case and "address" in self.asks:
            values["index"] = tuple(case["index"])
            reply["address"] = self._run(self.asks["address"], values)

    def _make_snippet(self, case: Message) -> str | None:
        """Its items hold plain values, which are easier to read."""
        lines = self.imports.splitlines()
        if not self.dialect.get("layout_only"):
            count, dtype = math.prod(case["shape"]), f"np.int{8 * case['itemsize']}"
            lines = list(dict.fromkeys(["import numpy as np", *lines]))
            data = f"np.arange({min(count, case['modulus'])}, dtype={dtype})"
            lines.append(
                f"data = np.resize({data}, {count})"
                if count > case["modulus"]
                else f"data = {data}"
            )
        query = "address" if "index" in case and "address" in self.asks else case["ask"]
        try:
            lines.append(
                "base = " + _substitute_arguments(self.base, {"shape": tuple(case["shape"])})
            )
            for name, ops in (("x", case["ops"]), ("y", case.get("source"))):
                for i, op in enumerate(ops or []):
                    values = _make_arguments(op, case["itemsize"])
                    line = _substitute_arguments(
                        self.ops[op["op"]], values, x=name if i else "base"
                    )
                    lines.append(f"{name} = {line}")
                if ops == []:
                    lines.append(f"{name} = base")
            if query == "describe":
                return "\n".join([*lines, self.show])
            values = {"value": case["modulus"], "index": tuple(case.get("index", ()))}
            line = _substitute_arguments(self.asks[query], values)
        except Unsupported:
            return None
        lines += [line, "print(base)"] if query in ("write", "copy") else [f"print({line})"]
        return "\n".join(lines)
