"""`python -m branchlight`."""

import sys

from branchlight.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
