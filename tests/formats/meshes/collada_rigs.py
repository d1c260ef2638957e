"""COLLADA files with skins and morphs, around the triangle of tests/kinds/model/files.py."""

from tests.kinds.model.files import dae, dae_geometry


def matrix(x=0, y=0, z=0, scale=1):
    return f"{scale} 0 0 {x}  0 {scale} 0 {y}  0 0 {scale} {z}  0 0 0 1 "


def source(id, text, array="float_array", stride=1):
    accessor = f'<accessor count="{len(text.split()) // stride}" stride="{stride}"><param name="A"/></accessor>'
    return f'<source id="{id}"><{array}>{text}</{array}><technique_common>{accessor}</technique_common></source>'


def skin(joints="hip", binds=None, counts="1 1 1", v="0 0 0 0 0 0", shape=None, base="shape", array="Name_array"):
    """Weight 0 is 1, and weight 1 is 3."""
    joint = '<input semantic="JOINT" source="#joints" offset="0"/>'
    return f"""<controller id="skin"><skin source="#{base}">
    {f"<bind_shape_matrix>{shape}</bind_shape_matrix>" if shape else ""}
    {source("joints", joints, array)}{source("weights", "1 3")}
    {source("binds", binds or matrix() * len(joints.split()), stride=16)}
    <joints>{joint}<input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
    <vertex_weights>{joint}<input semantic="WEIGHT" source="#weights" offset="1"/>
    <vcount>{counts}</vcount><v>{v}</v></vertex_weights></skin></controller>"""


def morph(weight, method="NORMALIZED", id="morph"):
    return f"""<controller id="{id}"><morph source="#shape" method="{method}">
    {source("targets", "wide", "IDREF_array")}{source("weights", str(weight))}
    <targets><input semantic="MORPH_TARGET" source="#targets"/><input semantic="MORPH_WEIGHT" source="#weights"/>
    </targets></morph></controller>"""


def joint(attributes='sid="hip"', x=0, inside=""):
    return f"<node {attributes}><translate>{x} 0 0</translate>{inside}</node>"


def body(*roots, url="skin"):
    """Its own transform counts only in the bind pose."""
    skeletons = "".join(f"<skeleton>#{root}</skeleton>" for root in roots)
    return joint('name="Body"', 100, f'<instance_controller url="#{url}">{skeletons}</instance_controller>')


def rigged(nodes, controllers, geometry=None, libraries="", asset=""):
    geometries = (geometry or dae_geometry()) + dae_geometry("wide", [[0, 0, 0], [5, 0, 0], [0, 2, 3]])
    return dae(nodes, geometries, f"<library_controllers>{controllers}</library_controllers>{libraries}", asset)
