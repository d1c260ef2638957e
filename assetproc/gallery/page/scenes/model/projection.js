// Projects a model onto the screen, without perspective. On screen x points right, y down, and z at the viewer.

const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const normalised = (vector) => vector.map((part) => part / Math.hypot(...vector));

// Returns the screen's three axes as vectors in the model's space. The angles are in degrees.
function screenAxes({ yaw, pitch }) {
  const [turn, tilt] = [(yaw * Math.PI) / 180, (pitch * Math.PI) / 180];
  const right = [Math.cos(turn), 0, -Math.sin(turn)];
  const near = [Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)];
  return [right, cross(right, near), near];
}

// Returns the points in screen pixels. `points` is a flat array, with three numbers for each point.
function project(points, { axes: [right, down, near], scale, left, top }) {
  const projected = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at], y = points[at + 1], z = points[at + 2];
    projected[at] = (x * right[0] + y * right[1] + z * right[2]) * scale + left;
    projected[at + 1] = (x * down[0] + y * down[1] + z * down[2]) * scale + top;
    projected[at + 2] = (x * near[0] + y * near[1] + z * near[2]) * scale;
  }
  return projected;
}

// Returns the distance from the origin to the farthest point.
function radiusOf(points) {
  let max = 0;
  for (let i = 0; i < points.length; i += 3) max = Math.max(max, Math.hypot(points[i], points[i + 1], points[i + 2]));
  return max;
}
