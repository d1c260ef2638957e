"""Puts sprites' shapes in the TileSets of one of the user's files: which tile gets which polygons."""

from collections.abc import Mapping, Set
from contextlib import suppress
from typing import NamedTuple

from assetproc.engines.exporting.fixtures import Fixture
from assetproc.engines.exporting.target import OneAsset, Updated
from assetproc.engines.exporting.updating import Offer, choose_tiles, count_tiles
from assetproc.engines.godot.edit.frames import Frames
from assetproc.engines.godot.edit.layers import PhysicsLayers, layer_count
from assetproc.engines.godot.edit.sources import Source, TileSet, TileSetFile
from assetproc.engines.godot.edit.tiles import MARK, Tile, checksum, read_tiles
from assetproc.engines.godot.export.tilesets import layer_keys, polygon_properties, tile_omissions
from assetproc.files.writing import read_regular
from assetproc.sidecar.base import Physics
from assetproc.sidecar.sprites import Sprite


class _Key(NamedTuple):
    section: int  # This is the index of the atlas source's section in the file.
    tile: str


def images_with_physics(files: Mapping[str, list[OneAsset[Sprite]]]) -> set[str]:
    """Return the `file_key` of each image that a TileSet with a physics layer shows, in any of the files."""
    found: set[str] = set()
    for path, assets in files.items():
        with suppress(OSError, ValueError):  # Updating the file will report what is wrong with it.
            contents = TileSetFile(read_regular(path) or b"", assets, path)
            for tile_set in contents.tile_sets:
                if layer_count(contents.text.sections[tile_set.section]):
                    found.update(contents.image_keys[index] for index in tile_set.assets)
    return found


def update(data: bytes, assets: list[OneAsset[Sprite]], path: str, with_physics: Set[str]) -> Updated:
    """Return the file at `path` with the assets' shapes in its TileSets. Raise ValueError if it cannot be edited.

    `with_physics` is what `images_with_physics` returned before any file was edited.
    """
    return _Update(TileSetFile(data, assets, path), assets).run(with_physics)


class _Update:
    def __init__(self, contents: TileSetFile, assets: list[OneAsset[Sprite]]) -> None:
        self._contents, self._file, self._assets = contents, contents.text, assets
        self._frames = [Frames(asset) for asset in assets]
        self._omissions = [list(frames.omissions) for frames in self._frames]
        self._notes: list[str] = []
        self._details: list[str] = []

    def run(self, with_physics: Set[str]) -> Updated:
        changed, tile_sets = 0, self._contents.tile_sets
        for tile_set in (each for each in tile_sets if each.assets):
            # Games often draw their backdrop from the same image as their ground, by a second TileSet with no physics.
            images = (self._contents.image_keys[index] for index in tile_set.assets)
            if layer_count(self._file.sections[tile_set.section]) or with_physics.isdisjoint(images):
                changed += self._update_tile_set(tile_set)
            else:
                self._notes.append(
                    "took a TileSet with no physics layer for a backdrop, since its image has another with one"
                )
        for index in set(range(len(self._assets))).difference(*(each.assets for each in tile_sets)):
            self._omissions[index].append("its atlas source is not built into a TileSet; make it built-in in Godot")
        return Updated(self._file.edited(), changed, self._omissions, self._notes, self._details)

    def _update_tile_set(self, tile_set: TileSet) -> int:
        """Return how many tiles changed."""
        file, (section, sources) = self._file, tile_set
        tiles = {_Key(at, tile.name): tile for at in sources for tile in read_tiles(file.sections[at].properties)}
        offers, solids = self._offers(tiles, sources)
        contents = {key: tile.content for key, tile in tiles.items()}
        choice = choose_tiles(
            contents,
            offers,
            written={key for key, tile in tiles.items() if MARK in tile.properties},
            has_clear_pixels=any(self._assets[index].has_clear_pixels for index in tile_set.assets),
            is_square=file.sections[section].properties.get("tile_shape", "0") == "0",
        )
        self._notes += [choice.note] if choice.note else []
        if edited := [key for key in offers if contents[key] == "edited"]:
            self._notes.append(f"kept the polygons that you edited on {count_tiles(len(edited))}")
        for content, what in (("drawn", "hand-drawn"), ("edited", "edited")):
            if kept := [f"{key.tile} of {sources[key.section].name}" for key in offers if contents[key] == content]:
                self._details.append(f"left alone the tiles with {what} shapes: {', '.join(kept)}")

        to_write = [key for key in tiles if key in choice.to_write]
        layers = PhysicsLayers(file, section, self._contents.project, self._contents.path)
        # Shapes with no physics keys go on the first layer, so in a TileSet that has none, they must make it.
        if any(layer_keys(each.physics) == Physics() for key in to_write for each in solids[key]):
            layers.index_for(Physics())
        return sum(self._write(key.section, tiles[key], solids[key], layers) for key in to_write)

    def _offers(
        self, tiles: dict[_Key, Tile], sources: dict[int, Source]
    ) -> tuple[dict[_Key, Offer], dict[_Key, list[Fixture]]]:
        """Return what the build has for each tile that shows an asset, and the solid shapes from the tile's centre."""
        offers, solids = {}, {}
        misfits = [0] * len(self._assets)
        for key, tile in tiles.items():
            _, asset, (left, top) = sources[key.section]
            if asset is None:
                continue
            frames, rect = self._frames[asset], (left + tile.rect[0], top + tile.rect[1], *tile.rect[2:])
            shown = frames.shown_in(rect)
            if shown is None:
                misfits[asset] += tile.content in ("bare", "ours")
                continue
            if tile.is_navigable and tile.content == "bare" and not frames.is_chosen(shown):
                continue  # The user has said that characters walk here.
            fixtures = frames.fixtures(shown, rect)
            self._omissions[asset] += tile_omissions(4, fixtures)
            solids[key] = [each for each in fixtures if not each.physics.sensor]
            offers[key] = Offer(bool(solids[key]), frames.is_chosen(shown))
        for omissions, count in zip(self._omissions, misfits, strict=True):
            if count:
                remedy = "let the TileSet cut the image, by setting no grid and using one grid in all of its TileSets"
                omissions.append(f"its frames do not match {count_tiles(count)}; {remedy}")
        return offers, solids

    def _write(self, section: int, tile: Tile, solids: list[Fixture], layers: PhysicsLayers) -> bool:
        """Put these shapes in place of ours on the tile, and return whether that changes it."""
        placed = (each._replace(polygons=list(map(tile.placed, each.polygons))) for each in solids)
        polygons = polygon_properties((layers.index_for(each.physics), each) for each in placed)
        mark = checksum(polygons) if polygons else None
        if mark == tile.properties.get(MARK):
            return False
        for name in [*tile.polygons, MARK] if MARK in tile.properties else []:
            self._file.remove(section, f"{tile.name}/{name}")
        if mark:
            named = {f"{tile.name}/{name}": value for name, value in (polygons | {MARK: mark}).items()}
            self._file.add_after(section, tile.last_property, named)
        return True
