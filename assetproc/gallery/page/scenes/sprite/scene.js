// The scene for a sprite. It shows all the frames as a sheet, or one frame at a time.
// Rectangles are [left, top, width, height], in the art's pixels.

const MIN_PIXELS_ACROSS = 4; // At the highest zoom, this many pixels of the art span the stage.
const LABEL_HEIGHT = 13; // In screen pixels.

const moved = ([left, top, width, height], [x, y]) => [left + x, top + y, width, height];
const overlap = ([ax, ay, aw, ah], [bx, by, bw, bh]) => ax <= bx + bw && bx <= ax + aw && ay <= by + bh && by <= ay + ah;
const longerSide = ([, , width, height]) => Math.max(width, height);

function union(rects) {
  const [left, top] = [0, 1].map((axis) => Math.min(...rects.map((rect) => rect[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...rects.map((rect) => rect[axis] + rect[axis + 2])));
  return [left, top, right - left, bottom - top];
}

SCENES.sprite = async (sprite, stage, view) => {
  for (const key in sprite.images) sprite.images[key] = await decodeImage(sprite.images[key]);
  return new SpriteScene(sprite, stage, view);
};

class SpriteScene {
  #sprite;
  #stage;
  #player;
  #sheetSwitch;
  #cells; // The frames that are drawn, each as { index, corner, rect }.

  constructor(sprite, stage, view) {
    const count = sprite.frames.length;
    this.#sprite = sprite;
    this.#stage = stage;
    this.view = { hidden: [], ...view };
    // The saved frame means nothing if the image has since been cut differently.
    if (this.view.count !== count) Object.assign(this.view, { count, frame: sprite.loosest, isSheet: count > 1 });

    this.#player = new Player(sprite, this.view.frame, () => this.#showSheet(false));
    this.#sheetSwitch = checkbox("All frames", this.view.isSheet, (isOn) => this.#showSheet(isOn));
    const switches = div("switches", ...this.#switches());
    this.controls = [switches];
    if (count > 1) {
      switches.prepend(this.#sheetSwitch);
      this.controls.unshift(...this.#player.controls);
      this.help = { Frames: "Comma and full stop step. Space plays.", Sheet: "F shows all. Click a frame to open it." };
      this.keys = {
        ",": () => this.#player.step(-1),
        ".": () => this.#player.step(1),
        " ": () => this.#player.toggle(),
        f: () => this.#showSheet(!this.view.isSheet),
      };
    }
    this.#arrange();
  }

  get maxZoom() {
    return Math.max(4, longerSide(this.bounds) / MIN_PIXELS_ACROSS);
  }

  stop() {
    this.#player.stop();
  }

  click(x, y) {
    const cell = this.#cells.find(({ rect }) => overlap(rect, [x, y, 0, 0]));
    if (cell && this.view.isSheet) this.#player.goTo(cell.index);
  }

  draw(context, viewport) {
    const { scale, left, top, width, height } = viewport;
    const visible = [-left, -top, width, height].map((length) => length / scale);
    const paint = framePainter(context, this.#sprite, scale, (key) => !this.view.hidden.includes(key));
    for (const { index, corner, rect } of this.#cells.filter((cell) => overlap(cell.rect, visible))) {
      context.save();
      context.transform(scale, 0, 0, scale, left + corner[0] * scale, top + corner[1] * scale);
      paint(this.#sprite.frames[index]);
      context.restore();
      if (this.view.isSheet) this.#label(context, index, moved(rect.map((n) => n * scale), [left, top]), scale);
    }
  }

  // Writes a frame's number under it if there is room, and draws a box around the current frame.
  #label(context, index, [x, y, width, height], scale) {
    Object.assign(context, { strokeStyle: cssColor(WHITE), lineWidth: 1, fillStyle: cssColor(LABEL) });
    if (index === this.view.frame) context.strokeRect(x - 3.5, y - 3.5, width + 7, height + 7);
    if (this.#sprite.gap * scale >= LABEL_HEIGHT) context.fillText(index, x, y + height + LABEL_HEIGHT);
  }

  #showSheet(isSheet) {
    const changesLayout = isSheet !== this.view.isSheet;
    if (isSheet) this.#player.stop();
    Object.assign(this.view, { isSheet, frame: this.#player.index });
    this.#sheetSwitch.control.checked = isSheet;
    this.#arrange();
    if (changesLayout) this.#stage.fit();
    else this.#stage.changed();
  }

  // Sets the cells and the bounds. A single frame is placed with its origin at (0, 0), so an animation holds still.
  #arrange() {
    const { frames } = this.#sprite;
    const cellOf = (index) => {
      const corner = this.view.isSheet ? frames[index].corner : frames[index].origin.map((length) => -length);
      return { index, corner, rect: moved(frames[index].area, corner) };
    };
    const cells = (this.view.isSheet ? [...frames.keys()] : this.#player.sequence).map(cellOf);
    this.#cells = this.view.isSheet ? cells : [cellOf(this.view.frame)];
    this.bounds = union(cells.map(({ rect }) => rect));
    // The frames of an atlas can differ greatly in size, and then each one is fitted to the stage by itself.
    const typicalSide = cells.map(({ rect }) => longerSide(rect)).sort((a, b) => a - b)[cells.length >> 1];
    if (!this.view.isSheet && longerSide(this.bounds) > 2 * typicalSide) this.bounds = this.#cells[0].rect;
  }

  #switches() {
    const { frames, named, images } = this.#sprite;
    const switches = [
      frames.some(({ shapes }) => shapes[0]?.name === null) && ["own", "Own shape", PIECES[0]],
      ...named.map(({ name, color }) => [switchKey(name), name, color]),
      ["art", "Art"],
      ["vertices", "Vertices"],
      ["origin", "Origin"],
      images.faint && ["faint", "Faint pixels", FAINT],
      frames.some(({ markers }) => markers.length) && ["markers", "Markers", MARKER],
      frames.some(({ slices }) => slices.length) && ["slices", "Slices", SLICE],
    ];
    return switches.filter(Boolean).map(([key, label, color]) => {
      const onChange = (isOn) => {
        this.view.hidden = isOn ? this.view.hidden.filter((each) => each !== key) : [...this.view.hidden, key];
        this.#stage.changed();
      };
      return checkbox(label, !this.view.hidden.includes(key), onChange, color);
    });
  }
}
