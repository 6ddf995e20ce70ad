#!/usr/bin/env python3
from newsdesk.cli import main

if __name__ == "__main__":
    main()
