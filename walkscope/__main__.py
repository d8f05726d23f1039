"""The `walkscope` command, from a checkout or from a wheel."""

import gc
import importlib
import sys
from pathlib import Path


def main() -> None:
    package = Path(__file__).resolve().parent
    in_wheel = package / "_app"
    sys.path.insert(0, str(in_wheel if in_wheel.is_dir() else package.parent))
    try:
        importlib.import_module("precompute.cli").main()
    finally:
        gc.freeze()  # so that the exit does not search every library for garbage


if __name__ == "__main__":
    main()
