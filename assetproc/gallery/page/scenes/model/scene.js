// The scene for a model. The user can turn it, cut it open, and switch each layer of shapes on or off.

const DEGREES_PER_PIXEL = 0.5;
const CUT_STEPS = 200;
const CAMERAS = { Corner: [-36, 26], Front: [0, 0], Side: [-90, 0], Top: [0, 90] }; // Each is a yaw and a pitch.
const MANY_SHAPES = 100; // In a larger layer, spheres and capsules get fewer triangles.

function decodeLayer({ isLabelled, ...layer }, layerIndex) {
  const sides = layer.shapes.length > MANY_SHAPES ? 12 : 32;
  const shapes = layer.shapes.map(({ capsule, ...shape }, index) => {
    const triangles = capsule && shape.hasFaces ? capsuleTriangles(capsule, sides) : decodeFloats(shape.triangles);
    const edges = decodeFloats(shape.edges);
    const radius = capsule ? radiusOf(capsule.ends.flat()) + capsule.radius : radiusOf(edges);
    return { ...shape, capsule, triangles, edges, radius, id: `${layerIndex} ${index}`, isLabelled: isLabelled || shape.isSensor };
  });
  return { ...layer, shapes };
}

SCENES.model = (model, stage, view) => new ModelScene(model, stage, view);

class ModelScene {
  maxZoom = 200;
  help = { Turn: "Drag, or press W A S D.", Pan: "Hold Shift, and drag or press the arrows." };
  #stage;
  #view;
  #meshes;
  #layers;
  #painter = new SurfacePainter();
  #buttons = new Map(); // The button of each listed shape, by the shape's id.
  #highlighted = null; // The shape that has the pointer or the focus.

  constructor({ meshes, layers }, stage, view) {
    this.#stage = stage;
    this.#view = view;
    this.#meshes = meshes.map(decodeFloats);
    this.#layers = layers.map(decodeLayer);
    const [yaw, pitch] = CAMERAS.Corner;
    Object.assign(view, { yaw, pitch, cut: 0, showsMesh: true, ...view });
    // `shown` lists the layers that are switched on, and `alone` is the id of a shape that is shown by itself.
    // Both are made of indices, which mean nothing if new settings have changed the layers.
    const signature = String(layers.map(({ title, shapes, isListed }) => [title, isListed && shapes.length]));
    if (view.signature !== signature) Object.assign(view, { signature, shown: [0], alone: null });
    this.controls = this.#controls();
    this.#showAlone(view.alone);
    this.#updateBounds();
  }

  turn(right, down) {
    const { yaw, pitch } = this.#view;
    this.#turnTo(yaw - right * DEGREES_PER_PIXEL, clamp(pitch + down * DEGREES_PER_PIXEL, -90, 90));
  }

  lookAt(x, y) {
    Object.assign(this.#view, { target: [x, y], pivot: null });
  }

  // (x, y) is on the canvas. Both are undefined when the pointer leaves it.
  hover(x, y) {
    this.#highlight(this.#painter.shapeAt(x, y));
  }

  draw(context, flatViewport) {
    const viewport = { ...flatViewport, axes: screenAxes(this.#view) };
    const { cut, showsMesh, alone } = this.#view;
    const cutDepth = cut ? (0.5 - cut / CUT_STEPS) * this.bounds[2] * viewport.scale : Infinity;
    const shapes = this.#shownShapes().filter(({ id }) => alone === null || id === alone);
    this.#painter.draw(context, viewport, showsMesh ? this.#mesh() : null, shapes, cutDepth);
    const hasOutline = this.#buttons.has(this.#highlighted?.id); // Only clips and bones get the white outline.
    context.globalAlpha = hasOutline ? 0.25 : 1;
    drawEdges(context, viewport, shapes, this.#painter.meshBuffer);
    context.globalAlpha = 1;
    if (hasOutline) drawHighlight(context, viewport, this.#highlighted);
    drawAxes(context, viewport);

    const labelled = shapes.filter(({ id, name, isLabelled }) => id === alone || (name && isLabelled));
    const labels = new Set(labelled.length <= MAX_LABELS ? labelled : []);
    if (this.#highlighted) labels.add(this.#highlighted);
    drawLabels(context, viewport, labels);
  }

  // When zoomed in, the model turns about the surface point nearest to where the user zoomed or panned.
  #turnTo(yaw, pitch) {
    const view = this.#view;
    const isZoomedIn = this.#stage.camera.zoom > 1 && view.target;
    const pivot = (isZoomedIn && (view.pivot ??= this.#painter.surfacePointNear(view.target))) || [0, 0, 0];
    const pivotInScene = () => project(pivot, { axes: screenAxes(view), scale: 1, left: 0, top: 0 });
    const pivotOnCanvas = this.#stage.canvasPoint(pivotInScene());
    Object.assign(view, { yaw, pitch });
    this.#stage.moveScenePoint(pivotInScene(), pivotOnCanvas);
  }

  #highlight(shape) {
    if (shape === this.#highlighted) return;
    this.#highlighted = shape;
    this.#stage.redraw();
  }

  #shownShapes() {
    return this.#view.shown.flatMap((layer) => this.#layers[layer].shapes);
  }

  // `id` is null to show all the shapes again.
  #showAlone(id) {
    for (const [each, button] of this.#buttons) button.ariaPressed = String(each === id);
    this.#set({ alone: id });
  }

  // Clips and bones line up with the posed mesh, so the layer that was switched on last chooses the mesh.
  #mesh() {
    return this.#meshes[this.#layers[this.#view.shown.at(-1)]?.mesh ?? 0];
  }

  // The bounds hold every layer that is switched on, however the model is turned.
  #updateBounds() {
    const radius = Math.max(radiusOf(this.#mesh()), ...this.#shownShapes().map((shape) => shape.radius)) || 1;
    this.bounds = [-radius, -radius, 2 * radius, 2 * radius];
  }

  #set(changes) {
    Object.assign(this.#view, changes);
    this.#stage.redraw();
  }

  // Returns a layer's switch, and the list of its shapes, which shows only while the layer is on.
  #layerControls({ title, shapes, isListed }, index) {
    const view = this.#view;
    const list = element("div", { className: "shapes", tabIndex: -1 }); // Firefox would make it a tab stop.
    for (const shape of isListed ? shapes.filter(({ name }) => name) : []) {
      const toggle = () => this.#showAlone(view.alone === shape.id ? null : shape.id);
      this.#buttons.set(shape.id, list.appendChild(shapeButton(shape, (each) => this.#highlight(each), toggle)));
    }
    list.hidden = !view.shown.includes(index);
    const onChange = (isOn) => {
      const others = view.shown.filter((each) => each !== index);
      this.#set({ shown: isOn ? [...others, index] : others });
      this.#showAlone(null);
      this.#updateBounds();
      list.hidden = !isOn;
    };
    return [checkbox(title, !list.hidden, onChange, PIECES[0]), ...(isListed ? [list] : [])];
  }

  #controls() {
    const cameras = Object.entries(CAMERAS).map(([name, angles]) => {
      return element("button", { onclick: () => this.#turnTo(...angles) }, name);
    });
    const meshSwitch = checkbox("Model", this.#view.showsMesh, (showsMesh) => this.#set({ showsMesh }));
    return [
      div("row even", ...cameras),
      div("row", "Cut away", slider("Cut away", CUT_STEPS, this.#view.cut, (cut) => this.#set({ cut }))),
      div("switches", meshSwitch, ...this.#layers.flatMap((layer, index) => this.#layerControls(layer, index))),
    ];
  }
}
