@tool
extends EditorScenePostImportPlugin
## Gives an imported model the colliders of its sidecar.

const Colliders := preload("colliders.gd")
const PhysicsKeys := preload("physics_keys.gd")
const Sidecars := preload("sidecars.gd")

static var _unreal_prefix := RegEx.create_from_string("(?i)(^|[:_])(ucx|mcdcx|ubx|usp|ucp)_")
static var _godot_suffix := RegEx.create_from_string("(?i)[-_$]((conv)?col(only)?|rigid)(?=[\\d\\s_]*$)")

var _path := ""


## Tells whether the model's sidecar has changed since the model was imported.
static func is_stale(model: String) -> bool:
	return Sidecars.digest(model) != _imported_digest(model)


## Godot tells this plug-in the model's path only here, which it calls just before each import.
func _get_import_options(path: String) -> void:
	_path = path


func _post_process(scene: Node) -> void:
	var digest := Sidecars.digest(_path)
	# A model with no sidecar may be one that is not meant to collide. It is an error only if the model had one before.
	if digest.is_empty() and _imported_digest(_path).is_empty():
		return
	FileAccess.open(_digest_path(_path), FileAccess.WRITE).store_string(digest)
	var matrix := []
	matrix.resize(16)
	matrix.fill(0.0)
	var layout := {"colliders?": [Colliders.is_valid], "body?": "", "root_transform?": matrix}
	var sidecar := Sidecars.read(_path, "model", layout)
	if sidecar.get("colliders") and scene is Node3D:
		_add_colliders(scene, sidecar)


func _add_colliders(root: Node3D, sidecar: Dictionary) -> void:
	var made := root.find_children("*", "CollisionObject3D")
	var is_moving: bool = sidecar.get("body") in ["dynamic", "character"]
	var colliders: Array = sidecar.colliders
	if is_moving or root is RigidBody3D or root is CharacterBody3D:
		if made.any(func(body: Node) -> bool: return body is RigidBody3D or body is CharacterBody3D):
			return # The model states its own moving bodies, and Godot has made them.
		# A static body inside a moving one would push it away for ever.
		for body in made:
			if body is StaticBody3D or colliders.any(PhysicsKeys.is_sensor):
				_remove(body)
	else:
		colliders = _without_doubles(colliders, made)
	_hide_collision_meshes(root, colliders)

	var to_scene := _to_scene(sidecar)
	var solids := colliders.filter(func(each: Dictionary) -> bool: return not PhysicsKeys.is_sensor(each))
	var sensors := colliders.filter(PhysicsKeys.is_sensor)
	var carrier := root
	if root is CollisionObject3D: # The user has chosen the body, as the import's root type.
		for shape in root.find_children("*", "CollisionShape3D", false):
			shape.free()
		_fill(root, root, solids, to_scene)
	elif is_moving:
		carrier = RigidBody3D.new() if sidecar.body == "dynamic" else CharacterBody3D.new()
		_wrap(root, carrier)
		_fill(root, carrier, solids, to_scene)
	else:
		for group: Array in _grouped(solids, false):
			_fill(root, _added(root, root, StaticBody3D.new(), "StaticBody3D"), group, to_scene)
	for group: Array in _grouped(sensors, true):
		var name: String = group[0].node if group[0].get("node") else "sensor"
		_fill(root, _added(root, carrier, Area3D.new(), name + "_area"), group, to_scene)


## Returns the basis that takes the sidecar's coordinates to where Godot draws the mesh. It undoes the scale and the
## rotation that the build applied, so the colliders fit even if the import's root scale has changed since.
func _to_scene(sidecar: Dictionary) -> Basis:
	var built := Basis()
	if sidecar.get("root_transform"):
		for axis in 3:
			var column: Array = sidecar.root_transform.slice(4 * axis)
			built[axis] = Vector3(column[0], column[1], column[2])
	return built.inverse() * float(get_option_value("nodes/root_scale"))


## Returns the colliders that Godot's importer has not made already. Where a collider has physics keys, which Godot's
## own lacks, that one is removed instead.
func _without_doubles(colliders: Array, made: Array[Node]) -> Array:
	var by_name := {}
	for body in made:
		# Godot either turns a node into a body, or puts a body under it.
		var source := body.get_parent() if body.name.begins_with("StaticBody3D") else body
		by_name[String(source.name)] = body
	var kept := []
	var replaced := {}
	for collider: Dictionary in colliders:
		var node: String = collider.node if collider.get("node") else ""
		var body: Node = by_name.get(_godot_suffix.sub(node.validate_node_name(), ""))
		var is_for_godot: bool = collider.get("authored") == true and not _unreal_prefix.search(node)
		if body is StaticBody3D and PhysicsKeys.of(collider):
			replaced[body] = true
		elif body or (made and (is_for_godot or node.is_empty())):
			continue
		kept.append(collider)
	for body: Node in replaced:
		_remove(body)
	return kept


## Removes a body or an area that Godot's importer made, and keeps whatever else lies under it.
func _remove(body: Node3D) -> void:
	for shape in body.find_children("*", "CollisionShape3D", false):
		shape.free()
	if body.get_child_count() > 0:
		var plain := Node3D.new()
		plain.name = body.name
		plain.transform = body.transform
		body.replace_by(plain)
	body.free()


## Godot does not know Unreal's names for collision meshes, and would draw them.
func _hide_collision_meshes(root: Node3D, colliders: Array) -> void:
	var names := {}
	for collider: Dictionary in colliders:
		if collider.get("authored") and collider.get("node") and _unreal_prefix.search(collider.node):
			names[collider.node.validate_node_name()] = true
	for mesh: MeshInstance3D in root.find_children("*", "MeshInstance3D"):
		if names.has(String(mesh.name)):
			mesh.visible = false


## Puts the whole model under the body, so that it moves with it. An importer's plug-in cannot replace the root itself.
func _wrap(root: Node3D, body: Node3D) -> void:
	var children := root.get_children()
	var nodes := root.find_children("*")
	var parent := _added(root, root, body, body.get_class())
	if not body.transform.is_equal_approx(Transform3D()):
		parent = _added(root, body, Node3D.new(), "Model")
		parent.transform = root.transform
	if root is MeshInstance3D:
		_added(root, parent, MeshInstance3D.new(), "Mesh").mesh = root.mesh
		root.mesh = null
	for node in nodes:
		node.owner = null
	for child in children:
		child.reparent(parent, false)
	for node in nodes:
		node.owner = root


## Splits colliders into those that can share a body, or an area.
func _grouped(colliders: Array, by_node: bool) -> Array:
	var groups := {}
	for collider: Dictionary in colliders:
		var key := [PhysicsKeys.for_body([collider]), collider.get("node") if by_node else null]
		if not groups.has(key):
			groups[key] = []
		groups[key].append(collider)
	return groups.values()


func _fill(root: Node3D, body: Node3D, colliders: Array, to_scene: Basis) -> void:
	PhysicsKeys.apply(PhysicsKeys.for_body(colliders), body)
	var mass := Colliders.mass_of(colliders, to_scene) if body is RigidBody3D else 0.0
	if mass > 0:
		body.mass = mass
	for index in colliders.size():
		var collider: Dictionary = colliders[index]
		var name := "%s_%s_%d" % [collider.node if collider.get("node") else "model", collider.type, index]
		_added(root, body, Colliders.node_for(collider, to_scene), name)


## Adds a node to the scene. Its transform is taken as one in the scene's space, in which the root may be scaled.
func _added(root: Node3D, parent: Node3D, node: Node3D, name: String) -> Node3D:
	if parent == root:
		node.transform = root.transform.affine_inverse() * node.transform
	node.name = name.validate_node_name()
	parent.add_child(node, true)
	node.owner = root
	return node


static func _imported_digest(model: String) -> String:
	return FileAccess.get_file_as_string(_digest_path(model)) if FileAccess.file_exists(_digest_path(model)) else ""


## The digest lies with Godot's imported files, so that the two are deleted and cached together.
static func _digest_path(model: String) -> String:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir().get_base_dir()
	return folder.path_join("imported/%s-%s.assetproc" % [model.get_file(), model.md5_text()])
