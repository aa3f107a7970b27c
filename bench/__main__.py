"""`python -m bench [NAME ...]` prints a Markdown table of what, measured, target."""

import shutil
import sys
from importlib import import_module

PARTS = (
    "evenings",
    "answers",
    "throughput",
    "rival",
    "long_match",
    "history",
    "copying",
    "limits",
    "undos",
    "tenants",
    "campaigns",
    "viewers",
    "memory",
    "dice",
    "simulation",
    "bots",
    "analytics",
    "installation",
)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PARTS):
        sys.exit(f"There is no benchmark {', '.join(sorted(unknown))}; there are {', '.join(PARTS)}.")
    if missing := [program for program in ("wrk", "npm") if not shutil.which(program)]:
        sys.exit(f"The benchmarks need {' and '.join(missing)} on PATH.")
    print("| What | Measured | Target |\n|---|---|---|")
    for name in names or PARTS:
        for row in import_module(f"bench.{name}").run():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
