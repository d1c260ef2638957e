import numpy as np
import pytest

from assetproc.files.sources import Sources
from assetproc.kinds.model.mesh import placed_vertices
from assetproc.kinds.model.scene import read_scene
from assetproc.settings.model import ModelSettings
from tests.kinds.model.files import TRIANGLE, X_HEADER, x_binary, x_compressed, x_mesh, x_moved
from tests.kinds.model.measuring import boxes, labels, measure, refusal, write

TEXT = (
    X_HEADER
    + "template Mesh {\n <3D82AB44-62DA-11cf-AB39-0020AF71E433>\n DWORD n;\n array Vector v[n];\n [...]\n}\n"
    + 'Material Steel { 1;1;1;1;; 5; 0;0;0;; 0;0;0;; TextureFilename { "C:\\\\art//a{#.png"; } }\n'
    + f"Frame Arm {{\n{x_moved(10, 0, 1)}{x_mesh(inside='MeshMaterialList { 1; 1; 0;; { Steel } }')}}}\n"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.x"


SPELLINGS = {
    "text": TEXT,
    "bom, crlf and tabs": "\ufeff" + X_HEADER + TEXT.removeprefix(X_HEADER).replace("\n", "\r\n").replace(" ", "\t"),
    "comments": TEXT.replace(";\n", "; // 1; } Mesh {\n# 2; {\n"),
    "block comments": TEXT.replace("Frame Arm", "/* the\n{ arm */ Frame Arm"),
    "words after the header": X_HEADER.replace("\n", " by an exporter\n") + TEXT[TEXT.index("Frame Arm") :],
    "a frame after the header": X_HEADER.strip() + " " + TEXT[TEXT.index("Frame Arm") :].replace(" {", "\n{"),
    "a matrix by reference": TEXT.replace(x_moved(10, 0, 1), "{ Place }") + x_moved(10, 0, 1).replace("{", "Place {"),
    "a reference to other data": TEXT.replace("Arm {", "Arm { { Notes }") + "Custom Notes { 1; }",
    "two matrices": TEXT.replace("Arm {", "Arm {" + x_moved(7, 7, 7)),
    "braces on their own lines": TEXT.replace(" {\n", "\n{\n"),
    "exponents": TEXT.replace("0;2;3;", "0;0.2e+001;3.E0;"),
    "no separator before a child": TEXT.replace("0;; { Steel", "0\n{Steel"),
    "guids": TEXT.replace("Steel }", "Steel <3D82AB44-62DA-11cf-AB39-0020AF71E433> }"),
    "animation": TEXT + "AnimationSet Wave { Animation { { Arm } AnimationKey { 2; 1; 0; 3; 5,5,5;;; } } }",
    "binary": x_binary(),
    "binary of doubles": x_binary(64),
    "compressed binary": x_compressed(x_binary()),
    "compressed text of many blocks": x_compressed(TEXT.replace("\n", "\n" + "// padding\n" * 500).encode()),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike_with_z_mirrored(path, spelling):
    model = measure(path, SPELLINGS[spelling])
    assert (labels(model), boxes(model)) == ([("Arm", "Steel", 1)], [(10, 0, -4, 11, 2, -1)])


def test_matrices_act_on_row_vectors_from_child_to_parent(path):
    quarter_turn = "FrameTransformMatrix { 0,0,-1,0, 0,1,0,0, 1,0,0,0, 0,0,0,1;; }"  # X to -Z, and Z to X
    text = f"{X_HEADER}Frame A {{ {quarter_turn} Frame B {{ {x_moved(10, 0, 0)} {x_mesh()} }} }}"
    assert boxes(measure(path, text)) == [(0, 0, 10, 3, 2, 11)]


def test_faces_still_look_outward_once_mirrored(path):
    write(path, X_HEADER + x_mesh(vertices=[[0, 0, 0], [0, 1, 0], [1, 0, 0]]))  # clockwise seen from -Z
    (mesh,) = read_scene(Sources(str(path)), ModelSettings()).meshes
    a, b, c = placed_vertices(mesh)[mesh.triangles[0]]
    assert np.cross(b - a, c - a).tolist() == [0, 0, 1]


def test_names_are_the_files_own(path):
    mesh = x_mesh("Shape")
    text = f"{X_HEADER}{x_mesh('Loose')} Frame 2nd-é.001 {{ Frame {{ {mesh} }} {mesh} }} Frame KANJI {{ {mesh} }}"
    model = measure(path, text.encode().replace(b"KANJI", b"\x94\xa0"))
    assert [each.path for each in model.geometries] == [["Loose"], ["2nd-é.001"], ["2nd-é.001", ""], ["\ufffd\ufffd"]]


@pytest.mark.parametrize("name", ["Material_#25", "材質#1", "Steel-#2"])
def test_a_hash_within_a_name_starts_no_comment(path, name):
    assert labels(measure(path, TEXT.replace("Steel", name))) == [("Arm", name, 1)]


def test_a_mesh_is_drawn_by_each_frame_that_refers_to_it(path):
    text = f"{X_HEADER}{x_mesh('Wheel')} Frame Wheel {{ {{Wheel}} }} Frame Spare {{ {x_moved(5, 0, 0)} {{ Wheel }} }}"
    assert boxes(measure(path, text)) == [(0, 0, -3, 1, 2, 0), (5, 0, -3, 6, 2, 0)]


def test_materials_come_by_first_use_and_lines_are_passed_over(path):
    materials = "MeshMaterialList { 2; 4; 0,1,0,1;; Material Red { } Material Blue { } }"
    faces = [[0, 4], [0, 1, 2, 3], [0, 1, 2], [0, 1, 2], [1, 2, 3]]
    model = measure(path, X_HEADER + x_mesh("M", [*TRIANGLE, [-1, 0, 0], [9, 9, 9]], faces, materials))
    assert labels(model) == [("M", "Blue", 4), ("M", "Red", 1)]
    assert boxes(model) == [(-1, 0, -3, 1, 2, 0), (0, 0, -3, 1, 2, 0)]


@pytest.mark.fuzz
@pytest.mark.parametrize("whole", [TEXT.rstrip(), x_binary(), x_compressed(x_binary())], ids=["txt", "bin", "zip"])
def test_a_file_cut_within_its_frame_is_refused(path, whole):
    for size in range(len(whole) - 150, len(whole)):
        assert "cut short" in refusal(path, whole[:size])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("xof", "fox", "it is not a DirectX model"),
        ("3;0,1,2;", "3;0,1,3;", "index is out of range"),
        ("{\n3;", "{\n300;", "the counts in mesh '' do not match"),
        ("0,1,2;", "0,1,2,1;", "the counts in mesh '' do not match"),
        ("10,0,1,1", "10,0,1", "has 15 numbers, not 16"),
        ("Frame Arm {", "Frame Arm { {Hand}", "refers to 'Hand'"),
        ("Frame Arm {", "Frame Arm { {Arm}", "cycle: 'Arm' is its own ancestor"),
        ("0;2;3;", "0;2;-1.#IND00;", "non-finite"),
        ("0;2;3;", "0;2;nan;", "non-finite"),
    ],
)
def test_damage_is_named(path, old, new, cause):
    assert cause in refusal(path, TEXT.replace(old, new))
