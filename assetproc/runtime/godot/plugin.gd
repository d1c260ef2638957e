@tool
extends EditorPlugin
## Adds the importer and the exporter to the editor, and keeps it up to date when a build changes a sidecar.

const ModelImport := preload("model_import.gd")
const Sheet := preload("sheet.gd")
const SidecarExport := preload("sidecar_export.gd")
const Sidecars := preload("sidecars.gd")

var _importer := ModelImport.new()
var _exporter := SidecarExport.new()
var _is_refreshing := false


func _enter_tree() -> void:
	for setting: String in [Sidecars.ROOT_SETTING, Sidecars.OUT_SETTING]:
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, "")
		ProjectSettings.set_initial_value(setting, "")
		ProjectSettings.set_as_basic(setting, true)
	add_scene_post_import_plugin(_importer)
	add_export_plugin(_exporter)
	EditorInterface.get_resource_filesystem().sources_changed.connect(_refresh.unbind(1))
	_refresh.call_deferred()


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().sources_changed.disconnect(_refresh.unbind(1))
	remove_export_plugin(_exporter)
	remove_scene_post_import_plugin(_importer)


## Godot imports a model again only when the model changes, so this does it when the model's sidecar has changed.
## Godot signals `sources_changed` after each scan of the project: at the start, and whenever its window gets the focus.
func _refresh() -> void:
	var files := EditorInterface.get_resource_filesystem()
	if _is_refreshing or files.is_scanning():
		return
	_is_refreshing = true
	Sheet.forget_changed()
	var stale := _stale_models(files.get_filesystem())
	if stale:
		files.reimport_files(stale)
	_is_refreshing = false


func _stale_models(folder: EditorFileSystemDirectory) -> PackedStringArray:
	var stale := PackedStringArray()
	for index in folder.get_file_count():
		var path := folder.get_file_path(index)
		if folder.get_file_type(index) == &"PackedScene" and FileAccess.file_exists(path + ".import"):
			if folder.get_file_import_is_valid(index) and ModelImport.is_stale(path):
				stale.append(path)
	for index in folder.get_subdir_count():
		stale.append_array(_stale_models(folder.get_subdir(index)))
	return stale
