// Draws a level. The context measures in the level's pixels, but lines keep their width on screen.

const MAX_VERTICES_IN_VIEW = 40000; // With more than this, panning would be slow, so an overview is drawn instead.
const OVERVIEW_SIDE = 2048;
const ART_DIMMING = 0.2;

// Decodes one level's images and rings. Only the level that is shown is kept in this form.
async function decodeLevel(level) {
  const layers = level.layers.map(async (layer, index) => ({
    ...layer,
    // A layer's switches go by its name, so that they hold for every level. Tiled lets layers share a name.
    key: `${level.layers.slice(0, index).filter(({ name }) => name === layer.name).length}:${layer.name}`,
    image: layer.png && (await decodeImage(layer.png)),
    shapes: layer.shapes.map((it) => ({ ...it, lines: decodeFloats(it.lines), polygons: decodeFloats(it.polygons) })),
  }));
  return { ...level, layers: await Promise.all(layers) };
}

function drawLevelArt(context, { size, bounds, factor }, layers, scale) {
  context.imageSmoothingEnabled = false;
  Object.assign(context, { fillStyle: chequerboard(context, scale) }).fillRect(0, 0, ...size);
  context.imageSmoothingEnabled = scale * factor * devicePixelRatio < 1;
  for (const { image, rect, opacity } of layers.filter((layer) => layer.image)) {
    Object.assign(context, { globalAlpha: opacity }).drawImage(image, ...rect);
  }
  context.globalAlpha = 1;
  // Dimming the art makes thin lines stand out on it.
  Object.assign(context, { fillStyle: cssColor(INK, ART_DIMMING) }).fillRect(...bounds);
}

// Draws the part of a shape that lies in `rect`. `isShown` takes the key of a switch.
function drawMapShape(context, { lines, polygons, color, physics }, rect, scale, isShown) {
  const stroke = (...values) => strokePath(context, 1 / scale, ...values);
  context.fillStyle = cssColor(color, 0.14);
  for (const path of isShown("polygons") ? polygonsIn(polygons, rect) : []) {
    context.fill(path);
    if (!physics.sensor) stroke(path, color, 0.6);
  }
  if (!isShown("outlines")) return;
  const edges = edgesIn(lines, rect);
  stroke(edges, INK, 3.5);
  stroke(edges, color, 2, physics.sensor);
  // An outline runs clockwise, so its top edges run to the right. A polyline has no inside, so all of it is a top.
  if (physics.one_way) stroke(edgesIn(lines, rect, (right) => right > 0 || !polygons.length), WHITE, 4);
}

// Draws a layer's shapes as plain areas, from an image that is made once.
function drawOverview(context, layer, bounds) {
  if (!layer.overview) {
    const scale = OVERVIEW_SIDE / longerSide(bounds);
    layer.overview = element("canvas", { width: Math.ceil(bounds[2] * scale), height: Math.ceil(bounds[3] * scale) });
    const pen = layer.overview.getContext("2d");
    pen.transform(scale, 0, 0, scale, -bounds[0] * scale, -bounds[1] * scale);
    for (const { lines, polygons, color } of layer.shapes) {
      pen.fillStyle = cssColor(color);
      for (const path of polygonsIn(polygons, bounds)) pen.fill(path);
      if (!polygons.length) strokePath(pen, 1 / scale, edgesIn(lines, bounds), color, 2);
    }
  }
  Object.assign(context, { globalAlpha: 0.6, imageSmoothingEnabled: true }).drawImage(layer.overview, ...bounds);
  context.globalAlpha = 1;
}
