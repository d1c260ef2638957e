// Helpers for rectangles, which are arrays of [left, top, width, height].

const moved = ([left, top, width, height], [x, y]) => [left + x, top + y, width, height];
const longerSide = ([, , width, height]) => Math.max(width, height);

function overlap(a, b) {
  return [0, 1].every((axis) => a[axis] <= b[axis] + b[axis + 2] && b[axis] <= a[axis] + a[axis + 2]);
}

function union(rects) {
  const [left, top] = [0, 1].map((axis) => Math.min(...rects.map((rect) => rect[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...rects.map((rect) => rect[axis] + rect[axis + 2])));
  return [left, top, right - left, bottom - top];
}

// Returns 0 if the point is inside the rectangle.
function distanceTo([left, top, width, height], x, y) {
  return Math.hypot(x - clamp(x, left, left + width), y - clamp(y, top, top + height));
}
