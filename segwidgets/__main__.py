"""`python -m segwidgets`, for when the `segwidgets` command is not on the PATH."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
