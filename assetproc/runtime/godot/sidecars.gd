@tool
extends RefCounted
## Finds and reads the sidecar of an asset.

const FORMAT := 1
const SUFFIX := ".bounds.json"
const MSGPACK_SUFFIX := ".bounds.msgpack"
## These two project settings repeat `root` and `out` of assetproc.toml.
const ROOT_SETTING := "assetproc/sidecars/root"
const OUT_SETTING := "assetproc/sidecars/out"


## Returns where the asset's sidecar should be, whether or not it is there.
static func path_of(asset: String, suffix := SUFFIX) -> String:
	var root := _folder(ROOT_SETTING)
	# An exported game has each sidecar beside its asset, wherever it was before.
	var is_packed := FileAccess.file_exists("res://project.binary")
	if is_packed or ProjectSettings.get_setting(OUT_SETTING, "") == "" or not asset.begins_with(root):
		return asset + suffix
	return _folder(OUT_SETTING) + asset.trim_prefix(root) + suffix


static func exists(asset: String) -> bool:
	return FileAccess.file_exists(path_of(asset)) or FileAccess.file_exists(path_of(asset, MSGPACK_SUFFIX))


## Returns a text that changes whenever the sidecar does. It is empty if there is no sidecar.
static func digest(asset: String) -> String:
	if FileAccess.file_exists(path_of(asset)):
		return FileAccess.get_md5(path_of(asset))
	return "msgpack" if exists(asset) else ""


## Returns the sidecar's contents. If they cannot be used, it logs one error and returns an empty dictionary.
## `layout` says what the caller relies on, in the form that `matches` takes.
static func read(asset: String, kind: String, layout: Dictionary) -> Dictionary:
	var path := path_of(asset)
	var json := JSON.new()
	var problem := "%s is damaged; run assetproc build again" % path
	if not exists(asset):
		problem = "%s is missing; run assetproc build, and if its config has `out`, set %s" % [path, OUT_SETTING]
	elif not FileAccess.file_exists(path):
		problem = 'its sidecar is msgpack, but the add-on reads JSON; set format = ["json", "msgpack"] and build'
	elif json.parse(FileAccess.get_file_as_string(path)) == OK and matches(json.data, {"assetproc": 0.0}):
		var sidecar: Dictionary = json.data
		if sidecar.assetproc > FORMAT:
			problem = "%s is in format %d, and the add-on reads up to %d; " % [path, sidecar.assetproc, FORMAT]
			problem += "write the add-on again with assetproc runtime godot"
		elif str(sidecar.get("kind")) == kind and matches(sidecar, layout):
			return sidecar
	report(asset, problem)
	return {}


static func report(asset: String, problem: String) -> void:
	push_error("assetproc: %s gets no collision shapes, because %s." % [asset, problem])


static func _folder(setting: String) -> String:
	var path: String = ProjectSettings.get_setting(setting, "")
	path = (path if path.is_absolute_path() else "res://" + path).simplify_path()
	return path if path.ends_with("/") else path + "/"


## Tells whether a value is built like an example. An array of one example stands for any number of such items.
## In a dictionary, a key that ends with "?" is optional, and "*" stands for every key. A function tests for itself.
static func matches(value: Variant, example: Variant) -> bool:
	if example is Callable:
		return example.call(value)
	if typeof(value) != typeof(example):
		return false
	if example is Array:
		if example.size() > 1 and value.size() != example.size():
			return false
		for item: Variant in value:
			if not matches(item, example[0]):
				return false
	elif example is Dictionary:
		for key: String in example:
			for name: String in value.keys() if key == "*" else [key.trim_suffix("?")]:
				var is_left_out := key.ends_with("?") and value.get(name) == null
				if not is_left_out and not matches(value.get(name), example[key]):
					return false
	return true
