@tool
class_name SpriteCollision2D
extends Node2D
## Gives its parent body the collision shapes of the frame that a sprite shows, from the image's assetproc sidecar.
##
## Each sensor gets an [Area2D] under this node. To set one up in the editor, add an [Area2D] with the sensor's name.

## Emitted when a body or an area starts to touch a sensor. The parent body and its other sensors do not count.
signal sensor_entered(sensor: String, other: Node2D)
## Emitted when a body or an area stops touching a sensor, or when the frame no longer has the sensor.
signal sensor_exited(sensor: String, other: Node2D)

const PhysicsKeys := preload("physics_keys.gd")
const ShapeSlots := preload("shape_slots.gd")
const Sheet := preload("sheet.gd")

const _OWN_SENSOR := "sensor" # This names the area for a frame's own shape, if that is a sensor.
const _SOLID_COLOR := Color(0, 0.6, 0.7, 0.42)
const _SENSOR_COLOR := Color(0.9, 0.3, 0.2, 0.42)

## The [Sprite2D] or [AnimatedSprite2D] to follow. If this is empty, it is the first one under the parent body.
@export var sprite: Node2D:
	set(value):
		sprite = value
		update_configuration_warnings()
## Turns all the shapes off, from the next physics frame.
@export var disabled := false

var _solids: ShapeSlots
var _sensors := {} # These are ShapeSlots, by the sensor's name.
var _found_sprite: Node2D
var _shown := [] # This is what the shapes were last made from.


func _init() -> void:
	process_physics_priority = 1 # This node runs after the scripts and the animation players that change the sprite.


func _notification(what: int) -> void:
	if what == NOTIFICATION_UNPARENTED and _solids:
		if is_instance_valid(_solids.body):
			_solids.clear()
		_solids = null
		_found_sprite = null
		_shown = []


func _ready() -> void:
	# A scene is often added during a physics signal, when Godot refuses some changes to shapes.
	update_shapes.call_deferred()


func _physics_process(_delta: float) -> void:
	update_shapes()


## Returns the area of a sensor. It has no shapes on the frames that lack the sensor.
func get_area(sensor: String) -> Area2D:
	if not _sensors.has(sensor):
		var area := get_node_or_null(sensor.validate_node_name()) as Area2D
		if not area:
			area = Area2D.new()
			area.name = sensor.validate_node_name()
			add_child(area, false, INTERNAL_MODE_BACK)
		for entered: Signal in [area.body_entered, area.area_entered]:
			entered.connect(_relay.bind(sensor_entered, sensor))
		for exited: Signal in [area.body_exited, area.area_exited]:
			exited.connect(_relay.bind(sensor_exited, sensor))
		_sensors[sensor] = ShapeSlots.new(area, self)
	return _sensors[sensor].body


## Follows the sprite now. That also happens by itself, once in every physics frame.
func update_shapes() -> void:
	if not get_parent() is CollisionObject2D:
		return
	if not _solids:
		_solids = ShapeSlots.new(get_parent(), self)
	var shown := _what_is_shown()
	if shown == _shown:
		return
	_shown = shown
	var shapes: Array = shown[0].shapes_in(shown[1]) if shown else []
	var to_body: Transform2D = shown[2] if shown else Transform2D()
	var solids := []
	var sensors := {}
	for shape: Dictionary in shapes:
		var is_for_parent: bool = shape.name == "" and _solids.body is Area2D
		if is_for_parent or not PhysicsKeys.is_sensor(shape):
			solids.append(shape)
		else:
			var sensor: String = shape.name if shape.name else _OWN_SENSOR
			sensors[sensor] = sensors.get(sensor, []) + [shape]
			get_area(sensor)
	_solids.show(solids, to_body)
	for sensor: String in _sensors.keys():
		var slots: ShapeSlots = _sensors[sensor]
		if is_instance_valid(slots.body):
			slots.show(sensors.get(sensor, []), _to_body(slots.body).affine_inverse() * to_body)
		else:
			_sensors.erase(sensor)
	queue_redraw()


func _draw() -> void:
	if _solids and (Engine.is_editor_hint() or get_tree().debug_collisions_hint):
		_solids.draw_on(self, transform.affine_inverse(), _SOLID_COLOR)
		for slots: ShapeSlots in _sensors.values():
			if is_instance_valid(slots.body):
				slots.draw_on(self, slots.body.transform, _SENSOR_COLOR)


func _get_configuration_warnings() -> PackedStringArray:
	if not get_parent() is CollisionObject2D:
		return ["Put this node directly under a 2D body or an Area2D."]
	if not _followed():
		return ["Put a Sprite2D or an AnimatedSprite2D under the same body, or choose one as Sprite."]
	return []


func _relay(other: Node2D, relayed: Signal, sensor: String) -> void:
	if other != get_parent() and other.get_parent() != self:
		relayed.emit(sensor, other)


func _followed() -> Node2D:
	if is_instance_valid(sprite):
		return sprite if _is_sprite(sprite) else null
	if not is_instance_valid(_found_sprite):
		var sprites := get_parent().find_children("*", "Node2D", true, false).filter(_is_sprite)
		_found_sprite = sprites[0] if sprites else null
	return _found_sprite


## Returns the sheet, the rectangle of its image that is drawn, and the transform from the image's pixels to the body.
## Returns an empty array if nothing is drawn.
func _what_is_shown() -> Array:
	var node := _followed()
	var texture := _texture_of(node) if node and not disabled else null
	if not texture:
		return []
	var rect := Rect2(Vector2.ZERO, texture.get_size())
	if node is Sprite2D:
		rect = node.region_rect if node.region_enabled else rect
		rect.size /= Vector2(node.hframes, node.vframes)
		rect.position += Vector2(node.frame_coords) * rect.size
	# A flip mirrors the picture within its own rectangle, and leaves the offset as it is.
	var center: Vector2 = node.offset + (Vector2.ZERO if node.centered else rect.size / 2)
	var flips := Vector2(-1 if node.flip_h else 1, -1 if node.flip_v else 1)
	var to_body := _to_body(node) * Transform2D(0, flips, 0, center).translated_local(-rect.get_center())

	while texture is AtlasTexture or texture is CanvasTexture:
		var inner: Texture2D = texture.atlas if texture is AtlasTexture else texture.diffuse_texture
		if inner and texture is AtlasTexture:
			var region: Rect2 = texture.region
			for axis in 2: # A side of 0 stands for the image's own.
				region.size[axis] = region.size[axis] if region.size[axis] else inner.get_size()[axis]
			var shift: Vector2 = region.position - texture.margin.position
			rect = Rect2(rect.position + shift, rect.size).intersection(region)
			to_body = to_body.translated_local(-shift)
		texture = inner
	if not texture or to_body.determinant() == 0:
		return []
	rect = rect.intersection(Rect2(Vector2.ZERO, texture.get_size()))
	return [Sheet.of(texture), Rect2i(rect.position.round(), rect.end.round() - rect.position.round()), to_body]


## Global transforms would do, but their rounding errors change as the body moves, and each change makes new shapes.
func _to_body(node: Node2D) -> Transform2D:
	if _solids.body.is_ancestor_of(node) and not node.top_level and node.get_parent() is Node2D:
		return _to_body(node.get_parent()) * node.transform
	if node == _solids.body:
		return Transform2D()
	return _solids.body.global_transform.affine_inverse() * node.global_transform


static func _texture_of(node: Node2D) -> Texture2D:
	if node is Sprite2D:
		return node.texture
	var frames: SpriteFrames = node.sprite_frames
	if not frames or not frames.has_animation(node.animation):
		return null
	return frames.get_frame_texture(node.animation, node.frame)


static func _is_sprite(node: Node) -> bool:
	return node is Sprite2D or node is AnimatedSprite2D
