"""Bound how far a patch of vertices reaches during intervals of time. `__init__.py` defines "reach" and "sag".

The matrix products here may differ in the last bit between systems. The margin around a clip's box hides that.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from assetproc.formats.meshes.animation.curves import Values
from assetproc.formats.meshes.animation.rig import World
from assetproc.formats.meshes.graph import Morph
from assetproc.formats.meshes.posing import skinned, target_shares
from assetproc.geometry.arrays import Floats, Indices
from assetproc.kinds.model.animation.patches import Patch

_BLOCK = 2**14  # This many vertices are posed at a time, so that they stay in the CPU's cache.


def target_weights(morphs: Sequence[Morph], weights: Values) -> Values:
    """Convert each morph's weight into weights for its targets, and concatenate those of all the morphs."""
    ends, sags = [], []
    for morph, weight, sag in zip(morphs, *weights, strict=True):
        if morph:
            # A target's weight is piecewise linear in the morph's weight. An interval that spans a kink gets extra sag.
            stops = np.sort([0, *(target.weight for target in morph)])
            low, high = weight.min(axis=0), weight.max(axis=0)
            has_kink = np.searchsorted(stops[1:-1], low, "right") < np.searchsorted(stops[1:-1], high)
            ends.append(np.moveaxis(target_shares(morph, weight), -1, 0))
            sags += [(sag + has_kink * (high - low) / 2) / np.diff(stops).min()] * len(morph)
    return Values(np.concatenate(ends), np.array(sags))


class Joints(NamedTuple):
    """The motion of several nodes over n intervals, stacked into arrays."""

    rows: dict[int, int]  # maps a node's index to its row in the arrays
    matrices: Floats  # (nodes, 3, 4, 2, n): the top three rows of each transform, at each interval's start and end
    bounds: Floats  # (4, nodes, n): the translation's sag, then the 3x3 part's `Motion.sag`, `size` and `change`


def stack_joints(worlds: Mapping[int, World], nodes: Collection[int], count: int) -> Joints:
    joints = Joints({}, np.empty((len(nodes), 3, 4, 2, count)), np.empty((4, len(nodes), count)))
    for row, node in enumerate(nodes):
        origin, linear, *_ = worlds[node]
        joints.rows[node], joints.matrices[row] = row, worlds[node].matrices(count)
        for bounds, own in zip(joints.bounds, (origin.sag, linear.sag, linear.size, linear.change), strict=True):
            bounds[row] = own
    return joints


class Sweep:
    """A patch's motion over n intervals."""

    def __init__(self, patch: Patch, joints: Joints, shares: Values | None) -> None:
        self._patch, self._joints = patch, joints
        self._rows = [joints.rows[node] for node in patch.skin.nodes]
        self._shares = None
        origin_sag, linear_sag, size, change = joints.bounds.take(self._rows, axis=1)
        radii, morph_radius = patch.radii[:, None], np.zeros((1, 1))
        sags = origin_sag + linear_sag * radii  # (j, n): a rotation's error grows with the distance from its joint
        if shares is not None and len(patch.targets):
            ends, sag = shares.ends[patch.targets], shares.sag[patch.targets]
            self._shares = np.broadcast_to(ends, (len(ends), 2, size.shape[1]))
            weights = [np.abs(ends).max(axis=1) + sag, np.ptp(ends, axis=1), sag]  # greatest value, change and sag
            morph_radius, moved, sagged = patch.morph_radii @ weights
            sags += linear_sag * morph_radius + size * sagged + change * moved / 4
        if patch.skin.dual is not None:  # Dual quaternion skinning can jump, so this is a margin and not a bound.
            sags = 4 * sags + change * (radii + morph_radius) / 4
        # (n,): how far any vertex can stray from the line between its positions at an interval's start and end.
        self.sag: Floats = patch.max_weights @ sags
        self._morph_margin = size * morph_radius

    def rough_reach(self) -> Floats:
        """Return a cheap (6, n) upper bound on `reach`. Skinning keeps a vertex in the box around its joints' boxes."""
        patch, matrices = self._patch, self._joints.matrices[self._rows]
        middles = np.einsum("jiken,jk->jien", matrices[:, :, :3], patch.centers) + matrices[:, :, 3]
        halves = np.einsum("jiken,jk->jien", np.abs(matrices[:, :, :3]), patch.half_extents)
        halves = halves + self._morph_margin[:, None, None]
        reach: Floats = np.concatenate([halves + middles, halves - middles], axis=1).max(axis=(0, 2))
        if patch.weights.min() < 0:  # a negative weight can push a vertex outside that box
            return reach + np.inf
        return reach if patch.skin.dual is None else reach + np.linalg.norm(reach[:3] + reach[3:], axis=0)

    def reach(self, chosen: Indices) -> Floats:
        """Return the (6, len(chosen)) exact reach of the vertices at the starts and ends of the chosen intervals."""
        step = _BLOCK // self._patch.vertices.shape[1]
        reach = np.empty((6, len(chosen)))
        for start in range(0, len(chosen), step):
            posed = self._posed(chosen[start : start + step]).reshape(3, 2, -1, self._patch.vertices.shape[1])
            reach[:3, start : start + step] = posed.max(axis=3).max(axis=1)
            reach[3:, start : start + step] = -posed.min(axis=3).min(axis=1)
        return reach

    def _posed(self, chosen: Indices) -> Floats:
        """Return the (3, poses, v) posed vertices: first at the chosen intervals' starts, then at their ends."""
        patch = self._patch
        matrices = np.array([self._joints.matrices[row].take(chosen, axis=-1) for row in self._rows])
        matrices = matrices.reshape(len(self._rows), 3, 4, -1)
        if self._shares is None and patch.skin.dual is None:
            rows = matrices.transpose(1, 3, 0, 2).reshape(-1, len(patch.weighted))
            return np.reshape(rows @ patch.weighted, (3, matrices.shape[3], -1))
        matrices = matrices.transpose(0, 3, 1, 2) @ patch.skin.inverse_binds[:, None]  # (j, poses, 3, 4)
        vertices = patch.vertices[None]
        if self._shares is not None:
            shares = self._shares[..., chosen].reshape(len(self._shares), -1)
            vertices = vertices + np.tensordot(shares.T, patch.offsets, 1)
        if patch.skin.dual is not None:
            return skinned(vertices.swapaxes(1, 2), patch.skin, matrices.swapaxes(0, 1)).transpose(2, 0, 1)
        blended = np.tensordot(matrices.transpose(3, 2, 1, 0), patch.weights, 1)  # (4, 3, poses, v)
        posed: Floats = np.einsum("jipv,pjv->ipv", blended[:3], vertices) + blended[3]
        return posed
