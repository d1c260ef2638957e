import pytest
import trimesh

from tests.kinds.model.files import TRIANGLE, TRIANGLE_BOX, stl_binary, stl_text
from tests.kinds.model.measuring import boxes, labels, measure, refusal

TEXT = stl_text(("Part 1", [TRIANGLE]))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.stl"


SPELLINGS = {
    "text": TEXT,
    "bom and crlf": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "utf-16": TEXT.encode("utf-16"),
    "capitals and tabs": TEXT.upper().replace(" ", "\t"),
    "decimal commas": TEXT.replace("2 3", "2,0 3,0"),
    "normals that are no numbers": TEXT.replace("0 0 1", "-1.#IND00 nan ?"),
    "keywords in the name": TEXT.replace("Part 1", "vertex loop"),
    "one line": TEXT.replace("\n", " "),
    "no loops": TEXT.replace("outer loop", "").replace("endloop", ""),
    "spaces after end": TEXT.replace("end", "end "),
    "remarks around the solid": f"# a solid part\n{TEXT}endsolid\nend of file\n",
    "padded text": TEXT + "\0\0\x1a",
    "binary": stl_binary([TRIANGLE]),
    "binary that starts with solid": stl_binary([TRIANGLE], b"solid Part 1\n facet"),
    "padded binary": stl_binary([TRIANGLE], b"solid Part 1") + bytes(378),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike(path, spelling):
    assert boxes(measure(path, SPELLINGS[spelling])) == [TRIANGLE_BOX]


def test_each_solid_is_a_geometry_under_its_own_name(path):
    text = stl_text(("Écrou A", [TRIANGLE] * 2), ("hollow", []), ("Écrou A", [TRIANGLE]), ("", [TRIANGLE]))
    assert labels(measure(path, text)) == [("Écrou A", None, 2), ("Écrou A", None, 1), ("", None, 1)]


def test_files_joined_end_to_end_keep_their_solids(path):
    assert labels(measure(path, ("\ufeff" + TEXT) * 2)) == [("Part 1", None, 1)] * 2


def test_a_text_of_many_blocks_loses_no_facet(path):
    model = measure(path, stl_text(("Long", [TRIANGLE] * 6000 + [[[-1, -1, -1]] * 3])))
    assert (boxes(model), model.triangles) == ([(-1, -1, -1, 1, 2, 3)], 6001)


@pytest.mark.parametrize("form", ["stl", "stl_ascii"])
def test_what_trimesh_writes(path, form):
    model = measure(path, trimesh.creation.box(bounds=[[-1, 2, 3], [4, 5, 6.5]]).export(file_type=form))
    assert (boxes(model), model.triangles) == ([(-1, 2, 3, 4, 5, 6.5)], 12)


@pytest.mark.fuzz
@pytest.mark.parametrize("whole", [TEXT.removesuffix(" Part 1\n"), stl_binary([TRIANGLE] * 2, b"solid")], ids=type)
def test_a_file_cut_anywhere_is_refused(path, whole):
    for size in range(1, len(whole)):
        assert "cut short" in refusal(path, whole[:size])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.replace("   vertex 1 0 0\n", ""), "does not have three vertices"),
        (TEXT.replace("0 2 3", "0 2"), "'endloop' stands where a number should"),
        (TEXT + TEXT.removeprefix("solid"), "a facet lies outside any solid"),
        (stl_binary([]) + stl_binary([TRIANGLE] * 2)[84:], "more facets than its header counts"),
    ],
    ids=range(4),
)
def test_damage_is_named(path, content, cause):
    assert cause in refusal(path, content)
