"""Packs the Python package and the static program into a wheel.

It is pip's build backend, and needs no package itself, so that it also works where there is no index.
`make dist` runs it as: wheel_builder.py PROGRAM WHEEL
"""
import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'SMSIM_VERSION "(.*)"', (ROOT / "sim/base/version.h").read_text())[0]
RECORDS = f"smsim-{VERSION}.dist-info"
# The program is static, so it runs on any Linux.
TAG = f"py3-none-manylinux_2_17_{platform.machine()}"
METADATA = f"""\
Metadata-Version: 2.1
Name: smsim
Version: {VERSION}
Summary: A cycle-level simulator of NVIDIA GPUs, which says why a kernel is slow
License: MIT
Requires-Python: >=3.9
Provides-Extra: pandas
Requires-Dist: pandas; extra == "pandas"
Description-Content-Type: text/markdown

"""


def record(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


def pack(program: Path, wheel: Path) -> None:
    files = {f"smsim/{path.name}": path.read_bytes() for path in sorted((ROOT / "sim/python/smsim").glob("*.py"))}
    files |= {
        "smsim/py.typed": b"",
        "smsim/bin/smsim": program.read_bytes(),
        f"{RECORDS}/METADATA": METADATA.encode() + (ROOT / "docs/python.md").read_bytes(),
        f"{RECORDS}/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{RECORDS}/WHEEL": f"Wheel-Version: 1.0\nGenerator: smsim\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode(),
        f"{RECORDS}/entry_points.txt": b"[console_scripts]\nsmsim = smsim.__main__:main\n",
    }
    files[f"{RECORDS}/RECORD"] = ("".join(record(*file) for file in files.items()) + f"{RECORDS}/RECORD,,\n").encode()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name == "smsim/bin/smsim" else 0o100644) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip shows no prompt, so sudo could not ask for a password.
    if os.geteuid() == 0:
        subprocess.run(["scripts/install-packages", "build"], cwd=ROOT, check=True)
    program = f"dist/smsim-{VERSION}-linux-{platform.machine()}"
    if not shutil.which("make") or subprocess.run(["make", f"-j{os.cpu_count()}", program], cwd=ROOT).returncode:
        packages = re.findall(r"^build (.*)", (ROOT / "scripts/packages.txt").read_text(), re.MULTILINE)
        sys.exit(f"smsim could not be built. Install its wheel instead, or first these packages: {' '.join(packages)}")
    name = f"smsim-{VERSION}-{TAG}.whl"
    pack(ROOT / program, Path(wheel_directory) / name)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"smsim-{VERSION}.tar.gz"
    subprocess.run(["make", f"dist/{name}"], cwd=ROOT, check=True)
    shutil.copyfile(ROOT / "dist" / name, Path(sdist_directory) / name)
    return name


if __name__ == "__main__":
    pack(Path(sys.argv[1]), Path(sys.argv[2]))
