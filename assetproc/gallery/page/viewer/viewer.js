// The dialog that shows one card's asset.
//
// Beside what the stage needs, a scene has `controls` (elements) and `notes` (texts). It may have `view` (what a reload
// keeps of it), `help`, `keys`, `turn(right, down)`, `pick(x, y)` and `stop()`.

const NO_DATA = "This asset's .preview.js is missing or damaged, so this is only its picture. Run preview again.";

async function sceneFor(card, stage, view) {
  const { script } = card.article.dataset;
  const data = script && (await loadData(script));
  if (data?.kind === "model") return new ModelScene(data, stage, view);
  if (data?.kind === "sprite") {
    const [art, faint] = await Promise.all([loadImage(data.art), data.faint && loadImage(data.faint)]);
    return new SpriteScene({ ...data, art, faint }, stage, view);
  }
  return new PictureScene(await loadImage(card.picture), data === null ? [] : [NO_DATA]); // null is an empty model
}

class Viewer {
  dialog = byId("viewer");
  card = null;
  #list;
  #showings = 0;

  // `onChange` is called whenever `card` or `state` may have changed.
  constructor(list, onChange) {
    this.#list = list;
    this.stage = new Stage(onChange);
    followPointers(this.stage);
    followKeys(this);
    ignoreStrayClicks(this.dialog);
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
    byId("zoom-in").onclick = () => this.stage.zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.stage.zoom(1 / ZOOM_STEP);
    byId("fit").onclick = () => this.stage.fit();
  }

  get state() {
    return { camera: this.stage.camera, view: this.stage.scene?.view };
  }

  // `state` is one that it had for this card before a reload.
  async open(card, state = {}) {
    const showing = ++this.#showings;
    this.card = card;
    this.#clear();
    this.#describe(card);
    this.dialog.ariaBusy = "true";
    if (!this.dialog.open) this.dialog.showModal();
    byId("panel").scrollTop = 0;
    const scene = await sceneFor(card, this.stage, state.view);
    if (showing !== this.#showings) return; // the reader has moved on
    this.stage.show(scene, state.camera);
    byId("controls").replaceChildren(...scene.controls);
    byId("notes").replaceChildren(...scene.notes.map((note) => element("p", {}, note)));
    const help = Object.entries({ ...HELP, ...scene.help });
    byId("help").replaceChildren(...help.flatMap(([verb, how]) => [element("dt", {}, verb), element("dd", {}, how)]));
    this.dialog.ariaBusy = "false";
  }

  close() {
    const { card } = this;
    this.#showings++;
    this.card = null;
    this.#clear();
    this.dialog.close();
    this.#list.focus(card);
  }

  step(by) {
    const cards = this.#viewable();
    const card = cards[cards.indexOf(this.card) + by];
    if (card) this.open(card);
  }

  #viewable() {
    return this.#list.chosen.filter((card) => card.picture);
  }

  #clear() {
    if (byId("panel").contains(document.activeElement)) this.stage.canvas.focus(); // its controls are about to go
    this.stage.scene?.stop?.();
    this.stage.show(null);
    for (const id of ["controls", "notes"]) byId(id).replaceChildren();
  }

  #describe(card) {
    const cards = this.#viewable();
    const index = cards.indexOf(card); // -1 if it has been mended, and no longer passes the filter
    byId("position").value = `${index < 0 ? "\u2013" : counted(index + 1)} of ${counted(cards.length)}`;
    // Not `disabled`, which would drop the focus.
    byId("previous").ariaDisabled = String(index <= 0);
    byId("next").ariaDisabled = String(index === cards.length - 1);
    byId("title").textContent = card.name;
    const details = card.article.querySelectorAll(":scope > :not(.picture, h2)");
    byId("details").replaceChildren(...[...details].map((detail) => detail.cloneNode(true)));
  }
}
