// A model as a scene: it can be turned and cut open, and each layer of shapes has a switch.

const DEGREES_PER_PIXEL = 0.5;
const CUT_STEPS = 200;
// Yaw and pitch, as in the model's picture.
const CAMERAS = { Corner: [-36, 26], Front: [0, 0], Side: [-90, 0], Top: [0, 90] };

function decodedLayer({ title, mesh, solids, surfaces, edges, edgeColors, capsules }) {
  const decoded = ({ points, colors }) => ({ points: floatsOf(points), colors: bytesOf(colors) });
  const faces = [
    { ...decoded(solids), areSolids: true },
    { ...facesOfCapsules(capsules.filter(({ color }) => color < PIECES.length)), areSolids: true },
    { ...decoded(surfaces), areSolids: false },
  ];
  const layer = { title, mesh, faces, edges: floatsOf(edges), edgeColors: bytesOf(edgeColors), capsules };
  const capsuleReaches = capsules.map(({ ends, radius }) => reachOf(ends.flat()) + radius);
  return { ...layer, reach: Math.max(reachOf(layer.edges), ...capsuleReaches) };
}

class ModelScene {
  mostZoom = 200;
  help = { Turn: "drag, or W A S D", Pan: "Shift and drag, or Shift and arrows" };
  #stage;
  #meshes;
  #layers;
  #painter = new SurfacePainter();

  constructor({ meshes, layers, notes }, stage, view) {
    this.#stage = stage;
    this.#meshes = meshes.map(floatsOf);
    this.#layers = layers.map(decodedLayer);
    this.notes = notes;
    const [yaw, pitch] = CAMERAS.Corner;
    this.view = { yaw, pitch, cut: 0, hasClay: true, ...view };
    // New settings may have brought other layers, and then the switches start afresh.
    const titles = layers.map(({ title }) => title);
    if (String(this.view.titles) !== String(titles)) Object.assign(this.view, { titles, shown: [0] });
    this.controls = this.#controls();
    this.#frame();
  }

  turn(right, down) {
    const pitch = clamp(this.view.pitch + down * DEGREES_PER_PIXEL, -90, 90);
    this.#set({ yaw: this.view.yaw - right * DEGREES_PER_PIXEL, pitch });
  }

  draw(context, lens) {
    const { yaw, pitch, cut, hasClay } = this.view;
    const axes = axesOf(yaw, pitch);
    const depth = cut ? (0.5 - cut / CUT_STEPS) * this.bounds.width * lens.scale : Infinity;
    const layers = this.#shownLayers();
    this.#painter.draw(context, lens, axes, hasClay ? this.#mesh() : null, layers, depth);
    for (const layer of layers) drawEdges(context, lens, axes, layer, this.#painter.clay);
    drawAxes(context, lens, axes);
  }

  #shownLayers() {
    return this.view.shown.map((index) => this.#layers[index]);
  }

  // Clips and bones go with the posed mesh, so the layer that was last switched on decides.
  #mesh() {
    return this.#meshes[this.#shownLayers().at(-1)?.mesh ?? 0];
  }

  // The bounds hold all that is shown, however it is turned.
  #frame() {
    const reach = Math.max(reachOf(this.#mesh()), ...this.#shownLayers().map((layer) => layer.reach)) || 1;
    this.bounds = { left: -reach, top: -reach, width: 2 * reach, height: 2 * reach };
  }

  #set(changes) {
    Object.assign(this.view, changes);
    this.#stage.changed();
  }

  #switchLayer(index, isOn) {
    const others = this.view.shown.filter((each) => each !== index);
    this.#set({ shown: isOn ? [...others, index] : others });
    this.#frame();
  }

  #controls() {
    const cameras = Object.entries(CAMERAS).map(([name, [yaw, pitch]]) => {
      return element("button", { onclick: () => this.#set({ yaw, pitch }) }, name);
    });
    const layers = this.#layers.map(({ title }, index) => {
      const onChange = (isOn) => this.#switchLayer(index, isOn);
      return checkbox(title, this.view.shown.includes(index), onChange, cssColor(PIECES[0]));
    });
    const clay = checkbox("Model", this.view.hasClay, (hasClay) => this.#set({ hasClay }), LABEL);
    return [
      element("div", { className: "row even" }, ...cameras),
      row("Cut away", slider("Cut away", CUT_STEPS, this.view.cut, (cut) => this.#set({ cut }))),
      element("div", { className: "switches" }, clay, ...layers),
    ];
  }
}
