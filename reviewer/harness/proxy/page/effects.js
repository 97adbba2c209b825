// What can be done to a place. An effect has some of these parts:
//   css, took     a rule for the place, and whether it holds for an element
//   change        alters the elements, and gives those in which it took effect
//   react         answers an event in one of them, and tells whether that triggered the defect
//   aimedAt       finds the one that an event was meant for, although it never got there
//   onShown       runs when the place first shows, and so triggers the defect
//   inPicture     the rule to use in a picture, where the place must keep its room to be outlined

const PHONE = "(max-width: 600px), (max-device-width: 600px)";
const PRESSES = ["pointerdown", "mousedown", "touchstart", "pointerup", "mouseup", "touchend", "click", "dblclick"];
const EDITS = ["beforeinput", "input", "change"];
const FAINT = "rgba(128, 128, 128, 0.3)";
const ourSheet = new CSSStyleSheet();

// The text nodes that hold what we wrote. A node leaves when the app writes to it again.
const rewritten = new WeakSet();
const valuesBefore = new WeakMap();
const covers = new Map();
const standIns = new Map();
const withStandIns = new WeakSet();
let duplicate = null;

function rewriteText(nodes, rewrite) {
  if (!nodes.length) return false;
  if (nodes.every((node) => rewritten.has(node))) return true;
  nodes.forEach((node, index) => {
    if (!rewritten.has(node)) node.nodeValue = rewrite(node.nodeValue, index);
    rewritten.add(node);
  });
  return true;
}

function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

// Tells whether the element has lost any of these attributes to us, now or before.
function strip(element, names, place) {
  names.filter((name) => element.getAttribute(name)).forEach(() => place.stripped.add(element));
  names.forEach((name) => element.removeAttribute(name));
  return place.stripped.has(element);
}

// The control also takes no pointer events, so no press gets in between a scroll and this.
function cover(elements) {
  for (const [element, layer] of covers) {
    if (!elements.includes(element)) layer.remove();
  }
  for (const element of elements) {
    const layer = covers.get(element) ?? document.createElement("div");
    covers.set(element, layer);
    const box = element.getBoundingClientRect();
    const stack = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    // A layer over a control that is itself under a dialog would block the dialog.
    if (!box.width || !stack.find((other) => other !== layer)?.contains(element)) {
      layer.remove();
      continue;
    }
    const area = `left: ${box.x}px; top: ${box.y}px; width: ${box.width}px; height: ${box.height}px`;
    if (layer.isConnected && valuesBefore.get(layer) === area) continue;
    valuesBefore.set(layer, area);
    layer.style.cssText = `position: fixed; z-index: 2147483647; ${area}`;
    document.documentElement.append(layer);
  }
  return elements.filter((element) => getComputedStyle(element).pointerEvents === "none");
}

function isOver({ clientX: x, clientY: y }, box) {
  return x > box.left && x < box.right && y > box.top && y < box.bottom;
}

// A place may name the rows, or the list that holds them.
function firstRow(elements) {
  const rowsIn = (element) => (element.matches("ul, ol, table, tbody") ? [...element.querySelectorAll(ROWS)] : [element]);
  const isHeading = (row) => row.localName === "tr" && !row.querySelector("td");
  const row = elements.flatMap(rowsIn).find((row) => row !== duplicate?.copy && row.isConnected && !isHeading(row));
  const isParsed = document.readyState !== "loading" || row?.nextElementSibling;
  return isParsed ? row : undefined;
}

// A hidden row would still be counted by a test, so it has to go. The framework that owns it still
// moves and removes it, so a comment stands in for it in those calls.
function dropRow(elements) {
  for (const mark of standIns.values()) {
    if (mark.isConnected) return [mark.parentElement];
  }
  const row = firstRow(elements);
  if (!row) return [];
  const parent = row.parentElement;
  const mark = document.createComment("");
  row.replaceWith(mark);
  standIns.set(row, mark);
  for (const name of ["parentNode", "nextSibling"]) {
    Object.defineProperty(row, name, { get: () => mark[name], configurable: true });
  }
  for (const name of ["remove", "before", "after", "replaceWith"]) row[name] = mark[name].bind(mark);
  if (!withStandIns.has(parent)) {
    withStandIns.add(parent);
    for (const name of ["appendChild", "insertBefore", "removeChild", "replaceChild"]) {
      parent[name] = (...nodes) => {
        Node.prototype[name].apply(parent, nodes.map((node) => standIns.get(node) ?? node));
        return name === "replaceChild" ? nodes[1] : nodes[0];
      };
    }
  }
  return [parent];
}

function duplicateRow(elements) {
  const row = firstRow(elements);
  if (duplicate && !(row?.nextSibling === duplicate.copy && row.isEqualNode(duplicate.copy))) {
    duplicate.copy.remove();
    duplicate = null;
  }
  if (row && !duplicate) {
    duplicate = { copy: row.cloneNode(true) };
    row.after(duplicate.copy);
  }
  return duplicate ? [duplicate.copy] : [];
}

function throwError() {
  reportError(new TypeError("Cannot read properties of undefined (reading 'id')"));
}

function each(change) {
  return (elements, place) => elements.filter((element) => change(element, place));
}

const EFFECTS = {
  // In a pilot, a place is only watched.
  watch: { react: (event) => ["click", "input", "change"].includes(event.type) },
  swallow: {
    react(event) {
      const isKey = event.type.startsWith("key") && ["Enter", " "].includes(event.key);
      if (!isKey && !PRESSES.includes(event.type)) return false;
      event.stopImmediatePropagation();
      if (event.type === "click") event.preventDefault();
      return true;
    },
  },
  cover: {
    css: (place) => `${place}, ${place} * { pointer-events: none !important }`,
    change: cover,
    aimedAt: (event, controls) => controls.find((control) => isOver(event, control.getBoundingClientRect())),
    react: (event) => PRESSES.includes(event.type),
  },
  hide: {
    css: (place) => `${place} { display: none !important }`,
    took: (element) => getComputedStyle(element).display === "none",
    inPicture: (place) => `${place} { opacity: 0 !important }`,
  },
  freeze: {
    change: each((field) => valuesBefore.has(field) || valuesBefore.set(field, field.value)),
    react(event, field) {
      if (event.type === "focusin") valuesBefore.set(field, field.value);
      if (!EDITS.includes(event.type)) return false;
      event.stopImmediatePropagation();
      event.preventDefault();
      if (event.type !== "beforeinput") field.value = valuesBefore.get(field) ?? "";
      return true;
    },
  },
  relink: {
    change: each((link, place) => {
      if (link.hasAttribute("href")) setAttribute(link, "href", place.value);
      return link.hasAttribute("href");
    }),
    // A router would follow its own copy of the address.
    react(event) {
      if (event.type === "click") event.stopImmediatePropagation();
      return event.type === "click";
    },
  },
  reword: {
    change: each((element, place) => rewriteText(textNodes(element), (_, index) => (index ? " " : place.value))),
  },
  renumber: {
    change: each((element) => {
      const nodes = textNodes(element).filter((node) => /\d/.test(node.nodeValue));
      const other = (digit) => String(digit === "9" ? 8 : Number(digit) + 1);
      return rewriteText(nodes.slice(0, 1), (text) => text.replace(/\d/, other));
    }),
  },
  drop: { change: dropRow, isShown: (list) => list.checkVisibility() },
  repeat: { change: duplicateRow },
  unload: {
    change: each((image) => {
      if (!image.matches("img")) return false;
      const sources = image.parentElement?.matches("picture") ? [...image.parentElement.children] : [image];
      sources.forEach((source) => source.removeAttribute("srcset"));
      setAttribute(image, "src", "/images/moved/picture.png");
      return !image.naturalWidth;
    }),
    isShown: (image) => image.checkVisibility({ visibilityProperty: true }),
  },
  throwOnPress: {
    react(event) {
      if (event.type === "click") throwError();
      return event.type === "click";
    },
  },
  throwOnLoad: { onShown: throwError, isShown: () => true },
  unlabel: {
    change: each((element, place) => {
      for (const label of [...(element.labels ?? [])]) {
        label.setAttribute("for", "");
        place.stripped.add(element);
      }
      return strip(element, ["aria-label", "aria-labelledby", "title", "placeholder"], place);
    }),
  },
  undescribe: { change: each((image, place) => strip(image, ["alt", "aria-label", "title"], place)) },
  fade: {
    css: (place) => `${place}, ${place} * { color: ${FAINT} !important; transition: none !important }`,
    took: (element) => getComputedStyle(element).color === FAINT,
  },
  // Nothing can scroll to the left of a page.
  shift: {
    css: (place) => `@media ${PHONE} { ${place} { position: relative !important; left: -300vw !important } }`,
    took: (element) => element.getBoundingClientRect().right + scrollX < 0,
    inPicture: (place) => `${place} { opacity: 0 !important }`,
  },
};
