"""LDtk: reads its projects."""
