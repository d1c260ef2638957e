// Turns a sphere or a capsule into triangles. A sphere is a capsule whose two ends are the same point.

// Returns nine numbers for each triangle. `sides` is the number of points in each ring around the axis.
function capsuleTriangles({ ends: [a, b], radius }, sides) {
  const along = b.map((part, axis) => part - a[axis]);
  const w = along.some(Boolean) ? normalised(along) : [0, 1, 0];
  const u = normalised(cross(w, Math.abs(w[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(w, u);
  const angles = Array.from({ length: sides + 1 }, (_, step) => (2 * Math.PI * step) / sides);
  const ring = (center, latitude) => angles.map((angle) => center.map((part, axis) => {
    const outward = u[axis] * Math.cos(angle) + v[axis] * Math.sin(angle);
    return part + radius * (outward * Math.cos(latitude) + w[axis] * Math.sin(latitude));
  }));
  const quarter = angles.slice(0, sides / 4 + 1);
  const rings = [...quarter.map((angle) => ring(a, angle - Math.PI / 2)), ...quarter.map((angle) => ring(b, angle))];
  const quads = rings.slice(1).flatMap((upper, level) => upper.slice(1).map((_, step) => {
    const lower = rings[level];
    return [lower[step], lower[step + 1], upper[step + 1], lower[step], upper[step + 1], upper[step]];
  }));
  return new Float32Array(quads.flat(2));
}
