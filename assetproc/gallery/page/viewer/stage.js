// The viewer's canvas, and the camera that zooms and pans over a scene.
//
// A scene has:
//   bounds               the rectangle that Fit shows, in the scene's own units
//   mostZoom             how far it may be enlarged beyond that
//   draw(context, lens)  draws it. The lens gives the point (x, y) the place (x * scale + left, y * scale + top)

const MARGIN = 28; // px around a scene that just fits
const LEAST_ZOOM = 0.25;

class Stage {
  canvas = byId("stage");
  scene = null;
  camera = null; // { zoom, x, y }: 1 just fits, and the point in the middle is measured from that of the bounds
  #isDrawDue = false;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  show(scene, camera = { zoom: 1, x: 0, y: 0 }) {
    Object.assign(this, { scene, camera });
    this.changed();
  }

  fit() {
    this.show(this.scene);
  }

  // The point at (x, y) on the canvas stays where it is.
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    if (!this.scene) return;
    const [sceneX, sceneY] = this.scenePoint(x, y);
    this.camera.zoom = clamp(this.camera.zoom * factor, LEAST_ZOOM, this.scene.mostZoom);
    const { scale, left, top } = this.#lens();
    this.pan(x - (sceneX * scale + left), y - (sceneY * scale + top));
  }

  // By pixels. Some of the scene always stays in view.
  pan(right, down) {
    if (!this.scene) return;
    const { scale, width, height } = this.#lens();
    const reachX = this.scene.bounds.width / 2 + (width / 2 - MARGIN) / scale;
    const reachY = this.scene.bounds.height / 2 + (height / 2 - MARGIN) / scale;
    this.camera.x = clamp(this.camera.x - right / scale, -reachX, reachX);
    this.camera.y = clamp(this.camera.y - down / scale, -reachY, reachY);
    this.changed();
  }

  scenePoint(x, y) {
    const { scale, left, top } = this.#lens();
    return [(x - left) / scale, (y - top) / scale];
  }

  changed() {
    this.redraw();
    this.#onChange();
  }

  redraw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#draw();
    });
  }

  #draw() {
    const { canvas } = this;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio); // this also clears it
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (!this.scene || !canvas.width || !canvas.height) return;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineJoin = "round";
    this.scene.draw(context, this.#lens());
  }

  #lens() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { bounds } = this.scene;
    const room = (side) => Math.max(side - 2 * MARGIN, side / 2);
    const scale = this.camera.zoom * Math.min(room(width) / bounds.width, room(height) / bounds.height);
    const left = width / 2 - (bounds.left + bounds.width / 2 + this.camera.x) * scale;
    const top = height / 2 - (bounds.top + bounds.height / 2 + this.camera.y) * scale;
    return { scale, left, top, width, height };
  }
}
