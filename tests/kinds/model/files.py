"""Small model files, built from their formats' specifications."""

import base64
import json
import struct
import zlib

import numpy as np

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 2, 3]]
TRIANGLE_BOX = (0, 0, 0, 1, 2, 3)


class Gltf:
    """A document to add to. Its scene holds every node that has no parent, unless `scenes` is given."""

    def __init__(self):
        self.data = b""
        self.tree = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "meshes": [], "nodes": []}

    def add(self, kind, **fields):
        self.tree.setdefault(kind, []).append(fields)
        return len(self.tree[kind]) - 1

    def view(self, data, **fields):
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def accessor(self, values, dtype="f4", **fields):
        values = np.array(values, dtype).reshape(len(values), -1)
        header = {
            "bufferView": self.view(values.tobytes()),
            "componentType": {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[dtype],
            "count": len(values),
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
        }
        return self.add("accessors", **header | fields)

    def primitive(self, positions=TRIANGLE, indices=None, attributes=(), **fields):
        if indices is not None:
            fields["indices"] = self.accessor(indices, "u2")
        position = positions if isinstance(positions, int) else self.accessor(positions)
        return {"attributes": {"POSITION": position, **dict(attributes)}, **fields}

    def mesh(self, *primitives, **fields):
        return self.add("meshes", primitives=list(primitives) or [self.primitive()], **fields)

    def node(self, **fields):
        return self.add("nodes", **fields)

    def document(self, uri=None):
        children = {child for node in self.tree["nodes"] for child in node.get("children", [])}
        roots = [index for index in range(len(self.tree["nodes"])) if index not in children]
        buffer = {"byteLength": len(self.data)} | ({"uri": uri} if uri else {})
        tree = {"scenes": [{"nodes": roots}], "buffers": [buffer]} | self.tree
        return {key: value for key, value in tree.items() if value is not None}

    def text(self, uri=None):
        embedded = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.document(uri or embedded), indent=1)

    def glb(self):
        text = json.dumps(self.document()).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.data)) + chunks + self.data


def gltf_triangle(**node):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(), **node)
    return gltf


def stl_text(*solids):
    """Each solid is a name and a list of triangles."""

    def facet(corners):
        vertices = "".join(f"   vertex {x} {y} {z}\n" for x, y, z in corners)
        return f" facet normal 0 0 1\n  outer loop\n{vertices}  endloop\n endfacet\n"

    return "".join(f"solid {name}\n{''.join(map(facet, faces))}endsolid {name}\n" for name, faces in solids)


def stl_binary(triangles, header=b""):
    facets = b"".join(struct.pack("<12fH", 0, 0, 1, *np.ravel(corners), 0) for corners in triangles)
    return header.ljust(80) + struct.pack("<I", len(triangles)) + facets


def ply(vertices, faces, form="ascii", element="face"):
    """Each vertex has a colour between its coordinates, and each face a flag before and a list after its corners."""
    header = (
        f"ply\nformat {form} 1.0\ncomment the end_header line comes later\nelement vertex {len(vertices)}\n"
        "property float x\nproperty uchar red\nproperty float32 y\nproperty double z\n"
        f"element {element} {len(faces)}\nproperty short flag\nproperty list uchar int vertex_indices\n"
        "property list ushort float texcoord\nend_header\n"
    )
    rows = [("fBfd", (x, 255, y, z)) for x, y, z in vertices]
    rows += [(f"hB{len(face)}iH2f", (7, len(face), *face, 2, 0.5, 0.5)) for face in faces]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    order = "<" if "little" in form else ">"
    return header.encode() + b"".join(struct.pack(order + layout, *row) for layout, row in rows)


X_HEADER = "xof 0303txt 0032\n"


def x_mesh(name="", vertices=TRIANGLE, faces=((0, 1, 2),), inside=""):
    points = ",\n".join(f"{x};{y};{z};" for x, y, z in vertices)
    polygons = ",\n".join(f"{len(face)};{','.join(map(str, face))};" for face in faces)
    return f"Mesh {name} {{\n{len(vertices)};\n{points};\n{len(faces)};\n{polygons};\n{inside}}}\n"


def x_moved(x, y, z):
    return f"FrameTransformMatrix {{ 1,0,0,0, 0,1,0,0, 0,0,1,0, {x},{y},{z},1;; }}\n"


def x_binary(float_bits=32):
    """The tokens of a template, and of frame "Arm", moved by (10, 0, 1), that holds the triangle in "Steel"."""

    def record(token, letter, *values):
        return struct.pack(f"<HI{len(values)}{letter}", token, len(values), *values)

    def block(words, *inside):
        return b"".join(record(1, "B", *word) for word in words.split()) + b"\x0a\0" + b"".join(inside) + b"\x0b\0"

    real = {32: "f", 64: "d"}[float_bits]
    template = b"\x1f\0" + block(b"Mesh", b"\x05\0" + bytes(16), b"\x29\0", record(1, "B", *b"count"), b"\x14\0")
    material = block(b"Material Steel", block(b"TextureFilename", record(2, "B", *b"a{.png"), b"\x14\0"))
    mesh = block(
        b"Mesh",
        struct.pack("<HI", 3, 3),
        record(7, real, *np.ravel(TRIANGLE)),
        record(6, "I", 1, 3, 0, 1, 2),
        block(b"MeshMaterialList", record(6, "I", 1, 1, 0), block(b"", record(1, "B", *b"Steel"))),
    )
    matrix = block(b"FrameTransformMatrix", record(7, real, *np.eye(4)[:3].ravel(), 10, 0, 1, 1))
    return b"xof 0303bin 00%d" % float_bits + template + material + block(b"Frame Arm", matrix, mesh)


def x_compressed(data):
    header, body = data[:16].replace(b"txt ", b"tzip").replace(b"bin ", b"bzip"), data[16:]
    packed = header + struct.pack("<I", len(data))
    for start in range(0, len(body), 2**15):
        deflater = zlib.compressobj(wbits=-15, zdict=body[:start])
        plain = body[start : start + 2**15]
        block = b"CK" + deflater.compress(plain) + deflater.flush()
        packed += struct.pack("<HH", len(plain), len(block)) + block
    return packed


def dae_primitive(tag="triangles", inside="<p>0 1 2</p>", material="surface"):
    vertex = '<input semantic="VERTEX" source="#points" offset="0"/>'
    return f'<{tag} material="{material}">{vertex}{inside}</{tag}>'


def dae_geometry(id="shape", vertices=TRIANGLE, primitives=None):
    return f"""<geometry id="{id}"><mesh>
    <source id="positions">
      <float_array id="array" count="{np.size(vertices)}">{" ".join(map(str, np.ravel(vertices)))}</float_array>
      <technique_common><accessor source="#array" count="{len(vertices)}" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
      </accessor></technique_common>
    </source>
    <vertices id="points"><input semantic="POSITION" source="#positions"/></vertices>
    {primitives or dae_primitive()}
    </mesh></geometry>"""


DAE_INSTANCE = '<instance_geometry url="#shape"/>'


def dae(nodes=f'<node name="Hull">{DAE_INSTANCE}</node>', geometries=None, libraries="", asset=""):
    scenes = f'<visual_scene id="other"/><visual_scene id="main">{nodes}</visual_scene>'
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset>{asset}</asset>
  <library_geometries>{geometries or dae_geometry()}</library_geometries>
  {libraries}
  <library_visual_scenes>{scenes}</library_visual_scenes>
  <scene><instance_visual_scene url="#main"/></scene>
</COLLADA>
"""


def fbx_array(name, values):
    return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"


def fbx_geometry(id, vertices=TRIANGLE, faces=((0, 1, 2),), inside=""):
    corners = [corner for *others, last in faces for corner in (*others, ~last)]
    arrays = fbx_array("Vertices", np.ravel(vertices).tolist()) + fbx_array("PolygonVertexIndex", corners)
    return f'Geometry: {id}, "Geometry::", "Mesh" {{\n{arrays}{inside}}}\n'


def fbx_node(id, name, **vectors):
    """Each keyword is a property, with "_" for a space."""
    lines = [f'P: "{key.replace("_", " ")}", "Vector3D", "", "",{x},{y},{z}\n' for key, (x, y, z) in vectors.items()]
    return f'Model: {id}, "Model::{name}", "Mesh" {{\nProperties70: {{\n{"".join(lines)}}}\n}}\n'


def fbx(objects, links, centimetres=1, z_up=False):
    """Each link is a child's id and its parent's, which is 0 for the root."""
    up, front, sign = (2, 1, -1) if z_up else (1, 2, 1)
    axes = {
        "UpAxis": up,
        "UpAxisSign": 1,
        "FrontAxis": front,
        "FrontAxisSign": sign,
        "CoordAxis": 0,
        "CoordAxisSign": 1,
    }
    settings = "".join(f'P: "{key}", "int", "Integer", "",{value}\n' for key, value in axes.items())
    settings += f'P: "UnitScaleFactor", "double", "Number", "",{centimetres}\n'
    connections = "".join(f'C: "OO",{child},{parent}\n' for child, parent in links)
    return (
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        f"GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\n"
        f"Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
    )
