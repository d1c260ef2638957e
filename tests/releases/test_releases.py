"""A program written against a release keeps working. The C# names are held in tests/runtime/."""

from pathlib import Path

import pytest

from tests.releases.surface import surface

# docs/upgrading.md gives the setting that keeps the old result of each.
CHANGED_DEFAULTS = {'setting sprite.grid is "none"'}


@pytest.mark.parametrize("listing", sorted(Path(__file__).parent.glob("release-*.txt")), ids=lambda path: path.stem)
def test_every_command_option_setting_code_and_python_name_of_a_release_remains(listing):
    """Each listing was printed by its own release. Never regenerate one."""
    promised = set(listing.read_text(encoding="utf-8").splitlines())
    assert {fact.split()[0] for fact in promised} == {"command", "setting", "code", "python"}
    assert sorted(promised - surface() - CHANGED_DEFAULTS) == []
