// Makes paths from the part of a level's rings that is in view. A level can have a million vertices, so its rings stay
// packed in one array of floats: each ring's number of points, and then their coordinates.

// Calls `visit(start, end)` with the range of each ring's coordinates.
function forEachRing(floats, visit) {
  for (let at = 0; at < floats.length; at += 1 + 2 * floats[at]) visit(at + 1, at + 1 + 2 * floats[at]);
}

// Tells whether the box around the points in that range overlaps the rectangle.
function isNear(floats, start, end, [left, top, width, height]) {
  let sides = 0;
  for (let at = start; at < end; at += 2) {
    const x = floats[at];
    const y = floats[at + 1];
    sides |= (x >= left) | ((x <= left + width) << 1) | ((y >= top) << 2) | ((y <= top + height) << 3);
  }
  return sides === 0b1111;
}

function countVerticesIn(floats, rect) {
  let count = 0;
  forEachRing(floats, (start, end) => {
    if (isNear(floats, start, end, rect)) count += (end - start) / 2;
  });
  return count;
}

// Returns a path for each polygon that is near the rectangle. Many small paths fill faster than one huge one.
function polygonsIn(floats, rect) {
  const paths = [];
  forEachRing(floats, (start, end) => {
    if (!isNear(floats, start, end, rect)) return;
    const path = new Path2D();
    for (let at = start; at < end; at += 2) path.lineTo(floats[at], floats[at + 1]);
    path.closePath();
    paths.push(path);
  });
  return paths;
}

// Returns a path of the edges that are near the rectangle. `isWanted` gets how far to the right an edge runs.
function edgesIn(floats, rect, isWanted = () => true) {
  const path = new Path2D();
  forEachRing(floats, (start, end) => {
    let isPenDown = false;
    for (let at = start; at < end - 2; at += 2) {
      const isDrawn = isNear(floats, at, at + 4, rect) && isWanted(floats[at + 2] - floats[at]);
      if (isDrawn && !isPenDown) path.moveTo(floats[at], floats[at + 1]);
      if (isDrawn) path.lineTo(floats[at + 2], floats[at + 3]);
      isPenDown = isDrawn;
    }
  });
  return path;
}
