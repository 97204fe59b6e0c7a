"""Times every feature through every interface, at a usual size and at ten times that, beside its peer.

Run it on an idle machine, with every extra installed. Each part is a script here with options of its own.
"""

import argparse
import subprocess
import sys
from pathlib import Path

PARTS = ("essays", "scoring", "web", "scale", "cloze", "opinions", "vectors")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of research data that project.yml describes")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--textdescriptives", metavar="PYTHON", help="of an environment that has it (it needs numpy 1)")
    args = parser.parse_args()
    options = {"essays": ["--textdescriptives", args.textdescriptives] if args.textdescriptives else []}
    failed = []
    for part in args.only:
        print(f"\n== {part} ==", flush=True)
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{part}.py"), args.data, *options.get(part, [])]):
            failed.append(part)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
