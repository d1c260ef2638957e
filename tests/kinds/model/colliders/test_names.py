import pytest

from assetproc.engines.node_names import bare_name, role_of

NAMES = {
    ("hull", False): ["UCX_Crate_00", "ucx_crate", "MCDCX_Crate", "kit:UCX_Crate", "a-convcolonly", "a$convcolonly b"],
    ("box", False): ["UBX_Crate", "UBX_Crate-convcolonly"],
    ("sphere", False): ["USP_Crate_01"],
    ("capsule", False): ["UCP_Crate.001"],
    ("mesh", False): ["Wall-colonly", "Wall_ColOnly", "Wall-colonly.001", "Wall$colonly", "Wall-colonly 2"],
    ("mesh", True): ["Wall-col", "Wall_col_01", "Wall-COL2", "$col Wall", "Wall.col"],
    ("hull", True): ["Rock-convcol", "Rock_convcol.003"],
    (None, False): ["Guide-noimp", "Floor-navmesh", "Block_occonly.001", "UCX_Old-noimp"],
    (None, True): ["", "Protocol", "col", "Wall-color", "Wall-col-old", "CUSP_1", "UCX", "My_UCX_a", "Wall-occ"],
}


@pytest.mark.parametrize(("role", "names"), NAMES.items())
def test_a_name_is_read_as_its_engine_reads_it(role, names):
    assert {name: role_of(["Root", name])[:2] for name in names} == dict.fromkeys(names, role)


def test_only_the_suffixes_that_remove_a_node_reach_its_children():
    parents = "a-noimp", "a-occonly", "a-navmesh", "a-colonly", "UCX_a"
    assert [role_of([parent, "Child"]).is_art for parent in parents] == [False, False, True, True, True]
    assert role_of(["a-noimp", "UCX_a"]).shape is None


def test_the_bare_name_is_that_of_the_art():
    marked = "UCX_Crate_00", "kit:ubx_Crate", "Crate-colonly", "Crate_COL.001", "Crate$col", "UCX_Crate_00-convcolonly"
    assert {bare_name(name) for name in marked} == {"Crate"}
    assert bare_name("Crate_00") == "Crate_00"
