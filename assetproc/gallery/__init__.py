"""Pictures of the shapes over the art, and a gallery of them."""
