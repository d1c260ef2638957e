@tool
extends EditorExportPlugin
## Packs the sidecar of each exported image. A model needs none, because its imported scene holds its colliders.

const Sidecars := preload("sidecars.gd")

## SpriteCollision2D preloads these. An export of selected scenes does not follow preloads, and would leave them out.
const _GAME_SCRIPTS: Array[String] = ["physics_keys.gd", "shape_slots.gd", "sheet.gd", "sidecars.gd"]

var _packed := {}


func _get_name() -> String:
	return "assetproc"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_packed.clear()
	for name in _GAME_SCRIPTS:
		var path: String = get_script().resource_path.get_base_dir().path_join(name)
		_pack(path, path)


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if _packed.has(path):
		skip()
	_packed[path] = true
	if ClassDB.is_parent_class(type, &"Texture2D") and FileAccess.file_exists(Sidecars.path_of(path)):
		_pack(Sidecars.path_of(path), path + Sidecars.SUFFIX)


func _pack(source: String, packed_path: String) -> void:
	if not _packed.has(packed_path):
		add_file(packed_path, FileAccess.get_file_as_bytes(source), false)
		_packed[packed_path] = true
