// The dialog that shows one card's asset.
//
// Each folder in scenes/ adds a function to SCENES, which turns an asset's data into a scene. A scene must have:
//   bounds                   the rectangle that Fit shows, as [left, top, width, height] in the scene's own units
//   maxZoom                  how far the user may zoom in
//   draw(context, viewport)  a method that draws it on the stage
//   controls                 the elements that go in the side panel
// It may also have `view` (its state, which is saved), `help`, `keys`, `turn(right, down)`, `click(x, y)` and `stop()`.

const SCENES = {};
const NO_DATA = { notes: ["This asset's .preview.js file is missing or damaged. Run assetproc preview again."] };

class Viewer {
  dialog = byId("viewer");
  card = null;
  #list;
  #latestRequest = 0;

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

  // `state` is what the viewer had saved for this card before a reload.
  async open(card, state = {}) {
    const request = ++this.#latestRequest;
    this.card = card;
    this.#clear();
    this.#describe(card);
    this.dialog.ariaBusy = "true";
    if (!this.dialog.open) this.dialog.showModal();
    byId("panel").scrollTop = 0;
    const { script } = card.article.dataset;
    const data = (script && (await loadData(script))) || NO_DATA;
    const scene = await SCENES[data.scene]?.(data, this.stage, state.view);
    if (request !== this.#latestRequest) return; // The user has moved on while the data loaded.
    this.stage.show(scene, state.camera);
    byId("controls").replaceChildren(...(scene?.controls ?? []));
    byId("notes").replaceChildren(...data.notes.map((note) => element("p", {}, note)));
    const help = Object.entries({ ...HELP, ...scene?.help });
    byId("help").replaceChildren(...help.flatMap(([verb, how]) => [element("dt", {}, verb), element("dd", {}, how)]));
    this.dialog.ariaBusy = "false";
  }

  close() {
    const { card } = this;
    this.#latestRequest++;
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
    if (byId("panel").contains(document.activeElement)) this.stage.canvas.focus(); // The controls are about to go.
    this.stage.scene?.stop?.();
    this.stage.show(null);
    for (const id of ["controls", "notes"]) byId(id).replaceChildren();
  }

  #describe(card) {
    const cards = this.#viewable();
    const index = cards.indexOf(card); // This is -1 if the card no longer passes the filter.
    byId("position").value = `${index < 0 ? "\u2013" : withCommas(index + 1)} of ${withCommas(cards.length)}`;
    // A button that became `disabled` would lose the focus, so these are only marked as disabled.
    byId("previous").ariaDisabled = String(index <= 0);
    byId("next").ariaDisabled = String(index === cards.length - 1);
    byId("title").textContent = card.name;
    const details = card.article.querySelectorAll(":scope > :not(.picture, h2)");
    byId("details").replaceChildren(...[...details].map((detail) => detail.cloneNode(true)));
  }
}
