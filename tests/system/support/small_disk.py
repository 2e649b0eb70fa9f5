import subprocess

import pytest


def small_disk(folder, size):
    """Starts a command that alone sees a file system of that size in the folder."""
    script = f'mount -t tmpfs -o size={size} none "$0" && exec "$@"'
    start = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    if subprocess.run([*start, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot mount a file system in a namespace")
    return start
