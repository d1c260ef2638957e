@tool
extends RefCounted
## The frames of one image's sidecar, looked up by the part of the image that a sprite shows.

const PhysicsKeys := preload("physics_keys.gd")
const Sidecars := preload("sidecars.gd")

const _POINT := [0.0, 0.0]
const _SHAPE := {
	"polygons": [[_POINT]],
	"primitive?": "",
	"circle?": {"center": _POINT, "radius": 0.0},
	"capsule?": {"a": _POINT, "b": _POINT, "radius": 0.0},
	"physics?": PhysicsKeys.LAYOUT,
}
const _FRAME := {"rect": [0.0, 0.0, 0.0, 0.0], "origin": _POINT, "offset?": _POINT, "shapes?": {"*": _SHAPE}}

static var _by_image := {}

var _image := ""
var _digest := ""
var _frames := {} # These are by their rectangles in the image.
var _shown := {} # This keeps the answers of `shapes_in`.
var _has_reported := false


## Returns the sheet of an image. Its sidecar is read only once, and so a bad one is reported only once.
static func of(texture: Texture2D) -> RefCounted:
	if not _by_image.has(texture.resource_path):
		_by_image[texture.resource_path] = new(texture)
	return _by_image[texture.resource_path]


## Makes the next `of` read again each sidecar that has changed.
static func forget_changed() -> void:
	for image: String in _by_image.keys():
		if _by_image[image]._digest != Sidecars.digest(image):
			_by_image.erase(image)


func _init(texture: Texture2D) -> void:
	_image = texture.resource_path
	if _image.is_empty() or "::" in _image:
		_report("it is a %s, and not an image file" % texture.get_class())
		return
	_digest = Sidecars.digest(_image) if Engine.is_editor_hint() else ""
	var sidecar := Sidecars.read(_image, "sprite", {"size": _POINT, "frames": [_is_frame]})
	if sidecar.is_empty():
		_has_reported = true
	elif _vector(sidecar.size) != texture.get_size():
		_report("its sidecar is for an image of %dx%d; run assetproc build again" % sidecar.size)
	else:
		for frame: Dictionary in sidecar.frames:
			var rect := Rect2i(_vector(frame.rect), _vector(frame.rect.slice(2)))
			# Godot draws an atlas's pixels as they are stored, so the shapes of a turned frame would not fit.
			if not (frame.get("rotated") or frame.get("flip_x") or frame.get("flip_y") or _frames.has(rect)):
				_frames[rect] = frame


## Returns the shapes of the frame that has this rectangle, or else of the frames that lie inside it.
## Each is a sidecar's shape with two more keys: its `name`, and `at`, the place of its origin in the image.
func shapes_in(rect: Rect2i) -> Array:
	if not _shown.has(rect):
		_shown[rect] = []
		var inside := [rect] if _frames.has(rect) else _frames.keys().filter(rect.encloses)
		for own: Rect2i in inside:
			_shown[rect] += _shapes_of(_frames[own], own.position)
		if _frames.size() == 1 and inside.is_empty() and _frames.keys()[0].size == rect.size:
			_shown[rect] = _shapes_of(_frames.values()[0], rect.position) # One combined frame stands for every cell.
		elif inside.is_empty() and _frames.keys().any(rect.intersects):
			var shown := "%dx%d at (%d, %d)" % [rect.size.x, rect.size.y, rect.position.x, rect.position.y]
			_report("its sidecar has no frame of %s; save the scene and build again, or set sprite.grid" % shown)
	return _shown[rect]


func _report(problem: String) -> void:
	if not _has_reported:
		Sidecars.report(_image if _image else "a sprite's texture", problem)
	_has_reported = true


static func _shapes_of(frame: Dictionary, corner: Vector2) -> Array:
	var at := corner + _vector(frame.origin) - (_vector(frame.offset) if frame.get("offset") else Vector2.ZERO)
	var named := {"": frame}
	for name: String in frame.shapes if frame.get("shapes") else {}:
		var shape: Dictionary = frame.shapes[name]
		# A collision layer of an Aseprite file is both a named shape and the frame's own.
		if shape.polygons != frame.polygons or PhysicsKeys.of(shape) != PhysicsKeys.of(frame):
			named[name] = shape
	var shapes := []
	for name: String in named:
		if named[name].polygons:
			shapes.append(named[name].duplicate())
			shapes[-1].merge({"name": name, "at": at}, true)
	return shapes


static func _is_frame(frame: Variant) -> bool:
	return Sidecars.matches(frame, _FRAME) and Sidecars.matches(frame, _SHAPE)


static func _vector(numbers: Array) -> Vector2:
	return Vector2(numbers[0], numbers[1])
