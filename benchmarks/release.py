"""The latest release, as a baseline."""

import io
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "d4d4026"
CHECKOUT = Path(__file__).resolve().parents[1]


@contextmanager
def unpacked():
    """A folder that holds its checkout."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)
