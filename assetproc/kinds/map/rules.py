"""The rules that `check` applies to maps. The budgets of sprites and models do not suit a level, so there are none."""

from assetproc.kinds.kind import FileRule, Rule

RULES: dict[str, Rule] = {}
FILE_RULES: dict[str, FileRule] = {}
