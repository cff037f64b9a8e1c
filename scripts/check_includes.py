"""Fail if a folder of src/ includes one that comes after it in src/meson.build."""

import re
import sys
from pathlib import Path

source = Path(__file__).resolve().parents[1] / "src"
order = re.findall(r"'(\w+)'", (source / "meson.build").read_text())
faults = [
    f"{path.relative_to(source.parent)} includes {included}/, which comes after {folder}/"
    for position, folder in enumerate(order)
    for path in sorted((source / folder).rglob("*.[ch]"))
    for included in re.findall(r'#include "(\w+)/', path.read_text())
    if included in order[position + 1 :]
]
sys.exit("\n".join(faults) or None)
