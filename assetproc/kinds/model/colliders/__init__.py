"""The colliders that `model.collider` asks for. Start reading at `choice`."""
