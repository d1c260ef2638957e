"""Work out how a mesh's triangles connect, and which side is the outside. Files often get the winding wrong."""

import numpy as np

from assetproc.geometry.arrays import Floats, Indices
from assetproc.geometry.volumes.vectors import area_vectors, squared_norms, unit

_EDGE_CORNERS = np.array([0, 1, 1, 2, 2, 0])


def edges(triangles: Indices) -> Indices:
    """Return the (3m, 2) directed edges of (m, 3) triangles, three for each triangle in order."""
    return triangles.take(_EDGE_CORNERS, axis=1).reshape(-1, 2)


def edge_keys(pairs: Indices, vertex_count: int) -> Indices:
    """Return a (k,) integer key for each of the (k, 2) edges, the same for both directions of an edge."""
    tails, heads = pairs.T
    keys: Indices = np.minimum(tails, heads) * vertex_count + np.maximum(tails, heads)
    return keys


def welded(vertices: Floats, triangles: Indices) -> tuple[Floats, Indices]:
    """Merge the vertices that share a position. Files repeat a vertex wherever its normal or UV changes."""
    order = np.lexsort(vertices.T)
    is_new = np.concatenate([[True], (np.diff(vertices[order], axis=0) != 0).any(axis=1)])
    places = np.empty(len(order), int)
    places[order] = is_new.cumsum() - 1
    return vertices[order[is_new]], places[triangles]


def wound_outward(vertices: Floats, triangles: Indices) -> Indices:
    """Flip welded (m, 3) triangles, so that a closed shell faces outward and an open one faces a single way."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(triangles)
    directed = edges(triangles)
    keys = edge_keys(directed, len(vertices))
    order = np.argsort(keys, kind="stable")
    _, starts, uses = np.unique(keys[order], return_index=True, return_counts=True)
    vectors = area_vectors(vertices[triangles])
    doubled = _paired_edges(order[starts[uses == 4, None] + np.arange(4)], directed, vectors)
    first, second = np.concatenate([order[starts[uses == 2, None] + np.arange(2)], doubled]).T

    # Each triangle has two sides, numbered i and i + count. Connect the sides that continue each other across an edge.
    disagree = directed[first, 0] == directed[second, 0]
    tails = np.concatenate([first // 3, first // 3 + count])
    heads = np.concatenate([second // 3 + count * disagree, second // 3 + count * ~disagree])
    graph = coo_array((np.ones(len(tails), bool), (tails, heads)), shape=(2 * count, 2 * count))
    front, back = connected_components(graph, directed=False)[1].reshape(2, count)
    shells, signs = np.minimum(front, back), np.where(front <= back, 1, -1)

    areas = np.sqrt(squared_norms(vectors))
    net_areas = sum(np.abs(np.bincount(shells, signs * column)) for column in vectors.T)
    is_closed = net_areas < 1e-9 * np.bincount(shells, areas)
    is_closed[shells[order[starts[uses == 1]] // 3]] = False
    volumes = np.bincount(shells, signs * (vectors * vertices[triangles[:, 0]]).sum(axis=1))
    # A closed shell should have a positive volume. An open shell faces the way that most of its area already does.
    keeps = np.where(is_closed, volumes, np.bincount(shells, signs * areas))[shells] * signs >= 0
    return np.where(keeps[:, None], triangles, triangles[:, ::-1])


def _paired_edges(fours: Indices, directed: Indices, vectors: Floats) -> Indices:
    """Divide each of (k, 4) groups of coincident edges into two pairs of neighbours, and return the (n, 2) pairs.

    A two-sided mesh has four triangles at each edge. Each is paired with the one that continues it, and not with its
    own back, so that the fronts form one shell and the backs another.
    """
    is_forward = directed[fours, 0] < directed[fours, 1]
    is_balanced = is_forward.sum(axis=1) == 2
    fours = np.take_along_axis(fours, is_forward.argsort(axis=1, kind="stable"), axis=1)[is_balanced]
    a, b, c, d = unit(vectors[fours.T // 3])
    is_straight = (a * c + b * d - a * d - b * c).sum(axis=1, keepdims=True) > -1e-9
    pairs: Indices = np.where(is_straight, fours[:, [0, 2, 1, 3]], fours[:, [0, 3, 1, 2]]).reshape(-1, 2)
    return pairs


def connected_triangles(triangles: Indices) -> list[Indices]:
    """Group welded (m, 3) triangles into connected shells, and return each shell's triangle indices."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = triangles.max() + 1
    graph = coo_array((np.ones(triangles.size, bool), tuple(edges(triangles).T)), shape=(count, count))
    labels = connected_components(graph, directed=False)[1][triangles[:, 0]]
    order = np.argsort(labels, kind="stable")
    return [*np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)]
