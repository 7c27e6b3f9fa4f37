import sys

from xcompat.cli import main

sys.exit(main())
