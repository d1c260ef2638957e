// Draws the lines over a model: the edges of its shapes, the outlines of spheres and capsules, and the axes.

const HIDDEN_OPACITY = 0.22;
const SAMPLE_SPACING = 3; // An edge is tested against the depth buffer once in this many pixels.
const MAX_SAMPLES = 1000;
const MANY_EDGES = 1500; // With more edges than this, the lines are thinner and the hidden ones are left out.
const SENSOR_DASHES = [4, 8]; // In pixels. The breaks are long, so that two edges that overlap do not fill them.
const AXIS_COLORS = { x: "#ff7878", y: "#82dc82", z: "#78aaff" };
const AXIS_LENGTH = 22; // In pixels.

// `meshBuffer` is the model's DepthBuffer. The parts of an edge that lie behind the model are drawn faintly.
function drawEdges(context, viewport, shapes, meshBuffer) {
  const areMany = shapes.reduce((count, { edges }) => count + edges.length / 6, 0) > MANY_EDGES;
  const bias = DEPTH_BIAS * viewport.scale + DEPTH_STEP;
  context.lineWidth = areMany ? 1 : 1.5;
  for (const { edges, capsule, color, isSensor } of shapes) {
    context.setLineDash(isSensor ? SENSOR_DASHES : []);
    const points = project(edges, viewport);
    const paths = { visible: new Path2D(), hidden: new Path2D() };
    for (let at = 0; at < points.length; at += 6) traceEdge(points.subarray(at, at + 6), meshBuffer, bias, paths);
    if (capsule) traceCapsule(project(capsule.ends.flat(), viewport), capsule.radius * viewport.scale, paths.visible);
    context.strokeStyle = cssColor(color, HIDDEN_OPACITY);
    if (!areMany) context.stroke(paths.hidden);
    context.strokeStyle = cssColor(color);
    context.stroke(paths.visible);
  }
  context.setLineDash([]);
}

// Outlines one shape in white, including the parts that the model hides.
function drawHighlight(context, viewport, { edges, capsule }) {
  const [points, path] = [project(edges, viewport), new Path2D()];
  for (let at = 0; at < points.length; at += 3) path[at % 6 ? "lineTo" : "moveTo"](points[at], points[at + 1]);
  if (capsule) traceCapsule(project(capsule.ends.flat(), viewport), capsule.radius * viewport.scale, path);
  Object.assign(context, { strokeStyle: cssColor(WHITE), lineWidth: 2 }).stroke(path);
}

// Adds each part of the edge to `paths.visible` or `paths.hidden`. A part that is cut away or off screen is skipped.
function traceEdge([x, y, z, endX, endY, endZ], buffer, bias, paths) {
  const [dx, dy, dz] = [endX - x, endY - y, endZ - z];
  const samples = clamp(Math.ceil(Math.hypot(dx, dy) / SAMPLE_SPACING), 1, MAX_SAMPLES);

  function pathAt(share) {
    const column = Math.floor(x + dx * share), row = Math.floor(y + dy * share), depth = z + dz * share;
    if (depth > buffer.cut || column < 0 || row < 0 || column >= buffer.width || row >= buffer.height) return null;
    return buffer.depths[row * buffer.width + column] > depth + bias ? paths.hidden : paths.visible;
  }

  let [path, from] = [null, 0];
  for (let sample = 0; sample <= samples; sample++) {
    const next = sample < samples ? pathAt((sample + 0.5) / samples) : null;
    if (next === path) continue;
    const to = sample / samples;
    path?.moveTo(x + dx * from, y + dy * from);
    path?.lineTo(x + dx * to, y + dy * to);
    [path, from] = [next, to];
  }
}

function traceCapsule([x, y, , endX, endY], radius, path) {
  const side = Math.atan2(endY - y, endX - x) + Math.PI / 2;
  path.moveTo(x + radius * Math.cos(side), y + radius * Math.sin(side));
  path.arc(x, y, radius, side, side + Math.PI);
  path.arc(endX, endY, radius, side + Math.PI, side + 2 * Math.PI);
  path.closePath();
}

// Shows which way the model's axes point, because files disagree on which axis is up.
function drawAxes(context, { height, axes: [right, down] }) {
  const [x, y] = [2 * AXIS_LENGTH, height - 2 * AXIS_LENGTH];
  Object.assign(context, { lineWidth: 1.5, textAlign: "center", textBaseline: "middle" });
  Object.entries(AXIS_COLORS).forEach(([name, color], axis) => {
    const [dx, dy] = [right[axis] * AXIS_LENGTH, down[axis] * AXIS_LENGTH];
    if (Math.hypot(dx, dy) < 2) return;
    context.strokeStyle = context.fillStyle = color;
    context.stroke(new Path2D(`M ${x} ${y} l ${dx} ${dy}`));
    context.fillText(name, x + 1.4 * dx, y + 1.4 * dy);
  });
}
