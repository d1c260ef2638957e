// The list of cards that pass the filter, in the chosen order.
// Cards are added to the document only as the user scrolls near them, so that thousands of cards stay quick.

const CARDS_AT_ONCE = 30;
const LOOK_AHEAD = 2000; // Cards are added until they reach this many pixels below the window.
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

const searchable = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("\\", "/");
const withCommas = (number) => number.toLocaleString("en");

function cardOf(article) {
  const name = article.querySelector("h2").textContent;
  const link = article.querySelector("a"); // A card with no picture has no link.
  return { article, name, searched: searchable(name), link, picture: link?.getAttribute("href").split("?")[0] };
}

function comparison(order) {
  if (order === "") return () => 0; // The page already has the loosest fit first, and sorting is stable.
  if (order === "name") return (a, b) => NAME_ORDER.compare(a.name, b.name);
  return (a, b) => (b.article.dataset[order] ?? 0) - (a.article.dataset[order] ?? 0);
}

class List {
  #main = byId("cards");
  cards = [...this.#main.children, ...byId("more").content.children].map(cardOf);
  chosen = [];

  choose({ filter, kind, order }) {
    const words = searchable(filter).split(/\s+/);
    this.chosen = this.cards
      .filter((card) => !kind || card.article.classList.contains(kind))
      .filter((card) => words.every((word) => card.searched.includes(word)))
      .sort(comparison(order));
    const total = `${withCommas(this.cards.length)} ${this.cards.length === 1 ? "asset" : "assets"}`;
    const isAll = this.chosen.length === this.cards.length;
    byId("count").value = isAll ? total : `${withCommas(this.chosen.length)} of ${total}`;
    byId("nothing").hidden = this.chosen.length > 0;
    this.#main.replaceChildren();
    scrollTo(0, 0);
    this.fillWindow();
  }

  fillWindow() {
    const isShort = () => this.#main.getBoundingClientRect().bottom < innerHeight + LOOK_AHEAD;
    while (this.#main.childElementCount < this.chosen.length && isShort()) {
      this.#extendPast(this.#main.childElementCount);
    }
  }

  // The scroll position is kept as an index, because a card that has just been fixed moves far away.
  get place() {
    const index = this.chosen.findIndex((card) => card.article.getBoundingClientRect().bottom > 0);
    return index < 0 || scrollY === 0 ? null : { index, top: this.chosen[index].article.getBoundingClientRect().top };
  }

  set place({ index, top }) {
    const card = this.chosen[index] ?? this.chosen.at(-1);
    if (!card) return;
    this.#reach(card);
    scrollBy(0, card.article.getBoundingClientRect().top - top);
  }

  focus(card) {
    if (!this.chosen.includes(card)) return;
    this.#reach(card);
    card.link.focus({ preventScroll: true });
    card.link.scrollIntoView({ block: "nearest" });
  }

  // Adds the card to the document. The browser only estimates off-screen cards' heights, so lay out its neighbours.
  #reach(card) {
    const index = this.chosen.indexOf(card);
    this.#extendPast(index);
    for (const { article } of this.chosen.slice(Math.max(0, index - CARDS_AT_ONCE), index + CARDS_AT_ONCE)) {
      article.style.contentVisibility = "visible";
    }
  }

  #extendPast(index) {
    const added = this.chosen.slice(this.#main.childElementCount, index + CARDS_AT_ONCE);
    for (const card of added) this.#main.append(card.article);
  }
}
