import pytest

from assetproc.engines.node_names import MeshNode, bare_name, roles_of


def roles(*paths):
    """Return the roles of nodes that each draw a cube. A path has slashes between its names."""
    return list(roles_of({n: MeshNode(tuple(path.split("/")), (1, 1, 1)) for n, path in enumerate(paths)}).values())


NAMES = {
    ("hull", False): ["UCX_Crate_00", "ucx_crate", "MCDCX_Crate", "kit:UCX_Crate", "a-convcolonly", "a$convcolonly b"],
    ("box", False): ["UBX_Crate", "UBX_Crate-convcolonly"],
    ("sphere", False): ["USP_Crate_01"],
    ("capsule", False): ["UCP_Crate.001"],
    ("mesh", False): ["Wall-colonly", "Wall_ColOnly", "Wall-colonly.001", "Wall$colonly", "Wall-colonly 2"],
    ("mesh", True): ["Wall-col", "Wall_col_01", "Wall-COL2", "$col Wall", "Wall.col"],
    ("hull", True): ["Rock-convcol", "Rock_convcol.003", "Rock-rigid"],
    (None, False): ["Guide-noimp", "Floor-navmesh", "Block_occonly.001", "UCX_Old-noimp"],
    (None, True): ["", "Protocol", "col", "Wall-color", "Wall-col-old", "CUSP_1", "UCX", "My_UCX_a", "Wall-occ"],
}


@pytest.mark.parametrize(("role", "names"), NAMES.items())
def test_a_name_is_read_as_its_engine_reads_it(role, names):
    assert {name: roles(f"Root/{name}")[0][:2] for name in names} == dict.fromkeys(names, role)


def test_only_the_suffixes_that_remove_a_node_reach_its_children():
    parents = "a-noimp", "a-occonly", "a-navmesh", "a-colonly", "UCX_a"
    assert [roles(parent, f"{parent}/Child")[1].is_art for parent in parents] == [False, False, True, True, True]
    assert roles("a-noimp/UCX_a")[0].shape is None
    assert roles("Empty-occonly/Wall-col")[0].shape == "mesh"


@pytest.mark.parametrize(
    ("collider", "art", "named"),
    [
        ("UCX_Crate_00", ["Crate"], [0]),
        ("ucx_crate", ["Crate"], [0]),
        ("UCX_Crate_01", ["Crate", "Crate_01"], [1]),
        ("UCX_Crate_01_02", ["Crate", "Crate_01"], [1]),
        ("UCX_Crate_00.001", ["Crate", "Crate.001"], [1]),
        ("UCX_Crate_00.001", ["Crate"], [0]),
        ("kit:UCX_Crate_00", ["kit:Crate"], [0]),
        ("UCX_Crate_00", ["Crate_LOD0", "Crate_LOD1"], [0, 1]),
        ("UCX_Crate_00", ["Crate/Lid", "Crate/Body"], [0, 1]),
        ("UCX_Crate_00", ["Crate", "Crate/Lid"], [0]),
        ("UCX_Crate_00-convcolonly", ["Crate"], [0]),
    ],
)
def test_an_unreal_collider_stands_for_the_mesh_that_it_names(collider, art, named):
    assert roles(*art, "Floor", collider)[-1].stands_for == tuple(named)


def test_the_bare_name_is_that_of_the_art():
    marked = "UCX_Crate_00", "kit:ubx_Crate", "Crate-colonly", "Crate_COL.001", "Crate$col", "UCX_Crate_00-convcolonly"
    assert {bare_name(name) for name in marked} == {"Crate"}
    assert bare_name("Crate_00") == "Crate_00"
