// Handles the button that copies a card's rule.

const CONFIRMATION_MS = 2000;

async function copyRule(button) {
  const rule = button.closest(".advice").querySelector("pre");
  try {
    // The rule starts with a line break, in case the config does not end with one.
    await navigator.clipboard.writeText(`\n${rule.textContent}\n`);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(rule); // A page served over plain HTTP may not use the clipboard.
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
}
