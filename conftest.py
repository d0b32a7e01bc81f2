"""Set-up shared by unit tests, doctests and lessons. It must run before numba is imported."""

import hashlib
import os
from pathlib import Path

ROOT = Path(__file__).parent

# numba does not notice when a helper in another file changes, so the cache is named after the helpers.
helpers = b"".join(path.read_bytes() for path in sorted((ROOT / "segwidgets" / "support").glob("*.py")))
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".numba_cache" / hashlib.sha256(helpers).hexdigest()[:12])
os.environ["SEGWIDGETS_QUIET"] = "1"
