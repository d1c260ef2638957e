// Where a sprite's frames go.
// A cell is { index, x, y, bounds, gap }: a frame, the place of its origin, the room it takes, and the space after it.

const SHEET_ASPECT = 4 / 3;
const GAP_SHARE = 0.2; // of the usual frame's side

// From the frame's origin: the frame, and whatever stands outside it.
function boundsOfFrame({ origin: [x, y], size: [width, height], shapes }) {
  const points = shapes.flatMap((shape) => shape.rings.flat());
  return boundsOf([[0, 0], [-x, -y], [Math.max(1, width) - x, Math.max(1, height) - y], ...points]);
}

// The bounds of them all, if they are alike enough to share those, as an animation's frames do.
function sharedBounds(allBounds) {
  const shared = around(allBounds);
  return longestSide(shared) <= 2 * median(allBounds.map(longestSide)) ? shared : null;
}

// In rows, in their order. `columns` is the grid's own count, which is kept unless it makes a long strip.
function sheetCells(allBounds, columns) {
  const gap = GAP_SHARE * median(allBounds.map(longestSide));
  const rooms = columns ? Array(allBounds.length).fill(around(allBounds)) : allBounds;
  const area = rooms.reduce((sum, { width, height }) => sum + (width + gap) * (height + gap), 0);
  const ideal = Math.sqrt(area * SHEET_ASPECT);
  const gridWidth = (columns ?? 0) * (rooms[0].width + gap);
  const limit = gridWidth > ideal / 2 && gridWidth < ideal * 2 ? gridWidth : ideal;

  let [left, top, rowHeight] = [0, 0, 0];
  return rooms.map((room, index) => {
    if (left > 0 && left + room.width / 2 > limit) [left, top, rowHeight] = [0, top + rowHeight + gap, 0];
    const cell = { index, x: left - room.left, y: top - room.top, bounds: { ...room, left, top }, gap };
    left += room.width + gap;
    rowHeight = Math.max(rowHeight, room.height);
    return cell;
  });
}
