// Starts the page, and connects the list and the viewer to the header's controls and to the browser's history.

const CHOICES = ["filter", "kind", "order"];
const header = document.querySelector("header");
const list = new List();
const viewer = new Viewer(list, () => updateAddressSoon(currentAddress));

const choices = () => Object.fromEntries(CHOICES.map((id) => [id, byId(id).value]));
const currentAddress = () => ({ ...choices(), open: viewer.card?.picture });

function choose(values) {
  for (const id of CHOICES) {
    byId(id).value = values[id] ?? "";
    if (byId(id).selectedIndex === -1) byId(id).value = ""; // The address named an unknown option.
  }
  list.choose(choices());
}

// Makes a change that the browser's Back button undoes, along with the scrolling that it causes.
function changeInNewEntry(change, state) {
  writeAddress(currentAddress(), { place: placeIn(list) });
  change();
  pushAddress(currentAddress(), state);
}

function showAllOfKind(kind) {
  changeInNewEntry(() => choose({ ...choices(), filter: "", kind }));
}

// The open viewer has a history entry of its own, just after the list's. So Back closes it, and closing it goes back.
function openViewer(card) {
  changeInNewEntry(() => viewer.open(card), { isViewer: true });
}

function closeViewer() {
  if (!viewer.card) return;
  writeAddress(currentAddress()); // Forward will reopen this asset.
  viewer.close();
  history.back();
}

// Shows what the address asks for. If that changes the list, it restores `place` and returns that place's current card.
function followAddress(place = history.state?.place) {
  cancelAddressUpdate();
  const address = readAddress();
  let current;
  if (!list.chosen.length || CHOICES.some((id) => byId(id).value !== (address[id] ?? ""))) {
    choose(address);
    if (place) current = restorePlace(list, place);
  }
  const card = address.open && list.cards.find((each) => each.picture === address.open);
  if (card && history.state?.isViewer) {
    viewer.open(card, current);
  } else {
    if (viewer.card) viewer.close();
    if (card) openViewer(card); // The address was typed or bookmarked, so the list has no history entry yet.
    else writeAddress(currentAddress());
  }
  return current;
}

function currentState() {
  const focused = list.chosen.find(({ article }) => article.contains(document.activeElement));
  return {
    address: currentAddress(),
    place: placeIn(list, viewer.card ? viewer.cardInList : focused),
    focus: { card: focused?.name, index: focusIndexIn(viewer.card ? viewer.dialog : (focused?.article ?? header)) },
    views: viewer.savedViews(),
  };
}

function restoreState() {
  const saved = loadSaved();
  viewer.restoreViews(saved.views ?? []);
  // The last change may not have reached the address before the reload.
  if (saved.address && NAVIGATION_TYPE === "reload") writeAddress(saved.address);
  // Back and Forward can return to another history entry than the one that was saved.
  const isSameEntry = saved.address && hashOf(saved.address) === hashOf(readAddress());
  const current = followAddress(isSameEntry ? saved.place : undefined);
  if (isSameEntry) restoreFocus(saved.focus, current);
}

// Focuses the same control as before the reload. If its card has been fixed, the next card gets the focus instead.
async function restoreFocus({ card: name, index }, card) {
  if (viewer.card) {
    await viewer.loading;
    controlsIn(viewer.dialog)[index]?.focus();
  } else if (!name) {
    controlsIn(header)[index]?.focus({ preventScroll: true });
  } else if (card) {
    if (card.name !== name) list.reveal(card);
    if (list.isInView(card)) controlsIn(card.article)[card.name === name ? index : 0]?.focus({ preventScroll: true });
  }
}

for (const id of CHOICES) {
  byId(id).addEventListener("input", () => {
    choose(choices());
    updateAddressSoon(currentAddress);
  });
}
byId("failed")?.addEventListener("click", () => showAllOfKind("failed"));
byId("show-all").addEventListener("click", () => {
  showAllOfKind("");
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
addEventListener("keydown", (event) => viewer.card || enterListInView(list, event));
for (const type of ["scroll", "resize"]) addEventListener(type, () => list.fillWindow());
addEventListener("popstate", () => followAddress());

// The header stays in view, and a card that is scrolled to must not hide under it.
const padForHeader = () => (document.documentElement.style.scrollPaddingTop = `${header.offsetHeight + 8}px`);
new ResizeObserver(padForHeader).observe(header);
padForHeader();
history.scrollRestoration = "manual"; // The browser would try to scroll before the cards are added.
saveOnLeaving(currentState);
restoreState();
