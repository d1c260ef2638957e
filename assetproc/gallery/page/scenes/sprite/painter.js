// Draws a sprite's frames. The context measures in the art's pixels, but lines and dots keep their size on screen.

const SLICE = [90, 130, 255];
// These three are lengths of a frame's side on screen, in pixels.
const FULL_LINE_WIDTH_FROM = 240;
const DOTS_FROM = 60;
const LINES_FROM = 10;

function pathOf(rings) {
  const path = new Path2D();
  for (const ring of rings) {
    for (const [index, [x, y]] of ring.entries()) path[index ? "lineTo" : "moveTo"](x, y);
    path.closePath();
  }
  return path;
}

const ringOfBox = ({ min, max }) => [min, [max[0], min[1]], max, [min[0], max[1]]];

// Returns a function that draws one frame, with its top-left corner at (0, 0). `isShown` takes the key of a switch.
function framePainter(context, { images, factor, named }, scale, isShown) {
  const chequers = chequerboard(context, scale);
  let lineUnit;

  function fill(path, fillStyle) {
    Object.assign(context, { fillStyle }).fill(path);
  }

  const stroke = (...values) => strokePath(context, lineUnit, ...values);

  function dots(points, color, radius) {
    const path = new Path2D();
    for (const [x, y] of points) {
      path.moveTo(x, y);
      path.arc(x, y, radius * lineUnit, 0, 2 * Math.PI);
    }
    fill(path, cssColor(color));
  }

  // The first named shapes get the widest lines, so that two shapes on the same edge both show.
  function piecesOf({ name, rings, isRound, isSensor }) {
    const place = named.findIndex((each) => each.name === name);
    return rings.map((ring, index) => ({
      path: pathOf([ring]),
      isSensor,
      vertices: isRound ? [] : ring,
      color: named[place]?.color ?? PIECES[index % PIECES.length],
      width: name === null ? 2 : Math.max(2, 3.5 - place),
    }));
  }

  function drawArt({ rect, offset, origin }) {
    const target = [offset[0] - origin[0], offset[1] - origin[1], rect[2] * factor, rect[3] * factor];
    context.imageSmoothingEnabled = scale * factor * devicePixelRatio < 1;
    for (const [key, image] of Object.entries(images)) {
      if (isShown(key)) context.drawImage(image, ...rect, ...target);
    }
  }

  function drawLines(frame, shapes, pieces) {
    if (isShown("slices")) stroke(pathOf(frame.slices.map(ringOfBox)), SLICE, 1.5);
    // A dark edge keeps a line visible on art of the same colour.
    for (const { path, width } of pieces) stroke(path, INK, width + 1.5);
    for (const { path, color, width, isSensor } of pieces) stroke(path, color, width, isSensor);
    if (isShown("own")) stroke(pathOf(frame.outlines), WHITE, 1);
    for (const { oneWayBox } of shapes) {
      if (oneWayBox) stroke(pathOf([ringOfBox(oneWayBox).slice(0, 2)]), WHITE, 5);
    }
  }

  function drawPoints(frame, pieces) {
    for (const { vertices, color } of isShown("vertices") ? pieces : []) dots(vertices, color, 3);
    if (isShown("markers")) {
      dots(frame.markers, WHITE, 5.5);
      dots(frame.markers, MARKER, 4);
    }
    if (isShown("origin")) {
      const arm = 7 * lineUnit;
      const cross = pathOf([[[-arm, 0], [arm, 0]], [[0, -arm], [0, arm]]]);
      stroke(cross, INK, 4);
      stroke(cross, WHITE, 2);
    }
  }

  return (frame) => {
    const side = Math.max(...frame.size) * scale;
    const shapes = frame.shapes.filter(({ name }) => isShown(switchKey(name)));
    const pieces = shapes.flatMap(piecesOf);
    lineUnit = clamp(side / FULL_LINE_WIDTH_FROM, 0.45, 1) / scale;
    context.imageSmoothingEnabled = false;
    if (side >= LINES_FROM) fill(pathOf([ringOfBox({ min: [0, 0], max: frame.size })]), chequers);
    context.translate(...frame.origin);
    // The art covers this tint, except where a shape is loose.
    for (const { path, color } of pieces) fill(path, cssColor(color, 0.24));
    drawArt(frame);
    if (side >= LINES_FROM) drawLines(frame, shapes, pieces);
    if (side >= DOTS_FROM) drawPoints(frame, pieces);
  };
}
