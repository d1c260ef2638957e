@tool
extends RefCounted
## The shapes that one body or area has been given.
##
## A new frame changes these shapes in place. Replacing them would end their contacts, so that a body would lose its
## floor and a sword would hit the same enemy again on every frame.

const PhysicsKeys := preload("physics_keys.gd")

var body: CollisionObject2D

var _creator: Node
var _owners: Array[int] = [] # These are the ids of the body's shape owners. Each has one shape.
var _used := 0
var _applied_keys := {}


func _init(target: CollisionObject2D, creator: Node) -> void:
	body = target
	_creator = creator


## Gives the body these shapes of a sheet, and no others. `to_body` starts from the pixels of the image.
func show(shapes: Array, to_body: Transform2D) -> void:
	_used = 0
	for shape: Dictionary in shapes:
		_add(shape, to_body.translated_local(shape.at))
	for id: int in _owners.slice(_used):
		if not body.is_shape_owner_disabled(id):
			body.shape_owner_set_disabled(id, true)
	# In the editor, the keys would be saved into the scene as if the user had set them.
	var keys := PhysicsKeys.for_body(shapes)
	if shapes and keys != _applied_keys and not Engine.is_editor_hint():
		PhysicsKeys.apply(keys, body)
		_applied_keys = keys


func clear() -> void:
	for id in _owners:
		body.remove_shape_owner(id)
	_owners.clear()
	_used = 0


func draw_on(canvas: Node2D, from_body: Transform2D, color: Color) -> void:
	for id: int in _owners.slice(0, _used):
		canvas.draw_set_transform_matrix(from_body * body.shape_owner_get_transform(id))
		body.shape_owner_get_shape(id, 0).draw(canvas.get_canvas_item(), color)


## Scales and mirrors go into the shape itself, because Godot's physics is unreliable with a scaled shape.
func _add(shape: Dictionary, to_body: Transform2D) -> void:
	var is_one_way: bool = PhysicsKeys.of(shape).get("one_way") == true
	var circle: Variant = shape.get("circle") if shape.get("primitive") == "circle" else null
	var capsule: Variant = shape.get("capsule")
	# A round shape that is scaled unevenly is no longer round, and a turned capsule would turn its one-way side too.
	if (circle or capsule) and to_body.is_conformal() and not (capsule and is_one_way):
		var a := to_body * _vector(capsule.a if capsule else circle.center)
		var b := to_body * _vector(capsule.b if capsule else circle.center)
		var radius: float = to_body.x.length() * (capsule.radius if capsule else circle.radius)
		if a == b:
			_next(&"CircleShape2D", Transform2D(0, a), is_one_way).radius = radius
		else:
			var made := _next(&"CapsuleShape2D", Transform2D(Vector2.DOWN.angle_to(b - a), (a + b) / 2), false)
			made.radius = radius
			made.height = a.distance_to(b) + 2 * radius
		return
	for ring: Array in shape.polygons:
		var points := to_body * PackedVector2Array(ring.map(_vector))
		var center := Vector2.ZERO # Godot puts each shape's mass at the shape's position, whatever its points are.
		for point in points:
			center += point / points.size()
		_next(&"ConvexPolygonShape2D", Transform2D(0, center), is_one_way).points = Transform2D(0, -center) * points


## Returns the shape of the next slot, once it has this type and this place.
func _next(type: StringName, transform: Transform2D, is_one_way: bool) -> Shape2D:
	if _used == _owners.size():
		_owners.append(body.create_shape_owner(_creator))
		body.shape_owner_set_one_way_collision_margin(_owners[-1], 1)
		body.update_configuration_warnings() # The editor has been warning that the body has no shape.
	var id := _owners[_used]
	_used += 1
	if body.shape_owner_get_shape_count(id) == 0 or not body.shape_owner_get_shape(id, 0).is_class(type):
		var was_one_way := body.is_shape_owner_one_way_collision_enabled(id)
		body.shape_owner_clear_shapes(id)
		body.shape_owner_add_shape(id, ClassDB.instantiate(type))
		if was_one_way: # Godot does not pass this on to a shape that is added later.
			body.shape_owner_set_one_way_collision(id, false)
	body.shape_owner_set_transform(id, transform)
	if body.is_shape_owner_disabled(id):
		body.shape_owner_set_disabled(id, false)
	if body.is_shape_owner_one_way_collision_enabled(id) != is_one_way:
		body.shape_owner_set_one_way_collision(id, is_one_way)
	return body.shape_owner_get_shape(id, 0)


static func _vector(numbers: Array) -> Vector2:
	return Vector2(numbers[0], numbers[1])
