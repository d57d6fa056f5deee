import signal
import subprocess
import sys
from pathlib import Path

import pytest

# A shell starts a background job with SIGINT ignored, and Python leaves it so.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def program():
    """Runs the program that was installed with the package."""
    path = Path(sys.executable).with_name("queens")
    return lambda line: subprocess.run([path, *line.split()], check=True, capture_output=True, text=True).stdout
