import sys

from spacy_learner.cli import main

if __name__ == "__main__":
    sys.exit(main())
