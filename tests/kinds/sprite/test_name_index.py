import random
from fnmatch import fnmatchcase

import pytest

from assetproc.kinds.sprite.name_index import NameIndex


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_what_trying_every_name_finds(seed):
    choose = random.Random(seed)
    names = ["".join(choose.choices("aB_1[]", k=choose.randrange(8))) for _ in range(400)]
    index, found = NameIndex(names), 0
    for _ in range(500):
        glob = "".join(choose.choices([*"AbB_1**?[]!", "[a1]", "[!b]"], k=choose.randrange(1, 7)))
        exact = [number for number, name in enumerate(names) if name == glob]
        expected = exact or [number for number, name in enumerate(names) if fnmatchcase(name.lower(), glob.lower())]
        assert sorted(index.matching(glob)) == expected, glob
        found += bool(expected)
    assert found > 200
