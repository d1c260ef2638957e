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
  #frames;
  #onMove;
  #position; // An index into `sequence`.
  #timer = null;

  constructor({ frames, tags }, index, onMove) {
    this.#frames = frames;
    this.#onMove = onMove;
    this.#position = index;
    const choices = [{ name: "Every frame", from: 0, to: frames.length - 1 }, ...tags];
    this.sequence = sequenceOf(choices[0]);

    this.playButton = element("button", { className: "play", onclick: () => this.toggle() }, "Play");
    this.slider = slider("Frame", frames.length - 1, index, (chosen) => this.goTo(chosen));
    this.caption = div("frame");
    this.menu = element("select", { ariaLabel: "Tag" }, ...choices.map(({ name }) => new Option(name)));
    this.menu.onchange = () => {
      this.sequence = sequenceOf(choices[this.menu.selectedIndex]);
      this.#moveTo(0);
    };
    const previous = element("button", { ariaLabel: "Previous frame", onclick: () => this.step(-1) }, "\u2039");
    const next = element("button", { ariaLabel: "Next frame", onclick: () => this.step(1) }, "\u203a");
    this.controls = [div("row", this.playButton, previous, next, this.slider), this.caption];
    if (tags.length) this.controls.unshift(div("row", this.menu));
    this.#updateControls();
  }

  get index() {
    return this.sequence[this.#position];
  }

  step(by) {
    this.stop();
    this.#moveTo(this.#position + by);
  }

  goTo(index) {
    this.stop();
    if (!this.sequence.includes(index)) {
      this.menu.selectedIndex = 0;
      this.sequence = [...this.#frames.keys()];
    }
    this.#moveTo(this.sequence.indexOf(index));
  }

  toggle() {
    if (this.#timer !== null) return this.stop();
    this.playButton.textContent = "Pause";
    this.#playFrom(this.#position);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.playButton.textContent = "Play";
  }

  #playFrom(position) {
    this.#moveTo(position);
    const duration = Math.max(this.#frames[this.index].duration || DEFAULT_DURATION, MIN_DURATION);
    this.#timer = setTimeout(() => this.#playFrom(this.#position + 1), duration);
  }

  #moveTo(position) {
    this.#position = (position + this.sequence.length) % this.sequence.length;
    this.#updateControls();
    this.#onMove();
  }

  // Frames are numbered from 0, as they are in a rule.
  #updateControls() {
    const { name, fit, shapes } = this.#frames[this.index];
    const rating = fit ? `, fit ${fit}` : shapes.length ? "" : ", no shape";
    this.caption.textContent = `Frame ${this.index} (0 to ${this.#frames.length - 1}): ${name}${rating}`;
    this.slider.value = this.index;
  }
}
