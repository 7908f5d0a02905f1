"use strict";
// The filter. It is kept in the URL's fragment, as in #text=pool&action=update&target=lb1.

const form = document.getElementById("filter");
const expand = document.getElementById("expand");
const results = document.querySelector("main");
const fields = ["text", "action", "target"].map((name) => form.elements[name]);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const sections = all("section").map((element) => ({
  element,
  folds: all(".fold", element),
  items: all("[data-is]", element).map((item) => ({
    element: item,
    words: item.dataset.is.split(" "),
    isResource: item.classList.contains("resource"),
    text: null,
  })),
}));

// Read once, on the first search. Cells are kept apart, and headings and counts are left out.
function textOf(item) {
  if (item.text === null) {
    const parts = all(".head > code, .message, pre, tbody th, td:not(.lines)", item.element);
    const texts = (item.isResource ? parts : [item.element]).map((part) => part.textContent);
    item.text = texts.join("\n").toLowerCase();
  }
  return item.text;
}

function show(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
}

function filter() {
  const [text, action, target] = fields.map((field) => field.value);
  const terms = text.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  let total = 0;
  for (const section of sections) {
    const name = section.element.dataset.target;
    const sought = terms.filter((term) => !name.toLowerCase().includes(term));
    for (const item of section.items) {
      const matches =
        (!target || target === name) &&
        (!action || item.words.includes(action)) &&
        sought.every((term) => textOf(item).includes(term));
      show(item.element, matches);
      total += item.isResource;
      shown += item.isResource && matches;
    }
    for (const fold of section.folds) {
      show(fold, fold.querySelector("[data-is]:not([hidden])") !== null);
      fold.open = Boolean(terms.length || action || isExpanded());
    }
    show(section.element, section.items.some((item) => !item.element.hidden));
  }
  const isFiltered = Boolean(terms.length || action || target);
  form.classList.toggle("active", isFiltered);
  form.elements.shown.value = isFiltered ? `Showing ${shown} of ${total}` : `Showing all ${total}`;
  const isEmpty = sections.every((section) => section.element.hidden);
  show(document.getElementById("nothing"), isFiltered && isEmpty);
}

function readFragment() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    const value = given.get(field.name) ?? "";
    // A choice that this plan lacks must match nothing, not everything.
    if (field.options && ![...field.options].some((option) => option.value === value)) {
      field.add(new Option(value, value));
    }
    field.value = value;
  }
  filter();
  scrollToLink(6);
}

// The last filter may have hidden a link's target. It also moves for a few frames, as the
// resources around it are laid out for the first time.
function scrollToLink(frames) {
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  if (frames > 0) requestAnimationFrame(() => scrollToLink(frames - 1));
}

function writeFragment() {
  const given = fields.filter((field) => field.value).map((field) => [field.name, field.value]);
  try {
    history.replaceState(null, "", `#${new URLSearchParams(given)}`);
  } catch {
    // A sandboxed preview has no history, and filters all the same.
  }
}

function isExpanded() {
  return expand.classList.contains("expanded");
}

let typing;
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    filter();
    writeFragment();
    if (results.getBoundingClientRect().top < 0) results.scrollIntoView();
  }, 120);
});
form.addEventListener("submit", (event) => event.preventDefault());
expand.addEventListener("click", () => {
  expand.classList.toggle("expanded");
  expand.textContent = isExpanded() ? "Collapse all" : "Expand all";
  for (const details of all("details")) details.open = isExpanded();
});
window.addEventListener("hashchange", readFragment);

form.hidden = false;
readFragment();
