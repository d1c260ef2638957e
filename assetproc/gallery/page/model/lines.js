// Draws the lines over a model: its shapes' edges, the rims of its round shapes, and its axes.

const HIDDEN_OPACITY = 0.22;
const SAMPLE_SPACING = 3; // px along an edge
const MOST_SAMPLES = 1000;
const MANY_EDGES = 1500; // more are drawn finer, and not at all where they are hidden
const AXES = { x: "#ff7878", y: "#82dc82", z: "#78aaff" };
const AXIS_LENGTH = 22; // px

// `clay` is the model's DepthBuffer. What that hides is drawn faintly.
function drawEdges(context, lens, axes, { edges, edgeColors, capsules }, clay) {
  const points = project(edges, axes, lens);
  const paths = SHAPE_COLORS.map(() => ({ seen: new Path2D(), hidden: new Path2D() }));
  const slack = DEPTH_SLACK * lens.scale + STEP_IN_DEPTH;
  edgeColors.forEach((color, edge) => traceEdge(points.subarray(6 * edge, 6 * edge + 6), clay, slack, paths[color]));
  for (const { ends, radius, color } of capsules) {
    traceRim(project(ends.flat(), axes, lens), radius * lens.scale, paths[color].seen);
  }
  const areMany = edgeColors.length > MANY_EDGES;
  context.lineWidth = areMany ? 1 : 1.5;
  paths.forEach(({ seen, hidden }, color) => {
    context.strokeStyle = cssColor(SHAPE_COLORS[color], HIDDEN_OPACITY);
    if (!areMany) context.stroke(hidden);
    context.strokeStyle = cssColor(SHAPE_COLORS[color]);
    context.stroke(seen);
  });
}

// Adds each stretch of the edge to `paths.seen` or `paths.hidden`, or to neither if it is cut away or off the stage.
function traceEdge([x, y, z, endX, endY, endZ], clay, slack, paths) {
  const [dx, dy, dz] = [endX - x, endY - y, endZ - z];
  const samples = clamp(Math.ceil(Math.hypot(dx, dy) / SAMPLE_SPACING), 1, MOST_SAMPLES);

  function pathAt(share) {
    const column = Math.floor(x + dx * share), row = Math.floor(y + dy * share), depth = z + dz * share;
    if (depth > clay.cut || column < 0 || row < 0 || column >= clay.width || row >= clay.height) return null;
    return clay.depths[row * clay.width + column] > depth + slack ? paths.hidden : paths.seen;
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

function traceRim([x, y, , endX, endY], radius, path) {
  const side = Math.atan2(endY - y, endX - x) + Math.PI / 2;
  path.moveTo(x + radius * Math.cos(side), y + radius * Math.sin(side));
  path.arc(x, y, radius, side, side + Math.PI);
  path.arc(endX, endY, radius, side + Math.PI, side + 2 * Math.PI);
  path.closePath();
}

// Which way the model's own axes point, since files disagree on which is up.
function drawAxes(context, { height }, [right, down]) {
  const [x, y] = [2 * AXIS_LENGTH, height - 2 * AXIS_LENGTH];
  Object.assign(context, { lineWidth: 1.5, font: `12px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  Object.entries(AXES).forEach(([name, color], axis) => {
    const [dx, dy] = [right[axis] * AXIS_LENGTH, down[axis] * AXIS_LENGTH];
    if (Math.hypot(dx, dy) < 2) return;
    context.strokeStyle = context.fillStyle = color;
    context.stroke(pathOf([[[x, y], [x + dx, y + dy]]]));
    context.fillText(name, x + 1.4 * dx, y + 1.4 * dy);
  });
}
