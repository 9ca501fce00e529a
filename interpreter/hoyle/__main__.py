"""Lets `python -m hoyle` stand for the command."""

import sys

from hoyle.cli import main

if __name__ == "__main__":
    sys.exit(main())
