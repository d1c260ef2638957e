extends Area2D

var hits := 0


func take_hit() -> void:
	hits += 1
	modulate = Color.RED
	create_tween().tween_property(self, "modulate", Color.WHITE, 0.3)
