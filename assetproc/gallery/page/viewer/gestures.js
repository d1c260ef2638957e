// The mouse, the trackpad and fingers on the stage.

const WHEEL_PER_DOUBLING = 300; // px; a notch is about 100
const PINCH_PER_DOUBLING = 70; // a trackpad's pinch arrives as a fine wheel with Ctrl held
const MOST_PER_EVENT = 0.6; // doublings
const CLICK_SLACK = 4; // px that a click may move

// A drag turns a scene that can be turned, and pans any other.
function dragStage(stage, right, down) {
  if (stage.scene?.turn) stage.scene.turn(right, down);
  else stage.pan(right, down);
}

function followPointers(stage) {
  const { canvas } = stage;
  const pointers = new Map(); // where each that is down was last
  let travel = 0;

  function pinch(from, to, other) {
    const distance = (point) => Math.max(1, Math.hypot(point.x - other.x, point.y - other.y));
    stage.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    stage.zoom(distance(to) / distance(from), (to.x + other.x) / 2, (to.y + other.y) / 2);
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    travel = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = { x: event.offsetX, y: event.offsetY };
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    travel += Math.hypot(to.x - from.x, to.y - from.y);
    if (other) pinch(from, to, other);
    else if (event.shiftKey || event.buttons !== 1) stage.pan(to.x - from.x, to.y - from.y);
    else dragStage(stage, to.x - from.x, to.y - from.y);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
  canvas.addEventListener("click", (event) => {
    if (travel <= CLICK_SLACK) stage.scene?.pick?.(...stage.scenePoint(event.offsetX, event.offsetY));
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault()); // the right button pans
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const doublings = -event.deltaY / (event.ctrlKey ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING);
    stage.zoom(2 ** clamp(doublings, -MOST_PER_EVENT, MOST_PER_EVENT), event.offsetX, event.offsetY);
  }, { passive: false });
}

// A double click's first click may open or close the viewer. The second must not act on what has appeared under it.
function ignoreStrayClicks(dialog) {
  let wasOpen = false;
  for (const type of ["mousedown", "click"]) {
    addEventListener(type, (event) => {
      if (type === "mousedown" && event.detail === 1) wasOpen = dialog.open;
      if (event.detail < 2 || dialog.open === wasOpen) return;
      event.preventDefault();
      event.stopPropagation();
    }, { capture: true });
  }
}
