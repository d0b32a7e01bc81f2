"""Set-up shared by unit tests, doctests and lessons."""

import os

# Whether the kernels are compiled yet must not change what a lesson prints.
os.environ["SEGWIDGETS_QUIET"] = "1"

pytest_plugins = ["strict_lessons"]
collect_ignore = ["notebooks/solutions"]
