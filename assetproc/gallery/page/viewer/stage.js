// The viewer's canvas, and the camera that zooms and pans over a scene. viewer.js says what a scene must provide.

const MARGIN = 28; // The space in pixels around a scene at a zoom of 1.
const MIN_ZOOM = 0.25;

// At a zoom of 1 the scene just fits. (x, y) is the offset of the view's centre from the scene's, in scene units.
const fittingCamera = () => ({ zoom: 1, x: 0, y: 0 });

class Stage {
  canvas = byId("stage");
  scene = null;
  camera = null;
  #isDrawDue = false;

  constructor() {
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  // The stage changes `camera` in place, so whoever passed it in can save it.
  show(scene, camera) {
    Object.assign(this, { scene, camera });
    this.redraw();
  }

  fit() {
    Object.assign(this.camera, fittingCamera());
    this.redraw();
  }

  // Zooms about the point (x, y) on the canvas, and tells the scene that the user is looking there.
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    if (!this.scene) return;
    const point = this.scenePoint(x, y);
    this.camera.zoom = clamp(this.camera.zoom * factor, MIN_ZOOM, this.scene.maxZoom);
    this.moveScenePoint(point, [x, y]);
    this.scene.lookAt?.(...point);
  }

  // Pans by a distance in pixels, and tells the scene that the user is looking at the middle of the canvas.
  pan(right, down) {
    if (!this.scene) return;
    const { width, height } = this.viewport();
    this.moveScenePoint(this.scenePoint(0, 0), [right, down]);
    this.scene.lookAt?.(...this.scenePoint(width / 2, height / 2));
  }

  // Pans until a point of the scene is at (x, y) on the canvas, but always keeps part of the scene in view.
  moveScenePoint(point, [x, y]) {
    const { scale, width, height } = this.viewport();
    const [currentX, currentY] = this.scenePoint(x, y);
    const maxX = this.scene.bounds[2] / 2 + (width / 2 - MARGIN) / scale;
    const maxY = this.scene.bounds[3] / 2 + (height / 2 - MARGIN) / scale;
    this.camera.x = clamp(this.camera.x + point[0] - currentX, -maxX, maxX);
    this.camera.y = clamp(this.camera.y + point[1] - currentY, -maxY, maxY);
    this.redraw();
  }

  scenePoint(x, y) {
    const { scale, left, top } = this.viewport();
    return [(x - left) / scale, (y - top) / scale];
  }

  canvasPoint([x, y]) {
    const { scale, left, top } = this.viewport();
    return [x * scale + left, y * scale + top];
  }

  viewport() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [x, y, sceneWidth, sceneHeight] = this.scene.bounds;
    const room = (side) => Math.max(side - 2 * MARGIN, side / 2);
    const scale = this.camera.zoom * Math.min(room(width) / sceneWidth, room(height) / sceneHeight);
    const left = width / 2 - (x + sceneWidth / 2 + this.camera.x) * scale;
    const top = height / 2 - (y + sceneHeight / 2 + this.camera.y) * scale;
    return { scale, left, top, width, height };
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
    Object.assign(context, { lineJoin: "round", font: "12px system-ui, sans-serif" });
    this.scene.draw(context, this.viewport());
  }
}
