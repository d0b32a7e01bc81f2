"""JupyterHub for one class on one Linux server. See hosting.md."""

import os
import shlex
import sys
from pathlib import Path

from segwidgets.cli.server import OPTIONS

c = get_config()  # noqa: F821

# Loopback only: put a web server with HTTPS in front.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
# Students log in with their accounts on this server, listed one a line beside the hub's database.
c.Authenticator.allowed_users = set(Path("students.txt").read_text().split())

# This runs as the student at each start. numba ignores a cache that it cannot write, so each gets a copy.
START = f"""
export NUMBA_CACHE_DIR="$HOME/.cache/segwidgets"
mkdir -p "$NUMBA_CACHE_DIR"
cp -R --no-preserve=mode {shlex.quote(sys.prefix)}/numba-cache/. "$NUMBA_CACHE_DIR"
segwidgets lab "$HOME/lessons" --no-open
export JUPYTER_RUNTIME_DIR="$(mktemp -d)"  # private, and short enough for a socket's path
exec jupyterhub-singleuser "$@"
"""
c.Spawner.cmd = ["/bin/sh", "-c", START, "sh"]
c.Spawner.args = [
    "--KernelManager.transport=ipc",  # Any account on the server could listen to a kernel's TCP ports.
    *OPTIONS,  # as under `segwidgets lab`
]
c.Spawner.notebook_dir = "~/lessons"
c.Spawner.default_url = "/lab/tree/00_tour.ipynb"
# The students already keep every core busy.
c.Spawner.environment = {
    "PATH": f"{sys.prefix}/bin:{os.defpath}",
    "NUMBA_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
# A whole class logs in within the same minute.
c.Spawner.http_timeout = 300
