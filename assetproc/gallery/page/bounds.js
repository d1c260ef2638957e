// Rectangles, as { left, top, width, height } with y down.

function boundsOf(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { left, top, width: right - left, height: bottom - top };
}

const cornersOf = ({ left, top, width, height }) => [[left, top], [left + width, top + height]];
const around = (rectangles) => boundsOf(rectangles.flatMap(cornersOf));
const longestSide = ({ width, height }) => Math.max(width, height);

function overlap(a, b) {
  const startsWithin = (one, other) => one.left <= other.left + other.width && one.top <= other.top + other.height;
  return startsWithin(a, b) && startsWithin(b, a);
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
