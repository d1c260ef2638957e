// The scene for a map. It shows one level at a time. Its units are the level's pixels.

const MIN_LEVEL_PIXELS_ACROSS = 16; // At the highest zoom, this many pixels of the level span the stage.
const MAX_NAMES_LISTED = 8; // For each layer.
const POINTER_REACH = 4; // In screen pixels. A shape's line counts as pointed at from this far away.

SCENES.map = async (map, stage, view) => {
  const scene = new MapScene(map, stage, view);
  const saved = map.levels[view.level?.index];
  await scene.showLevel(saved && saved.name === view.level.name ? view.level.index : map.firstShown);
  return scene;
};

function describeShape(layer, { name, physics }) {
  const keys = Object.entries(physics).map(([key, value]) => (value === true ? key : `${key} = ${value}`));
  return `${layer.name}: ${[name ?? "no name", ...keys].join(", ")}`;
}

// Returns the list of the shapes' names in their colours, or nothing if none has a name.
function legendOf(shapes) {
  const named = [...new Map(shapes.filter(({ name }) => name !== null).map(({ name, color }) => [name, color]))];
  const rest = named.splice(MAX_NAMES_LISTED);
  if (rest.length) named.push([`and ${withCommas(rest.length)} more`, LABEL]);
  const items = named.map(([name, color]) => element("li", { style: `color: ${cssColor(color)}` }, name));
  return items.length ? [element("ul", { className: "legend" }, ...items)] : [];
}

class MapScene {
  help = { Shapes: "Point at one to see its name and physics." };
  #map;
  #stage;
  #view;
  #level;
  #menu;
  #layerRows = div("layers");
  #levelNotes = div("notes");
  #zoomNote = element("div", { className: "notes", hidden: true }, "Zoom in to see the outlines and the polygons.");
  #caption = div("frame");

  constructor(map, stage, view) {
    this.#map = map;
    this.#stage = stage;
    this.#view = view;
    view.hidden ??= [];
    this.#menu = element("select", { ariaLabel: "Level" }, ...map.levels.map(({ name }) => new Option(name)));
    this.#menu.onchange = () => this.showLevel(this.#menu.selectedIndex);
    const switches = ["Art", "Outlines", "Polygons"].map((label) => this.#switchFor(label.toLowerCase(), label));
    this.controls = [div("switches", ...switches), this.#layerRows, this.#caption, this.#levelNotes, this.#zoomNote];
    if (map.levels.length > 1) {
      const step = (by) => this.showLevel((this.#menu.selectedIndex + by + map.levels.length) % map.levels.length);
      this.controls.unshift(div("row", this.#menu));
      this.help.Levels = "Comma and full stop step.";
      this.keys = { ",": () => step(-1), ".": () => step(1) };
    }
  }

  get bounds() {
    return this.#level.bounds;
  }

  get maxZoom() {
    return Math.max(4, longerSide(this.bounds) / MIN_LEVEL_PIXELS_ACROSS);
  }

  async showLevel(index) {
    this.#menu.selectedIndex = index;
    const level = await decodeLevel(this.#map.levels[index]);
    if (index !== this.#menu.selectedIndex) return; // The user has moved on while the images were decoded.
    const [view, { name }] = [this.#view, level];
    if (view.camera && view.level?.name !== name) Object.assign(view.camera, fittingCamera());
    view.level = { index, name };
    this.#level = level;
    // The top layer is listed first, as it is in the editors.
    this.#layerRows.replaceChildren(...level.layers.flatMap((layer) => this.#rowsFor(layer)).reverse());
    this.#levelNotes.textContent = level.notes.join(" ");
    this.#stage.redraw();
  }

  // (x, y) is on the canvas. Both are undefined when the pointer leaves it.
  hover(x, y) {
    if (x === undefined) return this.#caption.replaceChildren();
    const reach = POINTER_REACH / this.#stage.viewport().scale;
    const point = this.#stage.scenePoint(x, y);
    const rect = moved([-reach, -reach, 2 * reach, 2 * reach], point);
    const pen = Object.assign(element("canvas", {}).getContext("2d"), { lineWidth: 2 * reach });
    const isPointedAt = ({ lines, polygons }) => polygons.length
      ? polygonsIn(polygons, rect).some((path) => pen.isPointInPath(path, ...point))
      : pen.isPointInStroke(edgesIn(lines, rect), ...point);
    const layers = this.#layersWithShapesShown().reverse();
    const found = layers.flatMap((layer) => layer.shapes.filter(isPointedAt).map((each) => describeShape(layer, each)));
    this.#caption.replaceChildren(...found.map((text) => div("", text)));
  }

  // A touch screen has no pointer to hover with.
  click(x, y) {
    this.hover(...this.#stage.canvasPoint([x, y]));
  }

  draw(context, { scale, left, top, width, height }) {
    const visible = [-left, -top, width, height].map((length) => length / scale);
    context.transform(scale, 0, 0, scale, left, top);
    drawLevelArt(context, this.#level, this.#isShown("art") ? this.#layersShown() : [], scale);
    const layers = this.#isShown("outlines") || this.#isShown("polygons") ? this.#layersWithShapesShown() : [];
    const shapes = layers.flatMap((layer) => layer.shapes);
    const count = ({ lines, polygons }) => countVerticesIn(polygons.length ? polygons : lines, visible);
    const counts = shapes.map(count);
    const isCrowded = counts.reduce((sum, each) => sum + each, 0) > MAX_VERTICES_IN_VIEW;
    this.#zoomNote.hidden = !isCrowded;
    if (isCrowded) return layers.forEach((layer) => drawOverview(context, layer, this.bounds));
    for (const shape of shapes.filter((_, index) => counts[index])) {
      drawMapShape(context, shape, visible, scale, (key) => this.#isShown(key));
    }
  }

  #rowsFor({ key, name, color, image, shapes }) {
    if (!image && !shapes.length) return [];
    const heading = div("row", this.#switchFor(`layer:${key}`, name, color ?? undefined));
    if (image && shapes.length) {
      const shapesSwitch = Object.assign(this.#switchFor(`shapes:${key}`, "shapes", color), { className: "when" });
      shapesSwitch.ariaLabel = shapesSwitch.control.ariaLabel = `Shapes of ${name}`;
      heading.append(shapesSwitch);
    }
    return [div("", heading, ...legendOf(shapes))];
  }

  #switchFor(key, label, color) {
    return viewSwitch(this.#view, key, label, color, () => this.#stage.redraw());
  }

  #isShown(key) {
    return !this.#view.hidden.includes(key);
  }

  #layersShown() {
    return this.#level.layers.filter(({ key }) => this.#isShown(`layer:${key}`));
  }

  #layersWithShapesShown() {
    const hasShapesOn = ({ key, image }) => !image || this.#isShown(`shapes:${key}`);
    return this.#layersShown().filter((layer) => layer.shapes.length && hasShapesOn(layer));
  }
}
