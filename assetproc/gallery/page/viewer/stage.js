// The viewer's canvas, and the camera that zooms and pans over a scene. viewer.js says what a scene must provide.

const MARGIN = 28; // The space in pixels around a scene at a zoom of 1.
const MIN_ZOOM = 0.25;

class Stage {
  canvas = byId("stage");
  scene = null;
  camera = null; // { zoom, x, y }. At a zoom of 1 the scene just fits. (x, y) is the offset from the scene's centre.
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

  // Zooms about the point (x, y) on the canvas.
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    if (!this.scene) return;
    const [sceneX, sceneY] = this.scenePoint(x, y);
    this.camera.zoom = clamp(this.camera.zoom * factor, MIN_ZOOM, this.scene.maxZoom);
    const { scale, left, top } = this.#viewport();
    this.pan(x - (sceneX * scale + left), y - (sceneY * scale + top));
  }

  // Pans by a distance in pixels, but always keeps part of the scene in view.
  pan(right, down) {
    if (!this.scene) return;
    const { scale, width, height } = this.#viewport();
    const maxX = this.scene.bounds[2] / 2 + (width / 2 - MARGIN) / scale;
    const maxY = this.scene.bounds[3] / 2 + (height / 2 - MARGIN) / scale;
    this.camera.x = clamp(this.camera.x - right / scale, -maxX, maxX);
    this.camera.y = clamp(this.camera.y - down / scale, -maxY, maxY);
    this.changed();
  }

  scenePoint(x, y) {
    const { scale, left, top } = this.#viewport();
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
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio); // Setting the size also clears the canvas.
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (!this.scene || !canvas.width || !canvas.height) return;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { lineJoin: "round", font: "11px system-ui, sans-serif" });
    this.scene.draw(context, this.#viewport());
  }

  // The scene's point (x, y) appears on the canvas at (x * scale + left, y * scale + top).
  #viewport() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [x, y, sceneWidth, sceneHeight] = this.scene.bounds;
    const room = (side) => Math.max(side - 2 * MARGIN, side / 2);
    const scale = this.camera.zoom * Math.min(room(width) / sceneWidth, room(height) / sceneHeight);
    const left = width / 2 - (x + sceneWidth / 2 + this.camera.x) * scale;
    const top = height / 2 - (y + sceneHeight / 2 + this.camera.y) * scale;
    return { scale, left, top, width, height };
  }
}
