"""Exercises that check themselves. Lesson 5's checks are in `lesson05`, and so on."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from IPython.display import Markdown

from .judging import CHECKS, Answer, NotStarted, Wrong

__all__ = ["check", "solution", "when_right"]

_LOOKS = {"not started": ("○", "#888888"), "wrong": ("✗", "#d55e00"), "right": ("✓", "#009e73")}


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found. `state` is "not started", "wrong" or "right"; only "right" counts as true."""

    state: str
    headline: str
    evidence: str = ""
    hint: str = ""

    def __bool__(self) -> bool:
        return self.state == "right"

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.headline, self.evidence, self.hint]))

    def _repr_html_(self) -> str:
        mark, color = _LOOKS[self.state]
        evidence = self.evidence and f'<pre style="margin: 6px 0">{escape(self.evidence)}</pre>'
        hint = re.sub("`(.+?)`", r"<code>\1</code>", escape(self.hint))
        return (
            f'<div style="border-left: 5px solid {color}; padding: 4px 12px">'
            f"<b>{mark} {escape(self.headline)}</b>{evidence}<div>{hint}</div></div>"
        )


def check(number: str, function: Callable[..., Any]) -> Verdict:
    """Try `function` as the answer to an exercise, such as "5.1", on several inputs."""
    judge, answer = _find(number), Answer(function)
    try:
        answer.submit_to(judge)
    except NotStarted:
        hint = f'Fill in the function, then run this cell again. Stuck? Run `solution("{number}")`.'
        return Verdict("not started", f"Exercise {number}: not started.", hint=hint)
    except Wrong as wrong:
        return Verdict("wrong", f"Exercise {number}: not right yet.", wrong.evidence, f"Hint: {wrong.hint}")
    return Verdict("right", f"Exercise {number}: right, on all {len(answer.calls)} inputs tried.")


def when_right(number: str, function: Callable[..., Any], otherwise: Any = None) -> Any:
    """`function` if it passes its check, and `otherwise` until then. Says which."""
    if check(number, function):
        print(f"Using your answer to exercise {number}.")
        return function
    print(f"Solve exercise {number} and run this cell again to see your own function at work.")
    return otherwise


def solution(number: str) -> Markdown:
    """One answer to an exercise, from the folder `solutions` beside the notebook."""
    _find(number)
    for path in sorted(Path("solutions").glob("*.py")):
        _, *parts = re.split(r"^# Exercise (\S+)$", path.read_text("utf-8"), flags=re.MULTILINE)
        if number in parts:
            return Markdown(f"```python\n{parts[parts.index(number) + 1].strip()}\n```")
    return Markdown(
        f"This copy of the course has no answer to exercise {number}: your teacher may be keeping it "
        "for later. Try something, however rough, and `check` will give you a hint."
    )


def _find(number: str) -> Callable[[Answer], None]:
    module = f"{__name__}.lesson{str(number).partition('.')[0]:0>2}"
    if find_spec(module):
        import_module(module)
    if number not in CHECKS:
        raise ValueError(f'There is no exercise {number!r}. Give its number in quotes, as in "5.1".')
    return CHECKS[number]
