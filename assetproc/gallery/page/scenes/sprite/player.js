// The controls that step through a sprite's frames or play them, either all the frames or those of one tag.

const DEFAULT_DURATION = 100; // In milliseconds, for a frame that has no duration of its own.
const MIN_DURATION = 10;

// Returns the indices of a tag's frames, in the order in which one loop plays them.
function sequenceOf({ from, to, direction }) {
  const indices = Array.from({ length: to - from + 1 }, (_, step) => from + step);
  if (direction?.endsWith("reverse")) indices.reverse();
  return direction?.startsWith("pingpong") ? [...indices, ...indices.slice(1, -1).reverse()] : indices;
}

class Player {
  sequence;
  #frames;
  #tags;
  #view;
  #goToFrame;
  #position = 0; // An index into `sequence`. A ping-pong tag has some frames twice, so the frame alone is not enough.
  #timer = null;
  #button = element("button", { className: "play", onclick: () => this.toggle() }, "Play");
  #caption = div("frame");
  #slider;
  #menu;

  // The player reads `view.frame` and keeps its tag in `view.tag`. It calls `goToFrame(index)` to change the frame.
  constructor({ frames, tags }, view, goToFrame) {
    this.#frames = frames;
    this.#tags = [{ name: "Every frame", from: 0, to: frames.length - 1 }, ...tags];
    this.#view = view;
    this.#goToFrame = goToFrame;
    this.#slider = slider("Frame", frames.length - 1, view.frame, (index) => this.goTo(index));
    this.#menu = element("select", { ariaLabel: "Tag" }, ...this.#tags.map(({ name }) => new Option(name)));
    this.#menu.onchange = () => {
      this.#chooseTag(this.#menu.selectedIndex);
      this.#moveTo(0);
    };
    this.#chooseTag(Math.max(0, this.#tags.findIndex(({ name, from }) => String([from, name]) === view.tag)));
    const previous = element("button", { ariaLabel: "Previous frame", onclick: () => this.step(-1) }, "\u2039");
    const next = element("button", { ariaLabel: "Next frame", onclick: () => this.step(1) }, "\u203a");
    this.controls = [div("row", this.#button, previous, next, this.#slider), this.#caption];
    if (tags.length) this.controls.unshift(div("row", this.#menu));
  }

  step(by) {
    this.stop();
    this.#moveTo(this.#positionOf(this.#view.frame) + by);
  }

  goTo(index) {
    this.stop();
    this.#moveTo(this.#positionOf(index));
  }

  toggle() {
    if (this.#timer !== null) return this.stop();
    this.#button.textContent = "Pause";
    this.#playFrom(this.#positionOf(this.#view.frame));
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#button.textContent = "Play";
  }

  // Frames are numbered from 0, as they are in a rule.
  updateControls() {
    const index = this.#view.frame;
    const { name, fit, shapes } = this.#frames[index];
    const rating = fit ? `, fit ${fit}` : shapes.length ? "" : ", no shape";
    this.#caption.textContent = `Frame ${index} (0 to ${this.#frames.length - 1}): ${name}${rating}`;
    this.#slider.value = index;
  }

  #chooseTag(index) {
    const tag = this.#tags[index];
    this.#menu.selectedIndex = index;
    this.#view.tag = String([tag.from, tag.name]); // Two tags may have the same name.
    this.sequence = sequenceOf(tag);
  }

  // Finds a frame in the sequence. If the chosen tag does not have that frame, this switches to every frame.
  #positionOf(index) {
    if (!this.sequence.includes(index)) this.#chooseTag(0);
    return this.sequence[this.#position] === index ? this.#position : this.sequence.indexOf(index);
  }

  #playFrom(position) {
    this.#moveTo(position);
    const duration = Math.max(this.#frames[this.#view.frame].duration || DEFAULT_DURATION, MIN_DURATION);
    this.#timer = setTimeout(() => this.#playFrom(this.#position + 1), duration);
  }

  #moveTo(position) {
    this.#position = (position + this.sequence.length) % this.sequence.length;
    this.#goToFrame(this.sequence[this.#position]);
  }
}
