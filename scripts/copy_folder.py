"""Copy a folder over another; project.yml has no shell, and must work on Windows."""

import shutil
import sys

if __name__ == "__main__":
    shutil.copytree(sys.argv[1], sys.argv[2], dirs_exist_ok=True)
