// The cards that the filter keeps, in the chosen order. They join the document as the reader nears them,
// which keeps thousands quick.

const CARDS_AT_ONCE = 30;
const LOOK_AHEAD = 2000; // px below the window
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("\\", "/");
const counted = (number) => number.toLocaleString("en");

function cardOf(article) {
  const name = article.querySelector("h2").textContent;
  const link = article.querySelector("a"); // none if it has no picture
  return { article, name, searched: folded(name), link, picture: link?.getAttribute("href") };
}

function comparison(order) {
  if (order === "") return () => 0; // the page is written with the loosest fit first, and sorting is stable
  if (order === "name") return (a, b) => NAME_ORDER.compare(a.name, b.name);
  return (a, b) => (b.article.dataset[order] ?? 0) - (a.article.dataset[order] ?? 0);
}

class List {
  #main = byId("cards");
  cards = [...this.#main.children, ...byId("more").content.children].map(cardOf);
  chosen = [];

  choose({ filter, kind, order }) {
    const words = folded(filter).split(/\s+/);
    this.chosen = this.cards
      .filter((card) => !kind || card.article.classList.contains(kind))
      .filter((card) => words.every((word) => card.searched.includes(word)))
      .sort(comparison(order));
    const total = `${counted(this.cards.length)} ${this.cards.length === 1 ? "asset" : "assets"}`;
    const isAll = this.chosen.length === this.cards.length;
    byId("count").value = isAll ? total : `${counted(this.chosen.length)} of ${total}`;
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

  // By position, not by name: a card that has just been mended moves far away, and the next one to mend is here.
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

  // The browser only guesses the heights of cards out of view, and must not guess those of the ones around this.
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
