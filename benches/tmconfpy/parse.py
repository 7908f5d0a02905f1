"""A peer: parses each bigip.conf file with tmconfpy, and prints how many objects there are."""

import sys

from tmconfpy import Parser


def main() -> None:
    parsed = [Parser(name, is_filepath=True).dict for name in sys.argv[1:]]
    print(sum(len(objects) for objects in parsed))


if __name__ == "__main__":
    main()
