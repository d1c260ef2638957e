import random

from pathspec import GitIgnoreSpec

from assetproc.project.config.globs import compile_globs, index_globs

NAMES = ["a", "b", "a b", "[x]", "!c", "#d", "é.png", ".."]
PATTERNS = [
    "a",
    "b",
    "a b",
    r"\[x\]",
    r"\!c",
    "!c",
    "#d",
    r"\#d",
    "é.png",
    "..",
    "*",
    "**",
    "*.png",
    "[ab]",
    "a ",
    " b",
]


def test_the_index_and_the_shortcut_for_plain_paths_agree_with_trying_every_glob():
    draw = random.Random(1)

    def glob():
        names = "/".join(draw.choices(PATTERNS, k=draw.randint(1, 3)))
        return draw.choice(["", "", "", "/", "!"]) + names + draw.choice(["", "", "", "/", "/ "])

    lists = [[glob() for _ in range(draw.choice([1, 1, 2]))] for _ in range(600)]
    specs = [GitIgnoreSpec.from_lines(globs) for globs in lists]
    matchers, candidates = [compile_globs(globs, "") for globs in lists], index_globs(lists)
    for _ in range(150):
        path = "/".join(draw.choices(NAMES, k=draw.randint(1, 4))) + draw.choice(["", "", "/"])
        wanted = [index for index, spec in enumerate(specs) if spec.match_file(path)]
        assert [index for index in candidates(path.upper()) if matchers[index](path.upper())] == wanted


def test_a_rule_for_each_of_many_files_leaves_one_to_try():
    candidates = index_globs([[f"enemy{number}/idle.png"] for number in range(1000)])
    assert candidates("enemy7/idle.png") == [7]
