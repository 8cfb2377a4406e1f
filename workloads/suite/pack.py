#!/usr/bin/env python3
"""Compile each kernel of the suite for every architecture, and pack its listings as NAME.sass.xz.

Needs nvcc and cuobjdump, but no GPU. Names as arguments pick some kernels.
"""
import lzma
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARCHITECTURES = (75, 80, 86, 89, 90, 120)
# Of the dump of the ELF file, smsim reads the sizes of the parameters and the table of source lines.
UNREAD_SECTION = re.compile(
    r"^(?:\.section\s+)?\.(?:text\.|(?:rela?\.)?(?:nv_debug|debug_frame)|nv\.(?:cap)?merc|nv\.constant0|note\.)"
    r".*\n(?:(?!\.section|\.nv\.|\.text|\s*code for|Resource usage).*\n)*", re.MULTILINE)


def listing(source: Path, architecture: int) -> str:
    with tempfile.TemporaryDirectory() as build:
        cubin = f"{build}/kernel.cubin"
        subprocess.run(["nvcc", "-O3", "-lineinfo", f"-arch=sm_{architecture}", "-cubin", "-o", cubin, source],
                       check=True)
        text = subprocess.run(["cuobjdump", "-sass", "-res-usage", "-elf", cubin],
                              check=True, capture_output=True, text=True).stdout
    text = re.sub(r"/\S*/include\b", "cuda/include", text.replace(str(HERE), "suite"))
    return re.sub(r" {2,}", "  ", UNREAD_SECTION.sub("", text))


def pack(source: Path) -> None:
    text = "".join(listing(source, architecture) for architecture in ARCHITECTURES)
    packing = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 1 << 20}]
    source.with_suffix(".sass.xz").write_bytes(lzma.compress(text.encode(), filters=packing))


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(pack, [HERE / f"{name}.cu" for name in sys.argv[1:]] or sorted(HERE.glob("*.cu"))))
