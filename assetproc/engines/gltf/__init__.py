"""The glTF export, for Unreal and other engines that import colliders as named meshes."""

from assetproc.engines.engine import FBX_IN_METRES_WITH_Y_UP, Engine, Export

ENGINE = Engine(
    "gltf",
    "glTF",
    exports=(
        Export(
            "gltf",
            "tank.glb.collision.glb: meshes named as colliders",
            kinds=("model",),
            fbx_defaults=FBX_IN_METRES_WITH_Y_UP,
        ),
    ),
)
