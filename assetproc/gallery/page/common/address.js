// Saves the state that a reload keeps. The filter and the open asset go in the address, so they can be bookmarked.
// The scroll position and the viewer's zoom change all the time, so they go in the history entry's state.

const SAVE_DELAY = 300; // In milliseconds. Browsers block a page that rewrites its history too often.
let saveTimer = null;

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  const entries = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

// `current` returns the { address, state } to save.
function saveSoon(current) {
  saveTimer ??= setTimeout(() => save(current()), SAVE_DELAY);
}

function cancelSave() {
  clearTimeout(saveTimer);
  saveTimer = null;
}

function save({ address, state }) {
  cancelSave();
  history.replaceState(state, "", addressWith(address));
}

// Saves in a new history entry, so that the browser's Back button undoes the change.
function saveAsNewEntry({ address, state }) {
  cancelSave();
  history.pushState(state, "", addressWith(address));
}
