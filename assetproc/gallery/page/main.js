// Starts the page, and connects the list and the viewer to the header's controls and to the browser's history.

const CHOICES = ["filter", "kind", "order"];
const list = new List();
const viewer = new Viewer(list, () => saveSoon(current));

const choices = () => Object.fromEntries(CHOICES.map((id) => [id, byId(id).value]));

function current() {
  const address = { ...choices(), open: viewer.card?.picture };
  return { address, state: { place: list.place, viewer: viewer.card ? viewer.state : undefined } };
}

function choose(values) {
  for (const id of CHOICES) {
    byId(id).value = values[id] ?? "";
    if (byId(id).selectedIndex === -1) byId(id).value = ""; // The address named an unknown option.
  }
  list.choose(choices());
}

function chooseAndSave(values) {
  choose(values);
  saveSoon(current);
}

// The open viewer has a history entry of its own, just after the list's. So Back closes it, and closing it goes back.
function openViewer(card) {
  save(current());
  viewer.open(card);
  saveAsNewEntry(current());
}

function closeViewer() {
  if (!viewer.card) return;
  save(current());
  viewer.close();
  cancelSave(); // The viewer's history entry must not change, so that Forward reopens it.
  history.back();
}

function followAddress() {
  const address = readAddress();
  const card = address.open && list.cards.find((each) => each.picture === address.open);
  const state = history.state; // This is null if the address was typed or bookmarked.
  if (!list.chosen.length || CHOICES.some((id) => byId(id).value !== (address[id] ?? ""))) {
    choose(address);
    if (state?.place) list.place = state.place;
  }
  if (card && state) return viewer.open(card, state.viewer);
  if (viewer.card) viewer.close();
  if (card) openViewer(card);
  else save(current());
}

for (const id of CHOICES) byId(id).addEventListener("input", () => chooseAndSave(choices()));
byId("failed")?.addEventListener("click", () => chooseAndSave({ ...choices(), filter: "", kind: "failed" }));
byId("show-all").addEventListener("click", () => {
  chooseAndSave({ ...choices(), filter: "", kind: "" });
  byId("filter").focus();
});
byId("close").addEventListener("click", closeViewer);
viewer.dialog.addEventListener("close", () => viewer.dialog.open || closeViewer()); // Esc closes the dialog.
addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copyRule(event.target);
  const link = event.target.closest("a.picture");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openViewer(list.chosen.find((card) => card.link === link));
});
for (const type of ["scroll", "resize"]) {
  addEventListener(type, () => {
    list.fillWindow();
    saveSoon(current);
  });
}
// The header stays in view, and a card that gets the focus must not hide under it.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.scrollPaddingTop = `${target.offsetHeight + 8}px`;
}).observe(document.querySelector("header"));

history.scrollRestoration = "manual"; // The browser would try to scroll before the cards are added.
addEventListener("popstate", followAddress);
followAddress();
