// The list of cards that pass the filter, in the chosen order.
// Cards are added to the document only as the user scrolls near them, so that thousands of cards stay quick.

const CARDS_AT_ONCE = 30;
const LOOK_AHEAD = 2000; // Cards are added until they reach this many pixels below the window.
const NAME_ORDER = new Intl.Collator("en", { numeric: true });

const withCommas = (number) => number.toLocaleString("en");

function cardOf(article) {
  const name = article.querySelector("h2").textContent;
  const link = article.querySelector("a"); // A card with no picture has no link.
  return { article, name, searched: searchable(name), link, picture: link?.getAttribute("href").split("?")[0] };
}

class List {
  #main = byId("cards");
  #order = "";
  cards = [...this.#main.children, ...byId("more").content.children].map(cardOf);
  chosen = [];

  choose({ filter, kind, order }) {
    this.#order = order;
    this.chosen = matchingCards(this.cards, filter)
      .filter((card) => !kind || card.article.classList.contains(kind))
      .sort((a, b) => (order === "name" ? NAME_ORDER.compare(a.name, b.name) : this.sortKey(a) - this.sortKey(b)));
    const total = `${withCommas(this.cards.length)} ${this.cards.length === 1 ? "asset" : "assets"}`;
    const isAll = this.chosen.length === this.cards.length;
    byId("count").value = isAll ? total : `${withCommas(this.chosen.length)} of ${total}`;
    byId("nothing").hidden = this.chosen.length > 0;
    this.#main.replaceChildren();
    scrollTo(0, 0);
    this.fillWindow();
  }

  // Returns the number that the chosen order sorts by. It is 0 for every card if the order is by name.
  sortKey({ article: { dataset } }) {
    return this.#order ? -(dataset[this.#order] ?? 0) : Number(dataset.rank ?? 0);
  }

  fillWindow() {
    const isShort = () => this.#main.getBoundingClientRect().bottom < innerHeight + LOOK_AHEAD;
    while (this.#main.childElementCount < this.chosen.length && isShort()) {
      this.#extendPast(this.#main.childElementCount);
    }
  }

  isInView({ article }) {
    const { top, bottom } = article.getBoundingClientRect();
    return bottom > document.querySelector("header").offsetHeight && top < innerHeight;
  }

  // Scrolls until the card is `top` pixels below the top of the window, or else just below the header.
  scrollToCard(card, top) {
    this.#layOutAround(card);
    if (top === undefined) card.article.scrollIntoView();
    else scrollBy(0, card.article.getBoundingClientRect().top - top);
  }

  // Scrolls as little as possible to bring the card's picture into view.
  reveal(card) {
    if (!this.chosen.includes(card)) return;
    this.#layOutAround(card);
    (card.link ?? card.article).scrollIntoView({ block: "nearest" });
  }

  // The browser only estimates the heights of off-screen cards, so it must lay out those near a card that we scroll to.
  #layOutAround(card) {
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
