"""The glTF export, for Unreal and other engines that import colliders as named meshes."""
