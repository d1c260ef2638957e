"""An image becomes frames, and the frames become a Sprite."""
