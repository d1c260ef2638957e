// Finds the cards whose paths match the text in the filter box.

// Removes the differences that the filter ignores: letter case, accents, and the direction of slashes.
const searchable = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("\\", "/");

// Returns a test for paths. A plain word may be anywhere in the path. A glob must match whole file or folder names.
function wordTest(word) {
  if (!/[*?]/.test(word)) return (path) => path.includes(word);
  const escaped = word.replace(/[.+^${}()|[\]]/g, "\\$&");
  const pattern = escaped.replaceAll("?", "[^/]").replace(/(\*\*\/|\*)+/g, ".*");
  const glob = new RegExp(`(^|/)${pattern}($|/)`);
  return (path) => glob.test(path);
}

function matchingCards(cards, text) {
  const withAllWords = (candidates, words) => {
    const tests = words.split(/\s+/).map(wordTest);
    return candidates.filter(({ searched }) => tests.every((test) => test(searched)));
  };
  let found = withAllWords(cards, searchable(text));
  // The text may be a path copied from the terminal, with quotes around it or a message after it. Such a path starts
  // above the root, where the cards' paths start, so its leading folders are dropped until some card matches.
  let path = searchable(text).trim().replace(/:(\s.*)?$/, "").replace(/^["']|["']$/g, "");
  while (!found.length && path) {
    const fixedStart = path.split(/[*?]/)[0];
    found = withAllWords(cards.filter(({ searched }) => searched.startsWith(fixedStart)), path);
    path = path.replace(/^[^/]*\/?/, "");
  }
  return found;
}
