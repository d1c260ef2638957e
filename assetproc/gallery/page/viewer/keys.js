// Handles the keyboard while the viewer is open.

const ZOOM_STEP = Math.SQRT2;
const PAN_STEP = 60; // In pixels.
const DRAG_STEP = 30;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LETTERS = { KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1] }; // These go by position, on any layout.

const HELP = {
  Zoom: "Use the wheel, or + and -. 0 resets.",
  Pan: "Drag, or press W A S D.",
  Assets: "Press left or right. Esc closes.",
};

// Returns the function that the key should run, or undefined.
function actionFor(event, viewer, isTabbing) {
  const { stage } = viewer;
  if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event, isTabbing)) return undefined;
  // A scene's keys come first, because Dvorak has the comma where QWERTY has W.
  const sceneAction = stage.scene?.keys?.[event.key.toLowerCase()];
  if (sceneAction) return sceneAction;
  const [arrow, letter] = [ARROWS[event.key], LETTERS[event.code]];
  const [x, y] = arrow ?? letter ?? [];
  if ((arrow || letter) && event.shiftKey) return () => stage.pan(-x * PAN_STEP, -y * PAN_STEP);
  if (letter) return () => dragStage(stage, -x * DRAG_STEP, -y * DRAG_STEP);
  return {
    ArrowLeft: () => viewer.step(-1),
    ArrowRight: () => viewer.step(1),
    "+": () => stage.zoom(ZOOM_STEP),
    "=": () => stage.zoom(ZOOM_STEP),
    "-": () => stage.zoom(1 / ZOOM_STEP),
    0: () => stage.fit(),
  }[event.key];
}

// Tells whether the focused control has its own use for the key.
// A control that was clicked keeps the focus, but only a user who reached it with Tab expects Space to press it.
function isForControl({ target, key, shiftKey }, isTabbing) {
  if (key === " ") return isTabbing && target.matches("button, select, [type=checkbox]");
  return key in ARROWS && !shiftKey && target.matches("select, [type=range]");
}

function followKeys(viewer) {
  let isTabbing = false;
  addEventListener("pointerdown", () => (isTabbing = false));
  addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    const action = viewer.card && actionFor(event, viewer, isTabbing);
    if (!action) return;
    event.preventDefault();
    if (event.key === " ") viewer.stage.canvas.focus(); // Otherwise releasing the key would still press the control.
    action();
  });
}
