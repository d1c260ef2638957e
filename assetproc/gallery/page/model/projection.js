// From a model's space to the screen, without perspective: x right, y down, and z towards the reader, all in pixels.

const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

// The screen's three axes in the model's space. Angles are in degrees, as for the cameras of the pictures.
function axesOf(yaw, pitch) {
  const [turn, tilt] = [(yaw * Math.PI) / 180, (pitch * Math.PI) / 180];
  const right = [Math.cos(turn), 0, -Math.sin(turn)];
  const near = [Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)];
  return [right, cross(right, near), near];
}

// `points` has three numbers for each point.
function project(points, [right, down, near], { scale, left, top }) {
  const projected = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at], y = points[at + 1], z = points[at + 2];
    projected[at] = (x * right[0] + y * right[1] + z * right[2]) * scale + left;
    projected[at + 1] = (x * down[0] + y * down[1] + z * down[2]) * scale + top;
    projected[at + 2] = (x * near[0] + y * near[1] + z * near[2]) * scale;
  }
  return projected;
}

// How far the farthest of the points is from the origin.
function reachOf(points) {
  let most = 0;
  for (let at = 0; at < points.length; at += 3) {
    most = Math.max(most, points[at] ** 2 + points[at + 1] ** 2 + points[at + 2] ** 2);
  }
  return Math.sqrt(most);
}
