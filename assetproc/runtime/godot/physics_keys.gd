@tool
extends RefCounted
## Applies a shape's physics keys to a body or an area, in 2D or 3D.

const LAYOUT := {
	"sensor?": true,
	"one_way?": true,
	"friction?": 0.0,
	"restitution?": 0.0,
	"density?": 0.0,
	"category?": 0.0,
	"collides_with?": 0.0,
}
## Godot has these keys only for a whole body.
const BODY_KEYS: Array[String] = ["friction", "restitution", "category", "collides_with"]


static func of(shape: Dictionary) -> Dictionary:
	return shape.physics if shape.get("physics") else {}


static func is_sensor(shape: Dictionary) -> bool:
	return of(shape).get("sensor") == true


## Returns the keys for a body that has these shapes. For each key, the first shape that sets it decides.
static func for_body(shapes: Array) -> Dictionary:
	var keys := {}
	for shape: Dictionary in shapes:
		for key in BODY_KEYS:
			if not keys.has(key) and of(shape).get(key) != null:
				keys[key] = shape.physics[key]
	return keys


## Changes only what the keys state, so that the rest stays as it was set in Godot.
static func apply(keys: Dictionary, body: Node) -> void:
	if keys.has("category"):
		body.collision_layer = int(keys.category)
	if keys.has("collides_with"):
		body.collision_mask = int(keys.collides_with)
	if (keys.has("friction") or keys.has("restitution")) and "physics_material_override" in body:
		var old: PhysicsMaterial = body.physics_material_override
		var material: PhysicsMaterial = old.duplicate() if old else PhysicsMaterial.new()
		material.friction = keys.get("friction", material.friction)
		material.bounce = keys.get("restitution", material.bounce)
		body.physics_material_override = material
