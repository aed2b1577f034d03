"""The packages that the site takes from npm, installed from the lock file when first needed."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[3]
MODULES = ROOT / "node_modules"


@cache
def node_modules() -> Path | None:
    """Return the folder of the pinned packages, or None if there is no npm to install them."""
    manifest = ROOT / "package.json"
    if not manifest.exists():
        return None
    pins = json.loads(manifest.read_bytes())["dependencies"]
    if any(_installed_version(name) != version for name, version in pins.items()):
        npm = shutil.which("npm")
        if npm is None:
            return None
        subprocess.run([npm, "ci"], cwd=ROOT, check=True)  # it checks every package's hash
    return MODULES


def _installed_version(name: str) -> str | None:
    manifest = MODULES / name / "package.json"
    return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None
