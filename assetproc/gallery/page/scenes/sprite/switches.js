// The switches that show or hide the parts of a sprite's frames. Each named shape also gets a timeline.

// Returns the key of a shape's switch. The prefix keeps a shape named "art" apart from the switch for the art.
const switchKey = (name) => (name === null ? "own" : `shape:${name}`);

// Returns a strip that is coloured where a frame has the shape. CSS marks the current frame on it.
function timeline(frames, { name, color }) {
  const canvas = element("canvas", { width: frames.length, height: 1 });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: cssColor(color) });
  frames.forEach(({ shapes }, index) => shapes.some((shape) => shape.name === name) && pen.fillRect(index, 0, 1, 1));
  return div("timeline", canvas);
}

// Returns the named shapes' rows, and the other switches.
function spriteSwitches({ frames, named, images }, view, onChange) {
  const switchFor = (key, label, color) => viewSwitch(view, key, label, color, onChange);
  const rows = named.map((shape) => {
    const heading = div("row", switchFor(switchKey(shape.name), shape.label, shape.color), div("when", shape.frames));
    return div("named", heading, ...(frames.length > 1 ? [timeline(frames, shape)] : []));
  });
  const others = [
    frames.some(({ shapes }) => shapes[0]?.name === null) && ["own", "Own shape", PIECES[0]],
    ["art", "Art"],
    ["vertices", "Vertices"],
    ["origin", "Origin"],
    images.faint && ["faint", "Faint pixels", FAINT],
    frames.some(({ markers }) => markers.length) && ["markers", "Markers", MARKER],
    frames.some(({ slices }) => slices.length) && ["slices", "Slices", SLICE],
  ];
  return [rows, others.filter(Boolean).map((each) => switchFor(...each))];
}
