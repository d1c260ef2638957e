"""One file of each format through the command, and each library that has compiled code. It also runs on Windows."""

import json
import struct

import numpy as np
import pytest
from PIL import Image

from assetproc.formats.images import IMAGE_EXTENSIONS
from assetproc.formats.meshes import MESH_EXTENSIONS
from tests import aseprite
from tests.images import picture, png, saved
from tests.kinds.model import files
from tests.pipeline.test_check import TETRAHEDRON

ART = ".... .##. .#.."


def psd(image):
    header = b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, image.height, image.width, 8, 3) + bytes(14)
    return header + np.asarray(image).transpose(2, 0, 1).tobytes()


def test_a_sprite_of_each_format(game):
    keyed = picture(ART.replace(".", "K")).convert("RGB")
    layered = aseprite.aseprite((4, 3), [aseprite.layer("art"), aseprite.cel(0, ART)])
    with_alpha = {"png": "PNG", "apng": "PNG", "gif": "GIF", "tga": "TGA", "dds": "DDS", "qoi": "QOI", "webp": "WEBP"}
    images = {ending: saved(picture(ART), format, lossless=True) for ending, format in with_alpha.items()}
    images |= dict.fromkeys(["tif", "tiff"], saved(picture(ART), "TIFF"))
    images |= {"bmp": saved(keyed, "BMP"), "psd": psd(keyed), "ase": layered, "aseprite": layered}
    opaque = dict.fromkeys(["jpg", "jpeg"], saved(Image.new("RGB", (4, 3)), "JPEG"))
    assert images.keys() | opaque.keys() == IMAGE_EXTENSIONS
    for ending, data in (images | opaque).items():
        game.write(f"é {ending}.{ending}", data)
    game.run("build", ".", "--strict", "--method", "outline", "--set", "sprite.origin=top-left")
    boxes = {ending: game.sidecar(f"é {ending}.{ending}")["frames"][0]["box"] for ending in IMAGE_EXTENSIONS}
    whole, drawn = {"min": [0, 0], "max": [4, 3]}, {"min": [1, 1], "max": [3, 3]}
    assert boxes == dict.fromkeys(images, drawn) | dict.fromkeys(opaque, whole)


def test_a_model_of_each_format(game):
    models = {
        "glb": files.gltf_triangle().glb(),
        "gltf": files.gltf_triangle().text(),
        "fbx": files.fbx(files.fbx_geometry(1) + files.fbx_node(2, "Hull"), [(1, 2), (2, 0)]),
        "x": files.X_HEADER + files.x_mesh(vertices=np.multiply(files.TRIANGLE, [1, 1, -1])),  # it is left-handed
        "dae": files.dae(),
        "obj": "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n",
        "stl": files.stl_binary([files.TRIANGLE]),
        "ply": files.ply(files.TRIANGLE, [(0, 1, 2)]),
    }
    assert models.keys() == MESH_EXTENSIONS
    for ending, data in models.items():
        game.write(f"é.{ending}", data)
    game.run("build", ".", "--strict")
    boxes = {ending: game.sidecar(f"é.{ending}")["box"] for ending in models}
    assert boxes == {ending: {"min": [0, 0, 0], "max": [1, 2, 3]} for ending in models}


@pytest.mark.slow
def test_volumes_colliders_previews_and_a_bundle(game):
    game.write("art/a.obj", TETRAHEDRON)
    game.write("art/b.png", png(ART))
    game.write("art/assetproc.toml", 'model.volumes = ["obb", "hull", "parts"]\nmodel.collider = "dynamic"')
    game.run("preview", "art", "--strict")
    game.run("export", "bundle", "art", "--out", "out", "--strict")
    model = json.loads((game / "out/bounds.bundle.json").read_bytes())["assets"]["a.obj"]
    assert (len(model["hull"]["vertices"]), [collider["type"] for collider in model["colliders"]]) == (4, ["hull"])
    previews = [f"{name}.preview.{ending}" for name in ("a.obj", "b.png") for ending in ("js", "png")]
    assert list(game.files("assetproc-preview")) == [*previews, "index.html"]
