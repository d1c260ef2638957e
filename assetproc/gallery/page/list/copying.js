// The button that copies a card's rule.

const COPIED_FOR = 2000; // ms

async function copyRule(button) {
  const rule = button.closest(".advice").querySelector("pre");
  try {
    // The first line break keeps it valid after a config's last line, if that has none.
    await navigator.clipboard.writeText(`\n${rule.textContent}\n`);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(rule); // a page that is served over plain HTTP has no clipboard
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), COPIED_FOR);
}
