import os
import sys

from magi_lint.cli import main

if __name__ == "__main__":
    # `python -m` would import the linted repository's own `queue.py` or `click.py` in place of the real one.
    if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]
    main()
