# Instances each scene or tile set of scenes.json, asks the physics engine about it, and writes found.json.
extends SceneTree

func _init():
    yield(self, "idle_frame")
    var file = File.new()
    file.open("res://scenes.json", File.READ)
    var found = []
    for scene in parse_json(file.get_as_text()):
        var resource = load("res://" + scene.path)
        var body = row_of_tiles(resource) if resource is TileSet else resource.instance()
        root.add_child(body)
        if scene.has("frame"):
            show_frame(body, scene.frame)
        yield(self, "idle_frame")
        yield(self, "physics_frame")
        yield(self, "physics_frame")
        var facts = {"name": body.name, "type": body.get_class(), "shapes": shapes_under(body)}
        for key in ["hits", "touched", "blocked", "tiles"]:
            facts[key] = []
        for point in scene.get("points", []):
            facts.touched.append(names_at(body, point))
            facts.hits.append(not facts.touched[-1].empty())
        for move in scene.get("moves", []):
            facts.blocked.append(is_blocked(move))
        if resource is TileSet:
            for id in resource.get_tiles_ids():
                var region = resource.tile_get_region(id)
                var rect = [region.position.x, region.position.y, region.size.x, region.size.y]
                facts.tiles.append([resource.tile_get_name(id), resource.tile_get_texture(id).resource_path, rect])
        elif body.get("physics_material_override"):
            facts.material = [body.physics_material_override.friction, body.physics_material_override.bounce]
        found.append(facts)
        body.free()
    file.open("res://found.json", File.WRITE)
    file.store_string(to_json(found))
    file.close()
    quit()

func row_of_tiles(tile_set):
    var map = TileMap.new()
    map.tile_set = tile_set
    map.cell_size = Vector2(16, 16)
    for id in tile_set.get_tiles_ids():
        map.set_cell(id, 0, id)
    return map

func shapes_under(parent):
    var shapes = []
    for node in parent.get_children():
        shapes += shapes_under(node) if node is Area2D else [describe(node, parent)]
    return shapes

func describe(node, parent):
    var points = []
    if node.shape is RectangleShape2D:
        for corner in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
            var point = node.position + corner * node.shape.extents
            points.append([point.x, point.y])
    if node.shape is ConvexPolygonShape2D or node.shape is ConvexPolygonShape:
        for point in node.shape.points:
            points.append([point.x, point.y] if point is Vector2 else [point.x, point.y, point.z])
    var groups = []
    for group in node.get_groups():
        if ":" in group:  # the others are the engine's own
            groups.append(group)
    groups.sort()
    return {
        "name": node.name, "type": node.shape.get_class(), "groups": groups, "enabled": not node.disabled, "points": points,
        "parent": parent.get_class(), "filter": [parent.collision_layer, parent.collision_mask],
    }

# The names of the bodies and areas that hold the point.
func names_at(body, point):
    var results
    if point.size() == 2:
        var space = body.get_world_2d().direct_space_state
        results = space.intersect_point(Vector2(point[0], point[1]), 32, [], 0x7FFFFFFF, true, true)
    else:
        var probe = SphereShape.new()
        probe.radius = 0.01
        var query = PhysicsShapeQueryParameters.new()
        query.set_shape(probe)
        query.transform = Transform(Basis(), Vector3(point[0], point[1], point[2]))
        results = body.get_world().direct_space_state.intersect_shape(query)
    var names = []
    for result in results:
        names.append(result.collider.name)
    return names

# Whether a small ball at x, y is stopped on its way by dx, dy.
func is_blocked(move):
    var ball = KinematicBody2D.new()
    var shape = CollisionShape2D.new()
    shape.shape = CircleShape2D.new()
    shape.shape.radius = 2
    ball.add_child(shape)
    ball.position = Vector2(move[0], move[1])
    root.add_child(ball)
    var collision = ball.move_and_collide(Vector2(move[2], move[3]))
    ball.free()
    return collision != null
