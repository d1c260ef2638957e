// Handles the mouse, the trackpad and touch on the stage.

const WHEEL_PER_DOUBLING = 300; // In pixels. One notch of a wheel is about 100.
const PINCH_PER_DOUBLING = 70; // A pinch on a trackpad arrives as small wheel events with Ctrl held.
const MAX_DOUBLINGS = 0.6; // For one event.
const MAX_CLICK_TRAVEL = 4; // In pixels. A pointer that moves farther is dragging.

// A drag turns a scene that can be turned, and pans any other.
function dragStage(stage, right, down) {
  if (stage.scene?.turn) stage.scene.turn(right, down);
  else stage.pan(right, down);
}

function followPointers(stage) {
  const { canvas } = stage;
  const pointers = new Map(); // The last position of each pointer that is down.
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
    if (!from) return stage.scene?.hover?.(event.offsetX, event.offsetY);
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
  canvas.addEventListener("pointerleave", () => stage.scene?.hover?.());
  canvas.addEventListener("click", (event) => {
    if (travel <= MAX_CLICK_TRAVEL) stage.scene?.click?.(...stage.scenePoint(event.offsetX, event.offsetY));
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault()); // The right button pans.
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const doublings = -event.deltaY / (event.ctrlKey ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING);
    stage.zoom(2 ** clamp(doublings, -MAX_DOUBLINGS, MAX_DOUBLINGS), event.offsetX, event.offsetY);
  }, { passive: false });
}

// If the first half of a double click opens or closes the viewer, ignore the second half, which lands on something new.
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
