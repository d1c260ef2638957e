// What a reload keeps. The list's choices and the open asset are in the address, where they can be bookmarked.
// The place in the list and the viewer's zoom change all the time, so they are in the history entry's state.

const SAVE_DELAY = 300; // ms; browsers refuse a page that rewrites its history too often
let saveTimer = null;

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  const entries = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

// Calls `current` for the { address, state } to save.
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

// Like `save`, but Back then undoes it.
function saveAsNewEntry({ address, state }) {
  cancelSave();
  history.pushState(state, "", addressWith(address));
}
