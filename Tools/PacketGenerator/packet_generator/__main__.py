import sys

from packet_generator.cli import main

sys.exit(main())
