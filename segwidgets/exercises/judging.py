"""What a check is written with: call the student's function, then say what the result should be."""

import dis
import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import numpy as np

Judge = Callable[["Answer"], None]
CHECKS: dict[str, Judge] = {}
# All that a body of `...`, `pass` or a docstring compiles to.
_IDLE = {"RESUME", "NOP", "LOAD_CONST", "LOAD_COMMON_CONSTANT", "RETURN_VALUE", "RETURN_CONST"}


def exercise(number: str) -> Callable[[Judge], Judge]:
    """Register a function as the check of an exercise."""
    return lambda judge: CHECKS.setdefault(number, judge)


class NotStarted(Exception):
    """The function is still the blank that the lesson gave."""


@dataclass
class Wrong(Exception):
    evidence: str
    hint: str


@dataclass
class Call:
    """One call of the student's function. `args` are the copies that it was given, as it left them."""

    text: str
    args: tuple[Any, ...]
    value: Any = None

    def require(self, holds: Any, expected: str, hint: str, actual: str | None = None) -> None:
        """Fail unless `holds`. `expected` and `actual` are words; `actual` defaults to the value."""
        if not holds:
            rows = {"Input": self.text, "Expected": expected, "Actual": actual or _show(self.value)}
            lines = (f"{name + ':':10}{indent(text, ' ' * 10).lstrip()}" for name, text in rows.items())
            raise Wrong("\n".join(lines), hint)

    def expect(
        self, expected: Any, hint: str, mistakes: Mapping[str, Any] | None = None, tolerance: float = 1e-6
    ) -> None:
        """Fail unless the value is `expected`. `mistakes` maps a hint to the value that its mistake gives."""
        if not same(self.value, expected, tolerance):
            fitting = (text for text, value in (mistakes or {}).items() if same(self.value, value, tolerance))
            self.require(False, _show(expected), next(fitting, hint))


class Answer:
    """The student's function. Calling it gives a `Call`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if not callable(function):
            raise TypeError("Give the function itself, by its name and with no brackets after it.")
        self.function = function
        self.calls: list[Call] = []

    def __call__(
        self, *args: Any, errors: Mapping[type, str] | None = None, may_return_none: bool = False
    ) -> Call:
        """Call it on copies of `args`. `errors` maps a kind of exception to its hint."""
        shown = [_show(arg) for arg in args]
        text = ", ".join(shown)
        if "\n" in text or len(text) > 70:
            text = "\n" + indent(",\n".join(shown), "  ")
        call = Call(f"{getattr(self.function, '__name__', 'function')}({text})", deepcopy(args))
        self.calls.append(call)
        try:
            call.value = self.function(*call.args)
        except NotImplementedError:
            raise NotStarted from None
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            where = f"It stopped at `{frames[0].line}`." if frames else "Keep the arguments as given."
            hints = (hint for kind, hint in (errors or {}).items() if isinstance(error, kind))
            hint = next(hints, "Call your function on this input in a new cell to see the whole error.")
            call.require(False, "no error", f"{hint} {where}", f"{type(error).__name__}: {error}")
        if call.value is None or call.value is ...:
            code = getattr(self.function, "__code__", None)
            if code and {step.opname for step in dis.get_instructions(code)} <= _IDLE:
                raise NotStarted
            call.require(may_return_none, "a result", "Nothing came back. Is a `return` missing?")
        return call

    def submit_to(self, judge: Judge) -> None:
        """Run a check. If it trips over a result, then that result was of the wrong kind."""
        try:
            judge(self)
        except (TypeError, ValueError, AttributeError, LookupError):
            if not self.calls:
                raise
            hint = "Compare the type and shape of your result with what the exercise asks for."
            self.calls[-1].require(False, "a result of another kind", hint)


def same(actual: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Whether two results agree. Lists, tuples and arrays are alike; numbers may differ by `tolerance`."""
    if isinstance(expected, set | str) or expected is None:
        return isinstance(actual, type(expected)) and actual == expected
    if isinstance(expected, dict):
        keys_agree = isinstance(actual, dict) and actual.keys() == expected.keys()
        return keys_agree and all(same(actual[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, list | tuple):
        sized = isinstance(actual, list | tuple) or np.ndim(actual) > 0
        pairs = zip(actual, expected, strict=True) if sized and len(actual) == len(expected) else None
        return pairs is not None and all(same(one, other, tolerance) for one, other in pairs)
    try:
        actual = np.asarray(actual, float)
    except (TypeError, ValueError):
        return False
    return actual.shape == np.shape(expected) and np.allclose(actual, expected, tolerance, tolerance)


def _show(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "rng"
    with np.printoptions(precision=4, suppress=True, threshold=150, legacy="1.25"):
        text = f"{value:.6g}" if isinstance(value, float) else getattr(value, "__name__", None) or repr(value)
    return text if len(text) < 900 else f"{text[:900]} ..."
