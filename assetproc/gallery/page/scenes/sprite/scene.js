// The scene for a sprite. It shows all the frames as a sheet, or one frame at a time. Its units are the art's pixels.

const MIN_PIXELS_ACROSS = 4; // At the highest zoom, this many pixels of the art span the stage.
const NUMBER_HEIGHT = 13; // A frame's number needs this many screen pixels under the frame.

SCENES.sprite = async (sprite, stage, view) => {
  for (const key in sprite.images) sprite.images[key] = await decodeImage(sprite.images[key]);
  return new SpriteScene(sprite, stage, view);
};

class SpriteScene {
  #sprite;
  #stage;
  #view;
  #player;
  #sheetSwitch;
  #namedRows;
  #cells; // The frames that are drawn, each as { index, corner, rect }.

  constructor(sprite, stage, view) {
    const count = sprite.frames.length;
    this.#sprite = sprite;
    this.#stage = stage;
    this.#view = view;
    view.hidden ??= [];
    // The saved frame and camera mean nothing if the image has since been cut differently.
    if (view.count !== count) Object.assign(view, { count, frame: sprite.loosest, isSheet: count > 1, camera: null });

    this.#player = new Player(sprite, view, (index) => this.#showFrame(index));
    this.#sheetSwitch = checkbox("All frames", view.isSheet, () => this.#toggleSheet());
    const [rows, switches] = spriteSwitches(sprite, view, () => stage.redraw());
    this.#namedRows = div("", ...rows);
    this.controls = [this.#namedRows, div("switches", ...(count > 1 ? [this.#sheetSwitch] : []), ...switches)];
    if (count > 1) {
      this.controls.unshift(...this.#player.controls);
      this.help = { Frames: "Comma and full stop step. Space plays.", Sheet: "F shows all. Click a frame to open it." };
      this.keys = {
        ",": () => this.#player.step(-1),
        ".": () => this.#player.step(1),
        " ": () => this.#player.toggle(),
        f: () => this.#toggleSheet(),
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
    const cell = this.#cells.find(({ rect }) => distanceTo(rect, x, y) === 0);
    if (!cell || !this.#view.isSheet) return;
    this.#player.goTo(cell.index);
    this.#stage.fit();
  }

  // Zooming in on the sheet makes that frame the current one, so that stepping and playing start from it.
  lookAt(x, y) {
    if (!this.#view.isSheet || this.#stage.camera.zoom <= 1) return;
    const distances = this.#cells.map(({ rect }) => distanceTo(rect, x, y));
    this.#view.frame = distances.indexOf(Math.min(...distances));
    this.#updateControls();
  }

  draw(context, { scale, left, top, width, height }) {
    const visible = [-left, -top, width, height].map((length) => length / scale);
    const paint = framePainter(context, this.#sprite, scale, (key) => !this.#view.hidden.includes(key));
    for (const { index, corner, rect } of this.#cells.filter((cell) => overlap(cell.rect, visible))) {
      context.save();
      context.transform(scale, 0, 0, scale, left + corner[0] * scale, top + corner[1] * scale);
      paint(this.#sprite.frames[index]);
      context.restore();
      if (this.#view.isSheet) this.#label(context, index, moved(rect.map((n) => n * scale), [left, top]), scale);
    }
  }

  // Writes a frame's number under it if there is room, and draws a box around the current frame.
  #label(context, index, [x, y, width, height], scale) {
    Object.assign(context, { strokeStyle: cssColor(WHITE), lineWidth: 1, fillStyle: cssColor(LABEL) });
    if (index === this.#view.frame) context.strokeRect(x - 3.5, y - 3.5, width + 7, height + 7);
    if (this.#sprite.gap * scale >= NUMBER_HEIGHT) context.fillText(index, x, y + height + NUMBER_HEIGHT + 1);
  }

  #toggleSheet() {
    this.#player.stop();
    this.#view.isSheet = !this.#view.isSheet;
    this.#arrange();
    this.#stage.fit();
  }

  // Shows one frame alone. If the sheet was zoomed in, the frame takes the current frame's place, at the same scale.
  #showFrame(index) {
    const [stage, { isSheet: wasSheet, frame }] = [this.#stage, this.#view];
    const { corner, origin } = this.#sprite.frames[frame];
    const originOnCanvas = stage.canvasPoint([corner[0] + origin[0], corner[1] + origin[1]]);
    const { scale } = stage.viewport();
    Object.assign(this.#view, { isSheet: false, frame: index });
    this.#arrange();
    if (!wasSheet) return stage.redraw();
    const zoom = (stage.camera.zoom * scale) / stage.viewport().scale;
    if (stage.camera.zoom <= 1 || zoom < MIN_ZOOM) return stage.fit();
    stage.camera.zoom = zoom;
    stage.moveScenePoint([0, 0], originOnCanvas);
  }

  // Sets the cells and the bounds. A single frame is placed with its origin at (0, 0), so an animation holds still.
  #arrange() {
    const [{ frames }, { isSheet, frame }] = [this.#sprite, this.#view];
    const cellOf = (index) => {
      const corner = isSheet ? frames[index].corner : frames[index].origin.map((length) => -length);
      return { index, corner, rect: moved(frames[index].area, corner) };
    };
    const cells = (isSheet ? [...frames.keys()] : [frame, ...this.#player.sequence]).map(cellOf);
    this.#cells = isSheet ? cells : [cells[0]];
    this.bounds = union(cells.map(({ rect }) => rect));
    // The frames of an atlas can differ greatly in size, and then each one is fitted to the stage by itself.
    const sides = cells.slice(1).map(({ rect }) => longerSide(rect)).sort((a, b) => a - b);
    if (!isSheet && longerSide(this.bounds) > 2 * sides[sides.length >> 1]) this.bounds = cells[0].rect;
    this.#updateControls();
  }

  #updateControls() {
    const { isSheet, frame, count } = this.#view;
    this.#sheetSwitch.control.checked = isSheet;
    this.#namedRows.style.cssText = `--frame: ${frame}; --frames: ${count}`;
    this.#player.updateControls();
  }
}
