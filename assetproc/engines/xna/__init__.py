"""XNA and MonoGame: reads their content projects."""
