"""Unity: reads the .meta file that it keeps beside each asset."""

from assetproc.engines.engine import Engine, ProjectFile
from assetproc.formats.atlases.atlas_format import AtlasFormat, any_of, nowhere

ENGINE = Engine(
    "unity",
    "Unity",
    project_files=(ProjectFile(".meta", is_common=True),),
    atlas_formats=(
        AtlasFormat(
            reader="engines.unity.sprites",
            extensions=(".meta",),
            rank=4,
            # The texture has several sprites, or the file is cut off before it says. No other is parsed as YAML.
            patterns=("TextureImporter:", any_of(r"spriteMode: *2\b", nowhere(r"spriteMode: *\d|textureType:"))),
            is_companion=True,
        ),
    ),
)
