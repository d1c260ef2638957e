"""Readers for the file formats of assets. Each family of formats has one registry."""
