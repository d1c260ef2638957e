"""The code that a game runs: loading sidecars and testing collisions, without numpy. csharp/ is its C# version."""
