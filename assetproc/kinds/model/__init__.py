"""A model file becomes meshes, and the meshes become a Model."""
