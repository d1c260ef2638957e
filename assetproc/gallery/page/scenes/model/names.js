// Names a model's shapes, both in a list in the side panel and in labels on the stage.

const MAX_LABELS = 12; // With more clips than this, only the one under the pointer is labelled on the stage.
const LABEL_LINE = 18; // In pixels.

// Returns a button that names a shape. `onPoint` gets the shape while the button has the pointer or the focus.
function shapeButton(shape, onPoint, onclick) {
  const button = element("button", { title: "Show only this shape, or all of them again", onclick }, shape.name);
  button.style.borderLeftColor = cssColor(shape.color);
  button.onpointerenter = button.onfocus = () => onPoint(shape);
  button.onpointerleave = button.onblur = () => onPoint(null);
  return button;
}

// Writes each shape's name beside its highest point. A label that would cover an earlier one moves down.
function drawLabels(context, viewport, shapes) {
  const taken = [];
  Object.assign(context, { textAlign: "left", textBaseline: "middle" });
  for (const { name, color, edges, capsule } of shapes) {
    const points = project(capsule ? capsule.ends.flat() : edges, viewport);
    let highest = 0;
    for (let at = 3; at < points.length; at += 3) if (points[at + 1] < points[highest + 1]) highest = at;
    const width = context.measureText(name).width + 8;
    const x = clamp(points[highest] + 4, 0, viewport.width - width);
    const top = points[highest + 1] - (capsule ? capsule.radius * viewport.scale : 0);
    let y = clamp(top - LABEL_LINE, 0, viewport.height - LABEL_LINE);
    while (taken.some((rect) => overlap(rect, [x, y, width, LABEL_LINE - 1]))) y += 2;
    taken.push([x, y, width, LABEL_LINE - 1]);
    Object.assign(context, { fillStyle: cssColor(color) }).fillRect(x, y, width, LABEL_LINE - 1);
    Object.assign(context, { fillStyle: cssColor(INK) }).fillText(name, x + 4, y + LABEL_LINE / 2);
  }
}
