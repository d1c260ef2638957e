// The scene for a model. The user can turn it, cut it open, and switch each layer of shapes on or off.

const DEGREES_PER_PIXEL = 0.5;
const CUT_STEPS = 200;
const CAMERAS = { Corner: [-36, 26], Front: [0, 0], Side: [-90, 0], Top: [0, 90] }; // Each is a yaw and a pitch.
const MANY_SHAPES = 100; // In a larger layer, spheres and capsules get fewer triangles.

function decodeShape(shape, _, layerShapes) {
  const { capsule, hasFaces } = shape;
  const sides = layerShapes.length > MANY_SHAPES ? 12 : 32;
  const triangles = capsule && hasFaces ? capsuleTriangles(capsule, sides) : decodeFloats(shape.triangles);
  const edges = decodeFloats(shape.edges);
  const radius = capsule ? radiusOf(capsule.ends.flat()) + capsule.radius : radiusOf(edges);
  return { ...shape, triangles, edges, radius };
}

SCENES.model = (model, stage, view) => new ModelScene(model, stage, view);

class ModelScene {
  maxZoom = 200;
  help = { Turn: "Drag, or press W A S D.", Pan: "Hold Shift, and drag or press the arrows." };
  #stage;
  #meshes;
  #layers;
  #painter = new SurfacePainter();

  constructor({ meshes, layers }, stage, view) {
    this.#stage = stage;
    this.#meshes = meshes.map(decodeFloats);
    this.#layers = layers.map((layer) => ({ ...layer, shapes: layer.shapes.map(decodeShape) }));
    const [yaw, pitch] = CAMERAS.Corner;
    this.view = { yaw, pitch, cut: 0, showsMesh: true, ...view };
    // The saved switches mean nothing if new settings have given the model different layers.
    const titles = layers.map(({ title }) => title);
    if (String(this.view.titles) !== String(titles)) Object.assign(this.view, { titles, shown: [0] });
    this.controls = this.#controls();
    this.#updateBounds();
  }

  turn(right, down) {
    const pitch = clamp(this.view.pitch + down * DEGREES_PER_PIXEL, -90, 90);
    this.#set({ yaw: this.view.yaw - right * DEGREES_PER_PIXEL, pitch });
  }

  draw(context, flatViewport) {
    const viewport = { ...flatViewport, axes: screenAxes(this.view) };
    const { cut, showsMesh } = this.view;
    const cutDepth = cut ? (0.5 - cut / CUT_STEPS) * this.bounds[2] * viewport.scale : Infinity;
    const shapes = this.#shownShapes();
    this.#painter.draw(context, viewport, showsMesh ? this.#mesh() : null, shapes, cutDepth);
    drawEdges(context, viewport, shapes, this.#painter.meshBuffer);
    drawAxes(context, viewport);
  }

  #shownShapes() {
    return this.view.shown.flatMap((index) => this.#layers[index].shapes);
  }

  // Clips and bones line up with the posed mesh, so the layer that was switched on last chooses the mesh.
  #mesh() {
    return this.#meshes[this.#layers[this.view.shown.at(-1)]?.mesh ?? 0];
  }

  // The bounds hold everything that is shown, however the model is turned.
  #updateBounds() {
    const radius = Math.max(radiusOf(this.#mesh()), ...this.#shownShapes().map((shape) => shape.radius)) || 1;
    this.bounds = [-radius, -radius, 2 * radius, 2 * radius];
  }

  #set(changes) {
    Object.assign(this.view, changes);
    this.#stage.changed();
  }

  #switchLayer(index, isOn) {
    const others = this.view.shown.filter((each) => each !== index);
    this.#set({ shown: isOn ? [...others, index] : others });
    this.#updateBounds();
  }

  #controls() {
    const cameras = Object.entries(CAMERAS).map(([name, [yaw, pitch]]) => {
      return element("button", { onclick: () => this.#set({ yaw, pitch }) }, name);
    });
    const layers = this.#layers.map(({ title }, index) => {
      return checkbox(title, this.view.shown.includes(index), (isOn) => this.#switchLayer(index, isOn), PIECES[0]);
    });
    return [
      div("row even", ...cameras),
      div("row", "Cut away", slider("Cut away", CUT_STEPS, this.view.cut, (cut) => this.#set({ cut }))),
      div("switches", checkbox("Model", this.view.showsMesh, (showsMesh) => this.#set({ showsMesh })), ...layers),
    ];
  }
}
