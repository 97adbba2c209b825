// Paints over what a screenshot must not show. The walker's redactor decides which texts those are.

const LONGEST_BLOCK = 2000;
let marks = null;
const fades = [];
let scrollBack = null;
// The elements whose texts the redactor was last given.
let speakers = [];

// What a style adds to an element. The browser has already put an attribute's value in place of `attr()`.
function styledText(element, part) {
  const { content } = getComputedStyle(element, part);
  return [...content.matchAll(/(?<!url\()"((?:[^"\\]|\\.)*)"/g)].map(([, text]) => text.replace(/\\(.)/g, "$1")).join("");
}

// Lists each element's own text, and its whole text, since a search may highlight only a part of a fact.
function shownTexts() {
  const whole = new Map();
  const texts = [];
  speakers = [];
  const tooltips = [...document.querySelectorAll('[role="tooltip"], [class*="tooltip"]')].filter(isShown);
  for (const element of [...tooltips, ...survey().elements.reverse()]) {
    const [marker, before, after] = ["::marker", "::before", "::after"].map((part) => styledText(element, part));
    const children = [...childrenOf(element)];
    const own = children.map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : "")).join("");
    const inside = children.map((node) => whole.get(node) ?? node.innerText ?? node.data ?? "").join("");
    whole.set(element, marker + before + inside + after);
    const attributes = ["value", "placeholder", "alt"].map((name) => element[name]).filter((text) => typeof text === "string");
    const asOne = whole.get(element).length <= LONGEST_BLOCK ? whole.get(element) : "";
    const parts = [marker + before + own + after, ...attributes, tooltips.includes(element) ? element.innerText : ""];
    for (const text of new Set([...parts, asOne].filter(squeeze))) {
      speakers.push({ element, isOwn: parts.includes(text) });
      texts.push(text);
    }
  }
  return texts;
}

// The boxes of an element, and of text that overflows it.
function boxesOf(element) {
  const shown = element.getClientRects().length ? element : parentOf(element);
  const range = document.createRange();
  range.selectNodeContents(shown);
  return [...shown.getClientRects(), ...range.getClientRects()];
}

// Outlines the last control or the broken pictures, and paints over every filled field and the texts at these places in the list.
function mark(places, outline) {
  const outlined = { "": [], control: aimed ? [aimed.handle] : [], images: brokenImages(survey()) }[outline];
  if (outline === "images" && outlined.length) scrollBack = scrollByHand(outlined[0], "nearest");
  marks = document.createElement("div");
  marks.popover = "manual";
  marks.style.cssText = "all: initial; position: fixed; inset: 0; pointer-events: none";
  function paint(box, style) {
    const place = `left: ${box.left}px; top: ${box.top}px; width: ${box.width}px; height: ${box.height}px`;
    marks.appendChild(document.createElement("div")).style.cssText = `all: initial; position: fixed; ${place}; ${style}`;
  }
  const telling = places.map((place) => speakers[place]);
  const holdsAnother = (outer) => telling.some(({ element }) => element !== outer && isInside(element, outer));
  const innermost = telling.filter(({ element, isOwn }) => isOwn || !holdsAnother(element));
  const filled = survey().elements.filter((at) => /^(field|select)$/.test(kindOf(at)) && shownValue(at) !== "");
  const hidden = new Set([...filled, ...innermost.map(({ element }) => element)]);
  for (const element of hidden) {
    for (const box of boxesOf(element)) paint(box, "background: #444");
    // Text that a style adds may be placed anywhere, so it is faded out as well.
    for (const pseudoElement of ["::before", "::after", "::marker"]) {
      if (!styledText(element, pseudoElement)) continue;
      const unseen = { opacity: 0, color: "transparent" };
      fades.push(element.animate([unseen, unseen], { pseudoElement, duration: Infinity }));
    }
  }
  for (const element of outlined.filter((at) => at.isConnected)) {
    paint(element.getBoundingClientRect(), "outline: 3px solid #e0008a; outline-offset: 2px");
  }
  document.documentElement.append(marks);
  marks.showPopover();
}

function unmark() {
  marks?.remove();
  scrollBack?.();
  scrollBack = null;
  for (const fade of fades.splice(0)) fade.cancel();
}
