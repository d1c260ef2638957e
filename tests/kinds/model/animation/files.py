"""Small animated files, and random rigs."""

import struct

import numpy as np
from scipy.spatial.transform import Rotation

from tests.kinds.model.files import Gltf, fbx, fbx_array, fbx_geometry

BAR = [[0, 0, 0], [1, 0, 0], [1, 0, 0]]


def stand_off(box, exact):
    """Return how far each side lies outside the expected box, as a fraction of the expected box's diagonal."""
    low, high = np.reshape(exact, (2, 3))
    return np.r_[low - box.min, box.max - high] / np.linalg.norm(high - low)


def assert_box(box, exact):
    margins = stand_off(box, exact)
    assert 0 <= margins.min() <= margins.max() < 0.01, (box, exact)


def turn(degrees, axis="z"):
    return Rotation.from_rotvec(np.eye(3)["xyz".index(axis)] * degrees, degrees=True).as_quat().tolist()


def animate(gltf, *channels, name="Move"):
    """Each channel is a node, a path, times (or their accessor), values, and perhaps an interpolation."""
    samplers, targets = [], []
    for node, path, times, values, *interpolation in channels:
        values = np.reshape(values, (-1, {"rotation": 4, "weights": 1}.get(path, 3)))
        targets.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append(
            {
                "input": times if isinstance(times, int) else gltf.accessor(times),
                "output": gltf.accessor(values),
                "interpolation": [*interpolation, "LINEAR"][0],
            }
        )
    gltf.add("animations", name=name, channels=targets, samplers=samplers)
    return gltf


def gltf_bar(*channels, **node):
    """A bar from the origin to x = 1. Each channel moves it."""
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive(BAR)), name="Bar", **node)
    return animate(gltf, *[(0, *channel) for channel in channels]) if channels else gltf


def random_gltf(seed):
    """A skinned mesh and two rigid ones on a tree of joints that stretch and mirror, with morphs and two clips."""
    random = np.random.default_rng(seed)
    gltf = Gltf()

    def values(path, count):
        if path == "rotation":
            return Rotation.random(count, random).as_quat()
        if path == "scale":
            return random.uniform(0.5, 1.6, (count, 3)) * random.choice([1, -1], 3, p=[0.9, 0.1])
        return random.normal(size=(count, 3)) if path == "translation" else random.uniform(-0.5, 1.5, (count, 2))

    def mesh(count, attributes=()):
        targets = [{"POSITION": gltf.accessor(random.normal(size=(count, 3)) * 0.4)} for _ in range(2)]
        primitive = gltf.primitive(random.normal(size=(count, 3)), attributes=attributes, targets=targets)
        return gltf.mesh(primitive, weights=random.uniform(size=2).tolist())

    paths = ["translation", "rotation", "scale"]
    joints = range(random.integers(2, 8))
    for joint in joints:
        gltf.node(name=f"Joint{joint}", children=[], **{path: values(path, 1)[0].tolist() for path in paths})
        if joint:
            gltf.tree["nodes"][random.integers(max(joint - 2, 0), joint)]["children"].append(joint)
    weights = random.dirichlet([0.4] * 4, 30) * (random.uniform(size=(30, 4)) < [1, 0.7, 0.4, 0.2])
    influences = {
        "JOINTS_0": gltf.accessor(random.choice(joints, (30, 4)), "u1"),
        "WEIGHTS_0": gltf.accessor(weights / weights.sum(axis=1, keepdims=True)),
    }
    binds = [np.vstack([random.normal(size=(3, 4)) * 0.5, [0, 0, 0, 1]]).T for _ in joints]
    gltf.add("skins", joints=list(joints), inverseBindMatrices=gltf.accessor(binds))
    drawn = [gltf.node(name="Body", mesh=mesh(30, influences), skin=0), gltf.node(name="Rock", mesh=mesh(3))]
    drawn.append(gltf.node(name="Sword", mesh=mesh(6), translation=[1, 0, 0]))
    gltf.tree["nodes"][joints[-1]]["children"].append(drawn[-1])

    for name in "First", "Second":
        shared = np.cumsum(random.uniform(0.1, 0.5, 3))
        accessor = gltf.accessor(shared)
        channels = []
        for node, path in [(joint, path) for joint in joints for path in paths] + [(node, "weights") for node in drawn]:
            if random.uniform() < 0.5 or not channels:
                times = np.cumsum(random.uniform(0.1, 0.5, random.integers(1, 5))) if random.uniform() < 0.5 else shared
                keys = values(path, len(times))
                interpolation = random.choice(["STEP", "LINEAR", "CUBICSPLINE"], p=[0.2, 0.4, 0.4])
                if interpolation == "CUBICSPLINE":
                    keys = np.stack([random.normal(size=keys.shape) * 3, keys, random.normal(size=keys.shape) * 3], 1)
                channels.append((node, path, accessor if times is shared else times, keys, str(interpolation)))
        animate(gltf, *channels, name=name)
    return gltf.glb()


_TICKS = 46_186_158_000  # in a second
_FLAGS = {"hold": 0x2, "next": 0x102, "linear": 0x4, "cubic": 0xC08, "weighted": 0x3000C08}


def fbx_curve(times, values, kinds="linear", slopes=(0, 0), weights=(1 / 3, 1 / 3), inside=""):
    """The slopes and the weights are those with which each segment leaves and arrives."""
    kinds = np.broadcast_to(kinds, len(times))
    slopes, weights = np.broadcast_to(slopes, (len(times), 2)), np.broadcast_to(weights, (len(times), 2))
    packed = [struct.pack("<2f2Hi", *pair, *np.int32(own * 9999), 0) for pair, own in zip(slopes, weights, strict=True)]
    return (
        fbx_array("KeyTime", [round(time * _TICKS) for time in times])
        + fbx_array("KeyValueFloat", list(values))
        + fbx_array("KeyAttrFlags", [_FLAGS[kind] for kind in kinds])
        + fbx_array("KeyAttrDataFloat", np.frombuffer(b"".join(packed), "<i4").tolist())
        + fbx_array("KeyAttrRefCount", [1] * len(times))
        + inside
    )


class Fbx:
    """Objects to add to. Each method gives the new one's id."""

    def __init__(self):
        self.objects, self.links, self.property_links = [], [], ""

    def add(self, kind, name, subtype="", inside="", parent=None, **properties):
        """Each keyword is a property, with "_" for a space."""
        lines = ""
        for key, value in properties.items():
            form = "Vector3D" if np.ndim(value) else "KTime" if key.startswith("Local") else "Number"
            lines += f'P: "{key.replace("_", " ")}", "{form}", "", "A",{",".join(map(str, np.ravel(value)))}\n'
        id = len(self.objects) + 1
        self.objects.append(
            f'{kind}: {id}, "{kind}::{name}", "{subtype}" {{\nProperties70: {{\n{lines}}}\n{inside}}}\n'
        )
        self.links += [] if parent is None else [(id, parent)]
        return id

    def node(self, name, parent=0, **properties):
        return self.add("Model", name, "Mesh", parent=parent, **properties)

    def mesh(self, node, vertices=BAR):
        id = len(self.objects) + 1
        self.objects.append(fbx_geometry(id, vertices, np.arange(len(vertices)).reshape(-1, 3).tolist()))
        self.links.append((id, node))
        return id

    def take(self, name="Move", start=0, end=1):
        return self.add("AnimationStack", name, LocalStart=round(start * _TICKS), LocalStop=round(end * _TICKS))

    def layer(self, take, **properties):
        return self.add("AnimationLayer", "Layer", parent=take, **properties)

    def animate(self, layer, target, property, *axes):
        """Each axis is a number or a curve."""
        names = ["d|X", "d|Y", "d|Z"] if len(axes) == 3 else [f"d|{property}"]
        values = {name: 0 if isinstance(axis, str) else axis for name, axis in zip(names, axes, strict=True)}
        id = self.add("AnimationCurveNode", "", parent=layer, **values)
        self.property_links += f'C: "OP",{id},{target},"{property}"\n'
        for name, axis in zip(names, axes, strict=True):
            if isinstance(axis, str):
                self.property_links += f'C: "OP",{self.add("AnimationCurve", "", inside=axis)},{id},"{name}"\n'

    def text(self, **settings):
        return fbx("".join(self.objects), self.links, **settings).removesuffix("}\n") + self.property_links + "}\n"


def fbx_bar(*axes, property="Lcl Translation", take=(), **node):
    scene = Fbx()
    scene.mesh(scene.node("Bar", **node))
    scene.animate(scene.layer(scene.take("Move", *take)), 1, property, *axes)
    return scene


def random_fbx(seed, layers=1, skinning="Linear"):
    """A chain with pivots and each way of inheriting scale; a skin, a rigid mesh and an in-between shape."""
    random = np.random.default_rng(seed)
    scene = Fbx()
    stretch = 0.4 if skinning == "Linear" else 0  # dual quaternions are not defined under a shear
    spreads = {
        "Lcl Translation": (0, 1),
        "Lcl Rotation": (0, 120),
        "Lcl Scaling": (1, stretch),
        "DeformPercent": (50, 70),
    }

    def numbers(property, count):
        middle, spread = spreads[property]
        return middle + spread * random.uniform(-1, 1, count)

    def curve(property):
        count = random.integers(1, 5)
        return fbx_curve(
            np.cumsum(random.uniform(0.1, 0.5, count)),
            numbers(property, count),
            random.choice(list(_FLAGS), count),
            random.normal(size=(count, 2)) * 3 * spreads[property][1],
            random.uniform(0.05, 0.9, (count, 2)),
        )

    joints = [0]
    for number in range(4):
        own = {name: numbers(name, 3) for name in list(spreads)[:3]}
        own |= {name: numbers("Lcl Rotation", 3) for name in ("PreRotation", "PostRotation", "GeometricRotation")}
        own |= {
            kind + place: random.normal(size=3) for kind in ("Rotation", "Scaling") for place in ("Pivot", "Offset")
        }
        modes = {"RotationOrder": random.integers(6), "InheritType": random.integers(3)}
        joints.append(scene.node(f"Joint{number}", joints[-1], **own, **modes))
    scene.mesh(joints[-1], random.normal(size=(6, 3)))
    body = scene.mesh(scene.node("Body", joints[1]), random.normal(size=(18, 3)))
    duals = (
        fbx_array("Indexes", range(18)) + fbx_array("BlendWeights", random.uniform(size=18))
        if skinning == "Blend"
        else ""
    )
    skin = scene.add("Deformer", "", "Skin", f'SkinningType: "{skinning}"\n{duals}', body)
    for joint in joints[1:]:
        weights = fbx_array("Indexes", random.permutation(18)[:8]) + fbx_array("Weights", random.uniform(size=8))
        weights += fbx_array("Transform", [*np.eye(4)[:3].ravel(), *random.normal(size=3), 1])
        weights += fbx_array("TransformLink", np.eye(4).ravel())
        scene.links.append((joint, scene.add("Deformer", "", "Cluster", weights, skin)))
    blend = scene.add("Deformer", "", "BlendShape", parent=body)
    channel = scene.add(
        "Deformer", "", "BlendShapeChannel", fbx_array("FullWeights", [30, 100]), blend, DeformPercent=9
    )
    for _ in range(2):
        shape = fbx_array("Indexes", random.permutation(18)[:12]) + fbx_array("Vertices", random.normal(size=36))
        scene.add("Geometry", "", "Shape", shape, channel)

    take = scene.take("Move", 0.2, 1.3)
    for _ in range(layers):
        layer = scene.layer(take, Weight=random.choice([100, 60]), BlendMode=random.choice([0, 2]))
        scene.animate(layer, channel, "DeformPercent", curve("DeformPercent"))
        for joint in joints[1:]:
            for property in list(spreads)[:3]:
                if random.uniform() < 0.5:
                    axes = [curve(property) if random.uniform() < 0.7 else numbers(property, 1)[0] for _ in "XYZ"]
                    scene.animate(layer, joint, property, curve(property), *axes[1:])
    return scene.text(centimetres=2.54, z_up=True)
