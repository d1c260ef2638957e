// Spheres and capsules as triangles. A sphere is a capsule whose ends meet.

const FEW_CAPSULES = 100; // more are divided coarsely

// Rings of points from one pole to the other.
function ringsOfCapsule({ ends: [a, b], radius }, sides) {
  const along = b.map((part, axis) => part - a[axis]);
  const w = along.some(Boolean) ? unit(along) : [0, 1, 0];
  const u = unit(cross(w, Math.abs(w[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(w, u);
  const angle = (step) => (2 * Math.PI * step) / sides;
  const ring = (center, latitude) => Array.from({ length: sides }, (_, step) => center.map((part, axis) => {
    const outward = u[axis] * Math.cos(angle(step)) + v[axis] * Math.sin(angle(step));
    return part + radius * (outward * Math.cos(latitude) + w[axis] * Math.sin(latitude));
  }));
  const latitudes = Array.from({ length: sides / 4 + 1 }, (_, step) => angle(step));
  const southern = latitudes.map((latitude) => ring(a, latitude - Math.PI / 2));
  return [...southern, ...latitudes.map((latitude) => ring(b, latitude))];
}

// As { points, colors }: nine numbers and one colour for each triangle.
function facesOfCapsules(capsules) {
  const sides = capsules.length <= FEW_CAPSULES ? 32 : 12;
  const [points, colors] = [[], []];
  for (const capsule of capsules) {
    const rings = ringsOfCapsule(capsule, sides);
    for (let level = 1; level < rings.length; level++) {
      const [lower, upper] = [rings[level - 1], rings[level]];
      for (let step = 0; step < sides; step++) {
        const next = (step + 1) % sides;
        points.push(...lower[step], ...lower[next], ...upper[next], ...lower[step], ...upper[next], ...upper[step]);
        colors.push(capsule.color, capsule.color);
      }
    }
  }
  return { points: new Float32Array(points), colors: new Uint8Array(colors) };
}
