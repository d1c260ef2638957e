// Helpers that draw on a canvas, for the scenes of sprites and of maps.

const CHEQUER_SIDE = 12; // In screen pixels, roughly.

function chequerboard(context, scale) {
  const tile = element("canvas", { width: 2, height: 2 });
  const pen = tile.getContext("2d");
  for (const [x, y] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
    pen.fillStyle = x === y ? "#424856" : "#4e5564";
    pen.fillRect(x, y, 1, 1);
  }
  const pattern = context.createPattern(tile, "repeat");
  pattern.setTransform(new DOMMatrix().scale(Math.max(1, 2 ** Math.round(Math.log2(CHEQUER_SIDE / scale)))));
  return pattern;
}

// `unit` is the length in the context of one pixel of the line's width.
function strokePath(context, unit, path, color, width, isDashed = false) {
  context.setLineDash(isDashed ? [7 * unit, 6 * unit] : []);
  Object.assign(context, { strokeStyle: cssColor(color), lineWidth: width * unit }).stroke(path);
}
