"""Starts the command, as `hoyle` or as `python -m hoyle`."""

import gc
import sys


def main() -> int:
    # Trees and worlds are many small objects that live long, which the default pace keeps going over.
    gc.set_threshold(50_000)
    try:
        from hoyle import cli

        return cli.main()
    except KeyboardInterrupt:  # It came before the command line was loaded, or during its last words.
        return 130
    finally:
        gc.freeze()  # Else Python would go over them all once more as it exits.


if __name__ == "__main__":
    sys.exit(main())
