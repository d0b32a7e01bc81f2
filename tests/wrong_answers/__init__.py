"""Mistakes that students plausibly make, one module a lesson."""

WRONG = []


def wrong(number, hint):
    """Register a wrong answer to an exercise, and words that its hint must hold."""

    def register(function):
        WRONG.append((number, function, hint))
        return function

    return register
