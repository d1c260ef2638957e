// Draws a sprite's frames. The context is in the art's pixels, but lines and dots keep their size on the screen.

const SQUARE_SIDE = 12; // px, about
const BOLDEST_AT = 240; // px of a frame's side; smaller frames get finer lines
const DOTS_FROM = 60; // likewise
const LINES_FROM = 10; // likewise; on a smaller frame they would hide all else

function chequerboard(context, scale) {
  const tile = element("canvas", { width: 2, height: 2 });
  const pen = tile.getContext("2d");
  for (const [x, y] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
    pen.fillStyle = SQUARES[x ^ y];
    pen.fillRect(x, y, 1, 1);
  }
  const pattern = context.createPattern(tile, "repeat");
  pattern.setTransform(new DOMMatrix().scale(Math.max(1, 2 ** Math.round(Math.log2(SQUARE_SIDE / scale)))));
  return pattern;
}

function pathOf(rings) {
  const path = new Path2D();
  for (const ring of rings) {
    ring.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
    path.closePath();
  }
  return path;
}

const ringOfBox = ({ min, max }) => [min, [max[0], min[1]], max, [min[0], max[1]]];

// A named shape's switch is "shape:NAME", so that no name can clash with the other switches.
const switchOf = (name) => (name === null ? "own" : `shape:${name}`);

class FramePainter {
  #context;
  #sprite;
  #scale;
  #hidden;
  #squares;
  #unit; // what a line's width is counted in

  constructor(context, sprite, scale, hidden) {
    this.#context = context;
    this.#sprite = sprite;
    this.#scale = scale;
    this.#hidden = new Set(hidden);
    this.#squares = chequerboard(context, scale);
  }

  // With its origin at the context's.
  draw(frame) {
    const side = Math.max(...frame.size) * this.#scale;
    this.#unit = clamp(side / BOLDEST_AT, 0.45, 1) / this.#scale;
    const shapes = frame.shapes.filter(({ name }) => !this.#hidden.has(switchOf(name)));
    const pieces = shapes.flatMap((shape) => this.#piecesOf(shape));

    if (side >= LINES_FROM) this.#fromTopLeft(frame, () => this.#drawBackdrop(frame));
    for (const { path, color } of pieces) this.#fill(path, cssColor(color, 0.24)); // under the art, to show the air
    this.#fromTopLeft(frame, () => this.#drawArt(frame));
    if (side >= LINES_FROM) this.#drawLines(frame, shapes, pieces);
    if (side >= DOTS_FROM) this.#drawPoints(frame, pieces);
  }

  #drawLines(frame, shapes, pieces) {
    if (!this.#hidden.has("slices")) this.#stroke(pathOf(frame.slices.map(ringOfBox)), SLICE, 1.5);
    // A dark edge keeps a line visible on art of its own colour.
    for (const { path, width } of pieces) this.#stroke(path, INK, width + 1.5);
    for (const { path, color, width } of pieces) this.#stroke(path, cssColor(color), width);
    if (!this.#hidden.has(switchOf(null))) this.#stroke(pathOf(frame.outlines), "white", 1);
    for (const { oneWay } of shapes) {
      if (oneWay) this.#stroke(pathOf([ringOfBox(oneWay).slice(0, 2)]), "white", 5);
    }
  }

  // The first named shapes are the boldest, so that where two share an edge both show.
  #piecesOf({ name, rings, isRound }) {
    const place = this.#sprite.names.indexOf(name);
    return rings.map((ring, index) => ({
      path: pathOf([ring]),
      vertices: isRound ? [] : ring,
      color: name === null ? cycled(PIECES, index) : cycled(NAMED, place),
      width: name === null ? 2 : Math.max(2, 3.5 - place),
    }));
  }

  #fromTopLeft({ origin: [x, y] }, draw) {
    this.#context.save();
    this.#context.translate(-x, -y);
    draw();
    this.#context.restore();
  }

  #drawBackdrop({ size }) {
    const border = pathOf([ringOfBox({ min: [0, 0], max: size })]);
    this.#context.imageSmoothingEnabled = false;
    this.#fill(border, this.#squares);
    this.#stroke(border, BORDER, 1);
  }

  #drawArt({ rect, offset }) {
    const { art, faint, factor } = this.#sprite;
    const [, , width, height] = rect;
    if (!width || !height) return;
    this.#context.imageSmoothingEnabled = this.#scale * factor * devicePixelRatio < 1;
    const place = [...offset, width * factor, height * factor];
    for (const [key, image] of Object.entries({ art, faint })) {
      if (image && !this.#hidden.has(key)) this.#context.drawImage(image, ...rect, ...place);
    }
  }

  #drawPoints(frame, pieces) {
    if (!this.#hidden.has("vertices")) {
      for (const { vertices, color } of pieces) this.#dots(vertices, cssColor(color), 3);
    }
    if (!this.#hidden.has("markers")) {
      this.#dots(frame.markers, "white", 5.5);
      this.#dots(frame.markers, MARKER, 4);
    }
    if (this.#hidden.has("origin")) return;
    const reach = 7 * this.#unit;
    const cross = pathOf([[[-reach, 0], [reach, 0]], [[0, -reach], [0, reach]]]);
    this.#stroke(cross, INK, 4);
    this.#stroke(cross, "white", 2);
  }

  #dots(points, style, radius) {
    const path = new Path2D();
    for (const [x, y] of points) {
      path.moveTo(x, y);
      path.arc(x, y, radius * this.#unit, 0, 2 * Math.PI);
    }
    this.#fill(path, style);
  }

  #fill(path, style) {
    this.#context.fillStyle = style;
    this.#context.fill(path);
  }

  #stroke(path, style, width) {
    this.#context.strokeStyle = style;
    this.#context.lineWidth = width * this.#unit;
    this.#context.stroke(path);
  }
}
