@tool
extends RefCounted
## Turns the colliders of a model's sidecar into Godot's shapes.

const PhysicsKeys := preload("physics_keys.gd")
const Sidecars := preload("sidecars.gd")

const _POINT := [0.0, 0.0, 0.0]
const _COMMON := {"type": "", "node?": "", "authored?": true, "physics?": PhysicsKeys.LAYOUT}
const _LAYOUTS := {
	"box": {"center": _POINT, "half_extents": _POINT, "rotation": [0.0, 0.0, 0.0, 0.0]},
	"sphere": {"center": _POINT, "radius": 0.0},
	"capsule": {"a": _POINT, "b": _POINT, "radius": 0.0},
	"hull": {"vertices": [_POINT], "triangles": [_POINT]},
	"mesh": {"vertices": [_POINT], "triangles": [_POINT]},
}


static func is_valid(collider: Variant) -> bool:
	if not Sidecars.matches(collider, _COMMON) or not _LAYOUTS.has(collider.type):
		return false
	if not Sidecars.matches(collider, _LAYOUTS[collider.type]):
		return false
	for triangle: Array in collider.get("triangles", []):
		if triangle.min() < 0 or triangle.max() >= collider.vertices.size():
			return false
	return true


## Returns a node for the collider. `to_scene` may turn it, and scale it evenly. The scale goes into the shape itself,
## because physics engines handle scaled nodes badly.
static func node_for(collider: Dictionary, to_scene: Basis) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	var scale := to_scene.get_scale().x
	match collider.type:
		"box":
			var turn: Array = collider.rotation
			node.shape = BoxShape3D.new()
			node.shape.size = 2 * scale * _vector(collider.half_extents)
			node.basis = to_scene.orthonormalized() * Basis(Quaternion(turn[0], turn[1], turn[2], turn[3]).normalized())
			node.position = to_scene * _vector(collider.center)
		"sphere":
			node.shape = SphereShape3D.new()
			node.shape.radius = scale * collider.radius
			node.position = to_scene * _vector(collider.center)
		"capsule":
			var a := to_scene * _vector(collider.a)
			var b := to_scene * _vector(collider.b)
			node.shape = CapsuleShape3D.new()
			node.shape.radius = scale * collider.radius
			node.shape.height = a.distance_to(b) + 2 * node.shape.radius
			node.position = (a + b) / 2
			if a != b:
				node.quaternion = Quaternion(Vector3.UP, (b - a if b.y >= a.y else a - b).normalized())
		"hull":
			# Godot's own physics engine puts each shape's mass at the shape's position, whatever its points are.
			var points := _points(collider, to_scene)
			for point in points:
				node.position += point / points.size()
			var hull := ConvexPolygonShape3D.new()
			hull.points = Transform3D(Basis(), -node.position) * points
			node.shape = hull
		"mesh":
			node.shape = ConcavePolygonShape3D.new()
			node.shape.backface_collision = true
			node.shape.set_faces(_faces(collider, to_scene))
	return node


## Returns the mass of the colliders, or 0 if none has a density. One that has none takes the first that is stated.
static func mass_of(colliders: Array, to_scene: Basis) -> float:
	var mass := 0.0
	var first_density := 0.0
	var other_volume := 0.0
	for collider: Dictionary in colliders:
		var density: Variant = PhysicsKeys.of(collider).get("density")
		if density:
			mass += density * _volume(collider)
			first_density = first_density if first_density else density
		else:
			other_volume += _volume(collider)
	return (mass + first_density * other_volume) * to_scene.determinant()


static func _volume(collider: Dictionary) -> float:
	var volume := 0.0
	match collider.type:
		"box":
			volume = 8 * collider.half_extents[0] * collider.half_extents[1] * collider.half_extents[2]
		"sphere", "capsule":
			var length := _vector(collider.a).distance_to(_vector(collider.b)) if collider.type == "capsule" else 0.0
			volume = PI * collider.radius ** 2 * (length + 4.0 / 3 * collider.radius)
		"hull":
			var faces := _faces(collider, Basis())
			for index in range(0, faces.size(), 3):
				volume -= faces[index].dot(faces[index + 1].cross(faces[index + 2])) / 6
	return volume


## Returns three corners for each triangle, clockwise as Godot wants them.
static func _faces(collider: Dictionary, to_scene: Basis) -> PackedVector3Array:
	var points := _points(collider, to_scene)
	var faces := PackedVector3Array()
	for triangle: Array in collider.triangles:
		for corner: int in [2, 1, 0]:
			faces.append(points[int(triangle[corner])])
	return faces


static func _points(collider: Dictionary, to_scene: Basis) -> PackedVector3Array:
	return Transform3D(to_scene, Vector3.ZERO) * PackedVector3Array(collider.vertices.map(_vector))


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
