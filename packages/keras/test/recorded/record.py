"""Records the answers of Keras 3 that the tests compare with, as JSON files beside this script.

usage: python record.py [FAMILY ...]    (needs the packages of bench/peers/requirements.txt)
"""

import importlib
import json
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FAMILIES = ["feed_forward", "sequences", "preprocessing", "objectives", "training"]

sys.path.insert(0, str(HERE.parents[3] / "bench" / "peers"))
sys.dont_write_bytecode = True

for family in sys.argv[1:] or FAMILIES:
    for name, cases in importlib.import_module(family).record().items():
        lines = ",\n".join(json.dumps(case, separators=(",", ":"), allow_nan=False) for case in cases)
        (HERE / f"{name}.json").write_text(f"[\n{lines}\n]\n")
