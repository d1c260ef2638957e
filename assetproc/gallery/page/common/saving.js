// Keeps the page's state across a reload.
// The filter and the open asset are in the address, so they can be bookmarked. The rest is in sessionStorage.

const ADDRESS_DELAY = 300; // In milliseconds. Browsers block a page that rewrites its address too often.
const STORAGE_KEY = `assetproc ${location.pathname}`;
const NAVIGATION_TYPE = performance.getEntriesByType("navigation")[0]?.type;
let addressTimer = null;

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const hashOf = (address) => `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;

// Changes the address and the state of the current history entry.
function writeAddress(address, state = history.state) {
  cancelAddressUpdate();
  history.replaceState(state, "", hashOf(address));
}

// Like `writeAddress`, but in a new history entry, so that the browser's Back button undoes the change.
function pushAddress(address, state = null) {
  cancelAddressUpdate();
  history.pushState(state, "", hashOf(address));
}

function updateAddressSoon(currentAddress) {
  addressTimer ??= setTimeout(() => writeAddress(currentAddress()), ADDRESS_DELAY);
}

function cancelAddressUpdate() {
  clearTimeout(addressTimer);
  addressTimer = null;
}

// Saves what `currentState` returns at the moment when the page is left, so that even the last change is kept.
function saveOnLeaving(currentState) {
  addEventListener("pagehide", () => {
    try {
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify(currentState()));
    } catch {
      // The user has blocked storage, so a reload keeps only the address.
    }
  });
}

// Returns the saved state. A page that is opened afresh, and not by a reload or by Back, starts with none.
function loadSaved() {
  if (NAVIGATION_TYPE === "navigate") return {};
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {};
  }
}
