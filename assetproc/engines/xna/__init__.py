"""XNA and MonoGame: reads their content projects."""

from assetproc.engines.engine import Engine, ProjectFile

ENGINE = Engine("xna", "MonoGame", project_files=(ProjectFile(".mgcb"), ProjectFile(".contentproj")))
