extends CharacterBody2D

const SPEED := 80.0
const JUMP_SPEED := 230.0
const GRAVITY := 700.0

@onready var sprite: AnimatedSprite2D = $Sprite


func _ready() -> void:
	$SpriteCollision2D.sensor_entered.connect(_on_sensor_entered)


func _physics_process(delta: float) -> void:
	velocity.x = SPEED * Input.get_axis("ui_left", "ui_right")
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_pressed("ui_up"):
		velocity.y = -JUMP_SPEED
	move_and_slide()

	if velocity.x:
		sprite.flip_h = velocity.x < 0
	if sprite.animation == &"attack" and sprite.is_playing():
		return
	if Input.is_action_pressed("ui_accept"):
		sprite.play(&"attack")
	else:
		sprite.play(&"run" if velocity.x else &"idle")


func _on_sensor_entered(sensor: String, other: Node2D) -> void:
	if sensor == "sword" and other.has_method("take_hit"):
		other.take_hit()
