// Steps through a sprite's frames, or plays them: all, or those of one tag.

const USUAL_DURATION = 100; // ms, for a frame that states none
const LEAST_DURATION = 10;

// The frames' indices, in the order of one loop.
function sequenceOf({ from, to, direction }) {
  const indices = Array.from({ length: to - from + 1 }, (_, step) => from + step);
  if (direction?.endsWith("reverse")) indices.reverse();
  return direction?.startsWith("pingpong") ? [...indices, ...indices.slice(1, -1).reverse()] : indices;
}

class Player {
  #frames;
  #onMove;
  #position; // in the sequence
  #timer = null;

  constructor({ frames, tags }, index, onMove) {
    this.#frames = frames;
    this.#onMove = onMove;
    this.#position = index;
    const choices = [{ name: "Every frame", from: 0, to: frames.length - 1 }, ...tags];
    this.sequence = sequenceOf(choices[0]);

    this.playButton = element("button", { onclick: () => this.toggle() }, "Play");
    this.slider = slider("Frame", frames.length - 1, index, (chosen) => this.goTo(chosen));
    this.caption = element("span", { className: "frame" });
    this.menu = element("select", { ariaLabel: "Tag" }, ...choices.map(({ name }) => new Option(name)));
    this.menu.onchange = () => {
      this.sequence = sequenceOf(choices[this.menu.selectedIndex]);
      this.#moveTo(0);
    };
    const previous = element("button", { ariaLabel: "Previous frame", onclick: () => this.step(-1) }, "\u2039");
    const next = element("button", { ariaLabel: "Next frame", onclick: () => this.step(1) }, "\u203a");
    this.playButton.style.width = "62px"; // so that the slider stays put when it says "Pause"
    this.controls = [row(this.playButton, previous, next, this.slider), this.caption];
    if (tags.length) this.controls.unshift(row(this.menu));
    this.#describe();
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
    const duration = Math.max(this.#frames[this.index].duration || USUAL_DURATION, LEAST_DURATION);
    this.#timer = setTimeout(() => this.#playFrom(this.#position + 1), duration);
  }

  #moveTo(position) {
    this.#position = (position + this.sequence.length) % this.sequence.length;
    this.#describe();
    this.#onMove();
  }

  // Frames count from 0, as in a rule.
  #describe() {
    const { name, fit, shapes } = this.#frames[this.index];
    const rating = fit ? `, fit ${fit}` : shapes.length ? "" : ", no shape";
    this.caption.textContent = `Frame ${this.index} (0 to ${this.#frames.length - 1}): ${name}${rating}`;
    this.slider.value = this.index;
  }
}
