// Saves and restores the user's place in the list.
//
// Between two reloads the user fixes some cards, and those move away or stop passing the filter. So neither an index
// nor one card's name marks the place. We save the nearby cards with their sort keys, and go to one that has not moved.

const NEARBY_CARDS = 100; // This many are saved on each side of the first card in view.

// `current` is the card that the user is working on, if there is one.
function placeIn(list, current) {
  const index = list.chosen.findIndex((card) => list.isInView(card));
  if (index < 0) return null;
  const start = Math.max(0, index - NEARBY_CARDS);
  const nearby = list.chosen.slice(start, index + NEARBY_CARDS);
  return {
    nearby: nearby.map((card) => [card.name, list.sortKey(card)]),
    firstInView: index - start,
    top: scrollY > 0 ? list.chosen[index].article.getBoundingClientRect().top : null,
    current: nearby.indexOf(current),
  };
}

// Scrolls to a saved place. Returns the card that was current or, if that one has moved, the next that has not.
function restorePlace(list, { nearby, firstInView, top, current }) {
  const byName = new Map(list.chosen.map((card) => [card.name, card]));
  // This has each saved card that is still in its place, and null for each of the others.
  const unmoved = nearby.map(([name, key]) => {
    const card = byName.get(name);
    return card && list.sortKey(card) === key ? card : null;
  });
  const nextUnmoved = (index) => unmoved.slice(index).find(Boolean);
  // If the user fixed a card above the view, the next card to fix is the one after it, which may be above the view too.
  const lastFixed = unmoved.slice(0, firstInView).lastIndexOf(null);
  const card = nextUnmoved(lastFixed < 0 ? firstInView : lastFixed);
  if (card && top !== null) list.scrollToCard(card, lastFixed < 0 && card === unmoved[firstInView] ? top : undefined);
  return current < 0 ? undefined : nextUnmoved(current);
}

// Tab normally enters the list at its first card, which would scroll to the top. This makes it enter where the user is.
function enterListInView(list, event) {
  const leavesHeader = [document.body, controlsIn(document.querySelector("header")).at(-1)].includes(event.target);
  const card = event.key === "Tab" && !event.shiftKey && leavesHeader && scrollY > 0
    && list.chosen.find((each) => each.link && list.isInView(each));
  if (!card) return;
  event.preventDefault();
  card.link.focus();
}
