// The dialog that shows one card's asset.
//
// Each folder in scenes/ adds a function to SCENES, which makes a scene from (data, stage, view). `view` is a plain
// object in which the scene keeps the user's choices, so that they are still there when the asset is opened again.
// A scene must have:
//   bounds                   the rectangle that Fit shows, as [left, top, width, height] in the scene's own units
//   maxZoom                  how far the user may zoom in
//   draw(context, viewport)  a method that draws it on the stage
//   controls                 the elements that go in the side panel
// It may also have `help`, `keys`, `stop()`, and the methods that stage.js and gestures.js call if they exist.

const SCENES = {};
const NO_DATA = { notes: ["This asset's .preview.js file is missing or damaged. Run assetproc preview again."] };
const MAX_SAVED_VIEWS = 200;

class Viewer {
  dialog = byId("viewer");
  stage = new Stage();
  card = null;
  // The user's place in the list. This is `card`, unless that has been fixed and has moved away. Then it is the card
  // that came next, so that the right arrow and Close both lead to the next card to fix.
  cardInList = null;
  loading = null; // A promise that resolves when the card's scene is shown.
  #list;
  #onStep;
  #views = new Map(); // The `view` of each asset that has been opened, by name, with the most recent last.
  #latestRequest = 0;

  // `onStep` is called when the user moves to another asset.
  constructor(list, onStep) {
    this.#list = list;
    this.#onStep = onStep;
    followPointers(this.stage);
    followKeys(this);
    ignoreStrayClicks(this.dialog);
    byId("previous").onclick = () => this.step(-1);
    byId("next").onclick = () => this.step(1);
    byId("zoom-in").onclick = () => this.stage.zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.stage.zoom(1 / ZOOM_STEP);
    byId("fit").onclick = () => this.stage.fit();
  }

  savedViews() {
    return [...this.#views].slice(-MAX_SAVED_VIEWS);
  }

  restoreViews(views) {
    this.#views = new Map(views);
  }

  open(card, cardInList = card) {
    Object.assign(this, { card, cardInList });
    this.#clear();
    this.#describe(card);
    this.#list.reveal(cardInList);
    this.dialog.ariaBusy = "true";
    if (!this.dialog.open) this.dialog.showModal();
    byId("panel").scrollTop = 0;
    this.loading = this.#load(card);
  }

  close() {
    this.card = null;
    this.#clear();
    this.dialog.close();
    this.#list.reveal(this.cardInList);
    this.cardInList.link?.focus({ preventScroll: true });
  }

  step(by) {
    const card = this.#neighbour(by);
    if (!card) return;
    this.open(card);
    this.#onStep();
  }

  async #load(card) {
    const request = this.#latestRequest;
    const view = this.#views.get(card.name) ?? {};
    this.#views.delete(card.name);
    this.#views.set(card.name, view);
    const { script } = card.article.dataset;
    const data = (script && (await loadData(script))) || NO_DATA;
    const scene = await SCENES[data.scene]?.(data, this.stage, view);
    if (request !== this.#latestRequest) return; // The user has moved on while the data loaded.
    this.stage.show(scene, (view.camera ??= fittingCamera()));
    byId("controls").replaceChildren(...(scene?.controls ?? []));
    byId("notes").replaceChildren(...data.notes.map((note) => element("p", {}, note)));
    const help = Object.entries({ ...HELP, ...scene?.help });
    byId("help").replaceChildren(...help.flatMap(([verb, how]) => [element("dt", {}, verb), element("dd", {}, how)]));
    this.dialog.ariaBusy = "false";
  }

  // Returns the next card that has a picture if `direction` is 1, and the previous one if it is -1.
  #neighbour(direction) {
    const { chosen } = this.#list;
    const index = chosen.indexOf(this.cardInList);
    const cards = direction > 0 ? chosen.slice(Math.max(0, index)) : chosen.slice(0, Math.max(0, index)).reverse();
    return cards.find((card) => card.picture && card !== this.card);
  }

  #clear() {
    this.#latestRequest++;
    if (byId("panel").contains(document.activeElement)) this.stage.canvas.focus(); // The controls are about to go.
    this.stage.scene?.stop?.();
    this.stage.show(null, fittingCamera());
    for (const id of ["controls", "notes"]) byId(id).replaceChildren();
  }

  #describe(card) {
    const cards = this.#list.chosen.filter(({ picture }) => picture);
    const index = cards.indexOf(card); // This is -1 if the card no longer passes the filter.
    byId("position").value = `${index < 0 ? "\u2013" : withCommas(index + 1)} of ${withCommas(cards.length)}`;
    // A button that became `disabled` would lose the focus, so these are only marked as disabled.
    byId("previous").ariaDisabled = String(!this.#neighbour(-1));
    byId("next").ariaDisabled = String(!this.#neighbour(1));
    byId("title").textContent = card.name;
    const details = card.article.querySelectorAll(":scope > :not(.picture, h2, .legend)");
    byId("details").replaceChildren(...[...details].map((detail) => detail.cloneNode(true)));
  }
}
