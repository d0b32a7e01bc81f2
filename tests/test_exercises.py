"""What a student is told, whatever they hand to `check`."""

import numpy as np
import pytest

from segwidgets.exercises import check, solution, when_right
from segwidgets.exercises.judging import Answer, same


def means(labels, image):
    return [image[labels == k].mean(axis=0).tolist() for k in range(labels.max() + 1)]


def blank(labels, image):
    """A docstring alone."""


def scaffold(labels, image):
    labels.max()
    raise NotImplementedError


def forgets_to_return(labels, image):
    means(labels, image)


def crashes(labels, image):
    return labels[99]


@pytest.mark.parametrize(
    ("function", "state", "words"),
    [
        (means, "right", "3 inputs"),
        (blank, "not started", 'solution("5.3")'),
        (scaffold, "not started", "not started"),
        (forgets_to_return, "wrong", "`return` missing"),
        (crashes, "wrong", "It stopped at `return labels[99]`"),
        (lambda labels: 0, "wrong", "Keep the arguments"),
        (lambda labels, image: [[0.75, 0.65, 0.25], [0.6, 0.3, 1.0]], "wrong", "[2, 1]"),
    ],
)
def test_verdicts(function, state, words):
    verdict = check("5.3", function)
    assert (verdict.state, bool(verdict)) == (state, state == "right")
    assert words in repr(verdict)


@pytest.mark.parametrize("number", ["5.1", "5.2", "5.3", "5.4"])
@pytest.mark.parametrize("result", ["<b>text</b>", {}, [[1], [2, 3]], np.nan, np.ones((2, 2, 2)), object()])
def test_any_result_gets_a_verdict_and_stays_text(number, result):
    verdict = check(number, lambda *args: result)
    assert verdict.state == "wrong"
    assert "<b>text" not in verdict._repr_html_()


def test_a_function_cannot_spoil_the_inputs():
    values = np.zeros(3)
    call = Answer(lambda array: array.fill(1))(values, may_return_none=True)
    assert values.sum() == 0 and call.args[0].sum() == 3 and "0., 0., 0." in call.text


def test_results_are_compared_by_shape_and_value():
    assert same((1, [2.0000001]), [1, np.array([2])]) and same({1: 0.5}, {1: 0.5})
    assert not any([same([1], 1), same(1, [1]), same([1, 1], np.ones(3)), same(None, 0), same({1}, {2})])


def test_only_a_right_answer_is_passed_on(capsys):
    assert when_right("5.3", means) is means
    assert when_right("5.3", crashes, otherwise=len) is len
    assert "Solve exercise 5.3" in capsys.readouterr().out


def test_a_copy_without_solutions_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "teacher" in solution("5.1").data and "def " not in solution("5.1").data


@pytest.mark.parametrize("number", ["5.9", "99.1", 5.1, ""])
def test_an_unknown_exercise_is_refused(number):
    with pytest.raises(ValueError, match="no exercise"):
        check(number, means)
