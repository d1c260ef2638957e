// A sprite as a scene: all its frames as a sheet, or one at a time, with a switch for each thing that is drawn.

const FEWEST_PIXELS_ACROSS = 4; // of the art, at the greatest zoom
const LABEL_ROOM = 13; // px under a frame that its number needs

class SpriteScene {
  #sprite;
  #stage;
  #player;
  #frameBounds;
  #sheet;
  #sheetBox;
  #cells;

  constructor(sprite, stage, view) {
    const { frames } = sprite;
    this.#sprite = sprite;
    this.#stage = stage;
    this.#frameBounds = frames.map(boundsOfFrame);
    this.#sheet = sheetCells(this.#frameBounds, sprite.columns);
    this.notes = sprite.notes;
    this.view = { hidden: [], ...view };
    // New settings may have cut it into other frames.
    const count = frames.length;
    if (this.view.count !== count) Object.assign(this.view, { count, frame: sprite.loosest, isSheet: count > 1 });

    this.#player = new Player(sprite, this.view.frame, () => this.#showSheet(false));
    this.#sheetBox = checkbox("All frames", this.view.isSheet, (isOn) => this.#showSheet(isOn));
    const switches = element("div", { className: "switches" }, ...this.#switches());
    this.controls = [switches];
    if (count > 1) {
      switches.prepend(this.#sheetBox);
      this.controls.unshift(...this.#player.controls);
      this.help = { Frames: "comma and full stop; Space plays", Sheet: "F; a click opens a frame" };
      this.keys = {
        ",": () => this.#player.step(-1),
        ".": () => this.#player.step(1),
        " ": () => this.#player.toggle(),
        f: () => this.#showSheet(!this.view.isSheet),
      };
    }
    this.#arrange();
  }

  get mostZoom() {
    return Math.max(4, longestSide(this.bounds) / FEWEST_PIXELS_ACROSS);
  }

  stop() {
    this.#player.stop();
  }

  pick(x, y) {
    const cell = this.#cells.find(({ bounds }) => overlap(bounds, { left: x, top: y, width: 0, height: 0 }));
    if (cell && this.view.isSheet) this.#player.goTo(cell.index);
  }

  draw(context, lens) {
    const { scale, left, top, width, height } = lens;
    const seen = { left: -left / scale, top: -top / scale, width: width / scale, height: height / scale };
    const painter = new FramePainter(context, this.#sprite, scale, this.view.hidden);
    for (const cell of this.#cells.filter(({ bounds }) => overlap(bounds, seen))) {
      context.save();
      context.transform(scale, 0, 0, scale, left + cell.x * scale, top + cell.y * scale);
      painter.draw(this.#sprite.frames[cell.index]);
      context.restore();
      if (this.view.isSheet) this.#label(context, lens, cell);
    }
  }

  // Its number, and a box around the frame that the controls are at.
  #label(context, { scale, left, top }, { index, bounds, gap }) {
    const [x, y] = [left + bounds.left * scale, top + bounds.top * scale];
    const [width, height] = [bounds.width * scale, bounds.height * scale];
    if (index === this.view.frame) {
      Object.assign(context, { strokeStyle: FOCUS, lineWidth: 1 });
      context.strokeRect(x - 3.5, y - 3.5, width + 7, height + 7);
    }
    if (gap * scale < LABEL_ROOM) return;
    Object.assign(context, { fillStyle: LABEL, font: `10px ${FONT}` });
    context.fillText(index, x, y + height + LABEL_ROOM);
  }

  #showSheet(isSheet) {
    const isOtherLayout = isSheet !== this.view.isSheet;
    if (isSheet) this.#player.stop();
    Object.assign(this.view, { isSheet, frame: this.#player.index });
    this.#sheetBox.control.checked = isSheet;
    this.#arrange();
    if (isOtherLayout) this.#stage.fit();
    else this.#stage.changed();
  }

  #arrange() {
    if (this.view.isSheet) {
      this.#cells = this.#sheet;
      this.bounds = around(this.#sheet.map((cell) => cell.bounds));
      return;
    }
    const { index, sequence } = this.#player;
    this.bounds = sharedBounds(sequence.map((each) => this.#frameBounds[each])) ?? this.#frameBounds[index];
    this.#cells = [{ index, x: 0, y: 0, bounds: this.#frameBounds[index] }];
  }

  #switches() {
    const { frames, names, faint } = this.#sprite;
    const hasOwn = frames.some(({ shapes }) => shapes[0]?.name === null);
    const switches = [
      hasOwn && ["own", "Own shape", cssColor(PIECES[0])],
      ...names.map((name, place) => [switchOf(name), name, cssColor(cycled(NAMED, place))]),
      ["art", "Art", LABEL],
      ["vertices", "Vertices", LABEL],
      ["origin", "Origin", LABEL],
      faint && ["faint", "Faint pixels", FAINT],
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
