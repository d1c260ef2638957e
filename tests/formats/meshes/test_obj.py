import numpy as np
import pytest

from tests.kinds.model.measuring import boxes, labels, measure, refusal

VERTICES = "v 0 0 0\nv 1.5 0 0\nv 0 2 3\nv 9 9 9\n"
CLEAN = f"# a wing\nmtllib missing.mtl\no Aile é\n{VERTICES}vt 0 0\nvn 0 0 1\nusemtl Material #25\ns off\nf 1 2 3\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.obj"


SPELLINGS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "bom before a vertex": CLEAN.replace("v 0 0 0", "\ufeffv 0 0 0"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace("v ", "v\t").replace(" 0", "\t0").replace("f 1 ", "f\t1\t").replace("o A", "o\tA"),
    "indented": CLEAN.replace("\n", "  \n\n \t"),
    "no last newline": CLEAN.rstrip(),
    "last nul": CLEAN + "\0",
    "trailing comments": CLEAN.replace("\n", " # 4 5\n"),
    "continued lines": CLEAN.replace("1.5 ", "1.5 \\\n").replace("f 1 2 ", "f \\\r\n 1 2\\ \n"),
    "comments that end in a backslash": CLEAN.replace("v 0 0 0\n", "# C:\\art\\\nv 0 0 0 # D:\\\n"),
    "decimal commas": CLEAN.replace("1.5", "1,5"),
    "exponents": CLEAN.replace("1.5", "+.15E+001"),
    "weight and colour": CLEAN.replace("0 2 3", "0 2 3 0.5").replace("1.5 0 0", "1.5 0 0 1 0.5 0"),
    "uvs and normals": CLEAN.replace("f 1 2 3", "f 1/1 2//1 3/1/1"),
    "negative indices": CLEAN.replace("f 1 2 3", "f -4/-1 2 -2\nv 7 7 7"),
    "face outline": CLEAN.replace("f 1", "fo 1"),
    "points and lines": CLEAN + "p 4\nl 1 4\nf 1 4\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_as_the_clean_file(path, spelling):
    model = measure(path, SPELLINGS[spelling])
    assert (labels(model), boxes(model)) == ([("Aile é", "Material #25", 1)], [(0, 0, 0, 1.5, 2, 3)])


def test_materials_stay_apart_though_their_names_are_not_utf_8(path):
    text = f"{VERTICES}usemtl 赤\nf 1 2 3\nusemtl 青\nf 1 2 4\n".encode("gbk")
    assert labels(measure(path, text)) == [("", "\ufffd\ufffd", 1)] * 2


def test_a_geometry_is_one_material_in_one_run(path):
    statements = "F;o A;usemtl red;F;usemtl blue;F;usemtl red;F;g left wheel;F;g unused;g;F;o A;usemtl;F"
    assert labels(measure(path, VERTICES + statements.replace("F", "f 1 2 3").replace(";", "\n"))) == [
        ("", None, 1),
        ("A", "red", 2),
        ("A", "blue", 1),
        ("A/left wheel", "red", 1),
        ("A", "red", 1),
        ("A", None, 1),
    ]


def test_names_in_another_encoding_stay_apart(path):
    model = measure(path, VERTICES.encode() + b"usemtl caf\xe9\nf 1 2 3\nusemtl caf\xe8\nf 1 2 4\n")
    assert labels(model) == [("", "caf\ufffd", 1), ("", "caf\ufffd", 1)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_of_many_blocks_gives_the_boxes_of_what_was_written(path, newline):
    random = np.random.default_rng(3)
    lines, expected, triangles, written = [], [], 0, 0
    for index in range(40):
        lines.append(f"o part{index}")
        faces = [random.integers(-9999, 9999, (size, 3)) / 8 for size in random.integers(3, 7, 150)]
        for face in faces:
            lines += [f"v {x} \\{newline}{y} {z}" for x, y, z in face]
            first = written + 1 if random.random() < 0.5 else -len(face)
            lines.append("f " + " ".join(f"{first + corner}//1" for corner in range(len(face))))
            written += len(face)
            triangles += len(face) - 2
        expected.append((*np.vstack(faces).min(axis=0), *np.vstack(faces).max(axis=0)))
    model = measure(path, newline.join(lines))
    assert (boxes(model), model.triangles) == (expected, triangles)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("f 1 2 5", "index is out of range: the mesh has 4 vertices"),
        ("f 1 2 -5", "index is out of range"),
        ("f 1 2 4294967297", "index is out of range"),
        ("f 0 1 2", "the line 'f 0 1 2' is not a face"),
        ("f 1 2 3.5", "the line 'f 1 2 3.5' is not a face"),
        ("f 1 2 100000000000000000003", "is not a face"),
        ("v 1 2", "the line 'v 1 2' is not a vertex"),
        ("v 1 2 three", "the line 'v 1 2 three' is not a vertex"),
    ],
)
def test_a_bad_line_is_named(path, line, cause):
    message = refusal(path, VERTICES + line)
    assert message.startswith("unreadable: ")
    assert cause in message


@pytest.mark.parametrize(
    "content", [b"\x64\x86\x02\0" + bytes(60), b"\0\0\xff\xff\x02\0\x64\x86" + bytes(60), b"<html>Not found</html>"]
)
def test_what_is_no_model_is_refused(path, content):
    assert "exclude it if it is a compiler's object file" in refusal(path, content)


def test_an_export_of_nothing_is_empty(path):
    assert measure(path, "# exported\nmtllib a.mtl\no Empty\n").geometries == []
