import pytest
import trimesh

from tests.kinds.model.files import TRIANGLE, TRIANGLE_BOX, ply
from tests.kinds.model.measuring import boxes, measure, refusal

FORMS = ["ascii", "binary_little_endian", "binary_big_endian"]
VERTICES = [*TRIANGLE, [-1, 0, 0], [0, -4, 0.5], [99, 99, 99]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.ply"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("faces", "triangles"),
    [
        ([[0, 1, 2], [2, 3, 4]], 2),
        ([[0, 1, 2, 3], [1, 2, 3, 4]], 4),
        ([[0, 1, 2, 3], [0, 1, 2], [0, 1, 2, 3, 4]], 6),  # as long as three of the first
        ([[5], [0, 5], [], [0, 1, 2, 3, 4]], 3),
    ],
)
def test_polygons_of_any_mix(path, form, faces, triangles):
    model = measure(path, ply(VERTICES, faces, form))
    assert (boxes(model), model.triangles) == ([(-1, -4, 0, 1, 2, 3)], triangles)


@pytest.mark.parametrize("form", FORMS)
def test_strips_end_at_minus_one(path, form):
    model = measure(path, ply(VERTICES, [[0, 1, 2, 3, -1, 5, 0, -1, 0, 1, 2], [2, 3, 4]], form, "tristrips"))
    assert (boxes(model), model.triangles) == ([(-1, -4, 0, 1, 2, 3)], 4)


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"\n", b"\r\n"), (b"\n", b"\r"), (b" ", b"\t"), (b"ply", b"\xef\xbb\xbfPLY"), (b"_indices", b"_index")],
)
def test_other_spellings(path, old, new):
    assert boxes(measure(path, ply(TRIANGLE, [[0, 1, 2]]).replace(old, new))) == [TRIANGLE_BOX]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b" 2 0.5 0.5\n", b"\n"),
        (b"0.5\n", b"0.5 255 0 0\n"),
        (b"double z\n", b"double z\nproperty float scalar Intensity\n"),
        (b"\n7 3", b"\n\n  \ncomment a face\n7 3"),
        (b"3 4 2 0.5 0.5\n", b"3 4 2 0.5 0.5\nend of file\n"),
    ],
    ids=["values omitted", "values added", "spaces in a name", "blank lines and comments", "a closing remark"],
)
def test_a_record_of_text_is_one_line(path, old, new):
    text = ply(VERTICES, [[0, 1, 2], [2, 3, 4]])
    assert old in text
    model = measure(path, text.replace(old, new))
    assert (boxes(model), model.triangles) == ([(-1, -4, 0, 1, 2, 3)], 2)


def test_only_a_binary_file_needs_types_of_known_size(path):
    material = b"element material 1\nproperty string name\nend_header\n"
    text, binary = (ply(TRIANGLE, [[0, 1, 2]], form).replace(b"end_header\n", material) for form in FORMS[:2])
    assert boxes(measure(path, text + b"steel\n")) == [TRIANGLE_BOX]
    assert "the type 'string', whose size is unknown" in refusal(path, binary + b"steel\n")


def test_a_bom_leaves_a_binary_body_alone(path):
    assert boxes(measure(path, b"\xef\xbb\xbf" + ply(TRIANGLE, [[0, 1, 2]], FORMS[1]))) == [TRIANGLE_BOX]


@pytest.mark.parametrize("encoding", ["ascii", "binary"])
def test_what_trimesh_writes(path, encoding):
    box = trimesh.creation.box(bounds=[[-1, 2, 3], [4, 5, 6.5]])
    model = measure(path, box.export(file_type="ply", encoding=encoding))
    assert (boxes(model), model.triangles) == ([(-1, 2, 3, 4, 5, 6.5)], 12)


def test_a_point_cloud_is_empty(path):
    assert measure(path, ply(VERTICES, [])).geometries == []


@pytest.mark.fuzz
@pytest.mark.parametrize("form", FORMS)
def test_a_file_cut_anywhere_is_refused(path, form):
    whole = ply(TRIANGLE, [[0, 1, 2], [0, 1, 2, 0]], form)
    for size in range(4, len(whole) - len("0.5\n")):
        assert "cut short" in refusal(path, whole[:size])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"3 0 1 2", b"3 0 1 3", "index is out of range"),
        (b"3 0 1 2", b"3 0 1 -1", "out of range: -1"),
        (b"3 0 1 2", b"-3 0 1 2", "out of range: -3"),
        (b"face 1", b"face 0", "more than its header counts"),
        (b"face 1", b"face 99999999999", "cut short"),
        (b"double z", b"double w", "no vertices with x, y and z"),
        (b"double z", b"double", "'property double' is malformed"),
        (b"1 255 0 0", b"1 255 0", "the line '1 255 0' is cut short: it lacks the header's 'z'"),
        (b"3 0 1 2 2 0.5 0.5", b"4 0 1 2", "it lacks the header's 'vertex_indices'"),
        (b"\nend_header", b"\nelement edge 1\nproperty int vertex1\nend_header", "cut short"),
        (b"vertex_indices", b"corners", "has no vertex_indices"),
        (b"ply", b"plx", "it is not PLY"),
    ],
)
def test_damage_is_named(path, old, new, cause):
    assert cause in refusal(path, ply(TRIANGLE, [[0, 1, 2]]).replace(old, new))
