// Makes the viewer's controls. A string becomes a text node, so a user's names are never read as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const row = (...children) => element("div", { className: "row" }, ...children);

function checkbox(label, checked, onChange, color = "") {
  const input = element("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  input.style.accentColor = color;
  return element("label", {}, input, label);
}

function slider(label, max, value, onInput) {
  const input = element("input", { type: "range", ariaLabel: label, max, value });
  input.oninput = () => onInput(input.valueAsNumber);
  return input;
}
