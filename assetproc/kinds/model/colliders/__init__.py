"""Fit the colliders that `model.collider` asks for. Start reading at `choice.py`."""
