"""A peer: prints how many changes deepdiff finds between a resource and a reply."""

import json
import sys
from pathlib import Path

from deepdiff import DeepDiff


def main() -> None:
    resource, have = (json.loads(Path(name).read_bytes()) for name in sys.argv[1:])
    found = DeepDiff(have, resource["config"], ignore_order=True, view="tree")
    # What only the device has is no change.
    print(sum(len(found[sort]) for sort in found if sort != "dictionary_item_removed"))


if __name__ == "__main__":
    main()
