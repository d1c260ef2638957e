import re

import pytest

from tests.kinds.model.files import DAE_INSTANCE, TRIANGLE, TRIANGLE_BOX, dae, dae_geometry, dae_primitive
from tests.kinds.model.measuring import boxes, labels, measure, refusal

CLEAN = dae(f'<node id="n1" name="Tête &amp; cou">{DAE_INSTANCE}</node>')


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.dae"


SPELLINGS = {
    "clean": CLEAN,
    "bom, blank line and crlf": "\ufeff\r\n" + CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.replace("utf-8", "UTF-16").encode("utf-16"),
    "utf-8 that calls itself utf-16": CLEAN.replace("utf-8", "utf-16"),
    "a path in another encoding": CLEAN.encode().replace(b"<asset>", b"<asset><source_data>\xe9</source_data>"),
    "version 1.5": CLEAN.replace("2005/11", "2008/03").replace("1.4.1", "1.5.0"),
    "undeclared prefix": CLEAN.replace("</node>", "<extra><max:flag/></extra></node>"),
    "every tag prefixed": re.sub(r"<(/?)(?=\w)", r"<\1ns0:", CLEAN).replace("xmlns=", "xmlns:ns0="),
    "bare ampersand": CLEAN.replace("&amp;", "&"),
    "character references": CLEAN.replace("ê", "&#xEA;").replace("&amp;", "&#38;"),
    "brackets in an id": CLEAN.replace('shape"', '<STL_BINARY>"'),
    "control characters": CLEAN.replace("<asset>", "<asset><title>\x01\x1b&nbsp;</title>"),
    "remarks anywhere": "<!-- <COLLADA> -->\n" + CLEAN.replace("0 2 3<", "0 2 <!-- a -- b --->3<") + "saved",
    "no uv for a corner": CLEAN.replace("<p>0 1 2", '<input semantic="TEXCOORD" offset="1"/><p>0 -1 1 -1 2 4294967295'),
    "instances of nothing": CLEAN.replace("</node>", '<instance_geometry url="#a"/><instance_node url="#b"/></node>'),
    "decimal commas": CLEAN.replace("0 2 3<", "0,0 2,0 3,0<"),
    "escaped id": CLEAN.replace('id="shape"', 'id="a b"').replace("#shape", "#a%20b"),
    "one id for node and geometry": CLEAN.replace("n1", "shape"),
    "no scene": CLEAN.replace('<visual_scene id="other"/>', "").replace('<instance_visual_scene url="#main"/>', ""),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike(path, spelling):
    model = measure(path, SPELLINGS[spelling])
    assert (labels(model), boxes(model)) == ([("Tête & cou", None, 1)], [TRIANGLE_BOX])


@pytest.mark.parametrize(
    ("asset", "box"),
    [
        ('<unit meter="0.01"/><up_axis>Y_UP</up_axis>', (0, 0, 0, 0.01, 0.02, 0.03)),
        ("<up_axis> Z_UP </up_axis>", (0, 0, -2, 1, 3, 0)),
        ('<unit meter="0,5"/><up_axis>X_UP</up_axis>', (-1, 0, 0, 0, 0.5, 1.5)),
    ],
)
def test_coordinates_come_in_metres_with_y_up(path, asset, box):
    assert boxes(measure(path, dae(asset=asset))) == [box]


@pytest.mark.parametrize(
    ("transforms", "box"),
    [
        ("<translate>5 0 0</translate><rotate>0 0 2 90</rotate><scale>2 1 1</scale>", (3, 0, 0, 5, 2, 3)),
        ("<scale>2 1 1</scale><translate>5 0 0</translate><rotate>0 0 0 0</rotate>", (10, 0, 0, 12, 2, 3)),
        ("<matrix>1 1 0 5  0 1 0 6  0 0 1 7  0 0 0 1</matrix>", (5, 6, 7, 7, 8, 10)),
        ("<lookat>5 0 0  0 0 0  0 1 0</lookat>", (5, 0, -1, 8, 2, 0)),
        ("<skew>45  0 1 0  1 0 0</skew>", (0, 0, 0, 2, 2, 3)),
    ],
)
def test_transform_elements(path, transforms, box):
    assert boxes(measure(path, dae(f"<node>{transforms}{DAE_INSTANCE}</node>"))) == [box]


NORMALS = '<input semantic="NORMAL" source="#n" offset="1"/><input semantic="COLOR" source="#c" offset="1"/>'


@pytest.mark.parametrize(
    ("tag", "inside", "triangles"),
    [
        ("triangles", NORMALS + "<p>0 4 1 4 2 4  1 4 2 4 3 4</p>", 2),
        ("polylist", "<vcount>4 2 3</vcount><p>0 1 2 3  0 4  0 1 2</p>", 3),
        ("polygons", "<p>0 1 2</p><p>0 1 2 3</p>", 3),
        ("trifans", NORMALS + "<p>0 9 1 9 2 9 3 9</p><p>0 9 1 9 2 9</p>", 3),
        ("tristrips", "<p>0 1 2 3</p><p>0 4</p>", 2),
    ],
)
def test_each_kind_of_primitive_with_lines_passed_over(path, tag, inside, triangles):
    others = dae_primitive("lines", "<p>0 4</p>") + dae_primitive("linestrips", "<p>0 4 1</p>") + "<triangles/>"
    geometry = dae_geometry("shape", [*TRIANGLE, [-1, 0, 0], [9, 9, 9]], others + dae_primitive(tag, inside))
    model = measure(path, dae(geometries=geometry))
    assert (boxes(model), model.triangles) == ([(-1, 0, 0, 1, 2, 3)], triangles)


def test_an_accessor_has_an_offset_a_stride_and_values_to_skip(path):
    text = dae().replace("0 0 0 1 0 0 0 2 3", "9  0 9 0 0 9  1 9 0 0 9  0 9 2 3 9")
    text = text.replace('stride="3"', 'stride="5" offset="1"').replace('<param name="Y"', '<param/><param name="Y"')
    assert boxes(measure(path, text)) == [TRIANGLE_BOX]


def test_geometries_that_repeat_their_inner_ids_keep_their_own_vertices(path):
    geometries = dae_geometry("first", [[7, 7, 7]] * 3) + dae_geometry()
    assert boxes(measure(path, dae(geometries=geometries))) == [TRIANGLE_BOX]


def test_instanced_nodes_and_bound_materials_have_the_files_own_names(path):
    def wheel(material):
        binding = f'<technique_common><instance_material symbol="surface" target="#{material}"/></technique_common>'
        return f'<instance_geometry url="#shape"><bind_material>{binding}</bind_material></instance_geometry>'

    libraries = f"""<library_materials><material id="m1" name="Rubber"/><material id="m2" name="Rust"/>
    </library_materials><library_nodes><node id="w" name="Wheel">{wheel("m1")}</node></library_nodes>"""
    nodes = f"""<node id="car" name="Car"><instance_node url="#w"/>
    <node id="nameless"><translate>5 0 0</translate>{wheel("m2")}<instance_node url="#w"/></node></node>"""
    model = measure(path, dae(nodes, libraries=libraries))
    assert labels(model) == [("Car/Wheel", "Rubber", 1), ("Car/", "Rust", 1), ("Car//Wheel", "Rubber", 1)]
    assert boxes(model) == [TRIANGLE_BOX, (5, 0, 0, 6, 2, 3), (5, 0, 0, 6, 2, 3)]


def test_a_node_may_be_instanced_by_its_name(path):
    copy = '<node name="Copy"><translate>5 0 0</translate><instance_node url="#Hull"/></node>'
    model = measure(path, dae(f'<node name="Hull">{DAE_INSTANCE}</node>{copy}'))
    assert (labels(model)[1], boxes(model)[1]) == (("Copy/Hull", None, 1), (5, 0, 0, 6, 2, 3))


def test_another_encoding_costs_only_the_accents(path):
    model = measure(path, CLEAN.replace("utf-8", "ISO-8859-1").encode("latin-1"))
    assert (labels(model), boxes(model)) == ([("T\ufffdte & cou", None, 1)], [TRIANGLE_BOX])


def test_in_the_bind_pose_a_controller_draws_its_base_mesh(path):
    controllers = """<library_controllers><controller id="skin"><skin source="#morph"/></controller>
    <controller id="morph"><morph source="#shape"/></controller></library_controllers>"""
    text = dae('<node><instance_controller url="#skin"/></node>', libraries=controllers)
    assert boxes(measure(path, text, pose="bind")) == [TRIANGLE_BOX]
    assert "leads to no geometry" in refusal(path, text.replace('source="#shape"', 'source="#skin"'))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</COLLADA>", "", "cut short"),
        ("COLLADA", "html", "it is not COLLADA"),
        ("</asset>", "<!--\n--></assets>", "mismatched tag, line 4"),
        ("<p>0 1 2", "<p>0 1 3", "index is out of range"),
        ("<p>0 1 2", "<p>0 1 2 0", "do not match"),
        ("0 2 3<", "0 2 x<", "'x' stands where a number should"),
        ("0 2 3<", "0 2 NaN<", "non-finite"),
        ("#points", "#gone", "the vertices '#gone', which it does not hold"),
        ("#shape", "parts.dae#shape", "missing-reference: 'parts.dae#shape' lies in another file"),
        ("</node>", '<instance_node url="#n1"/></node>', "cycle"),
        ("</node>", "<scale>2</scale></node>", "has 1 numbers, not 3"),
        ("<asset>", '<asset><unit meter="0"/>', "<unit>"),
    ],
)
def test_damage_is_named(path, old, new, cause):
    assert cause in refusal(path, CLEAN.replace(old, new))


def test_an_external_entity_is_not_opened(path, tmp_path):
    (tmp_path / "numbers.txt").write_text("0 1 2")
    doctype = f'<!DOCTYPE COLLADA [<!ENTITY numbers SYSTEM "{(tmp_path / "numbers.txt").as_uri()}">]><COLLADA '
    text = CLEAN.replace("<COLLADA ", doctype).replace("<p>0 1 2", "<p>&numbers;")
    assert "'&numbers;' stands where a number should" in refusal(path, text)
