// Helpers that make elements. A string always becomes a text node, so a user's names are never parsed as HTML.

const byId = (id) => document.getElementById(id);
const cssColor = ([red, green, blue], opacity = 1) => `rgb(${red} ${green} ${blue} / ${opacity})`;
const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const div = (className, ...children) => element("div", { className }, ...children);

function checkbox(label, checked, onChange, color = LABEL) {
  const input = element("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  input.style.accentColor = cssColor(color);
  return element("label", {}, input, label);
}

// Returns a switch whose state is kept in a scene's view. `view.hidden` lists the keys of the switches that are off.
function viewSwitch(view, key, label, color, onChange) {
  return checkbox(label, !view.hidden.includes(key), (isOn) => {
    view.hidden = isOn ? view.hidden.filter((each) => each !== key) : [...view.hidden, key];
    onChange();
  }, color);
}

function slider(label, max, value, onInput) {
  const input = element("input", { type: "range", ariaLabel: label, max, value });
  input.oninput = () => onInput(input.valueAsNumber);
  return input;
}

// A reload replaces every element, so the focus is saved as an index among the controls of a card or of the viewer.
const controlsIn = (parent) => [...parent.querySelectorAll("a, button, input, select, [tabindex]")];
const focusIndexIn = (parent) => controlsIn(parent).indexOf(document.activeElement);
