// Whether the mouse can get to a control, and where to put it.

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
];

function topmostAt(x, y) {
  let top = document.elementFromPoint(x, y);
  while (top?.shadowRoot) {
    const inner = top.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === top) break;
    top = inner;
  }
  return top;
}

function* spotsOn(element) {
  const boxes = [element, ...elementsIn(element)]
    .slice(0, 4)
    .flatMap((at) => [...at.getClientRects()].slice(0, 3));
  for (const box of boxes) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left <= 1 || bottom - top <= 1) continue;
    for (const [across, down] of SPOTS) yield [left + (right - left) * across, top + (bottom - top) * down];
  }
}

// Whether a click that lands on `top` goes to the element, and not to something over it or to a control in it.
function goesTo(top, element) {
  const taker = closest(top, (at) => at === element || at.matches(CONTROLS) || at.control === element);
  if (taker === element || taker?.control === element || (taker && element.control === taker)) return true;
  // Text that is slotted into a control is reported as its shadow host.
  return Boolean(top.shadowRoot) && isInside(element, top) && element.querySelector("slot") !== null;
}

function pointOn(element, anywhere = false) {
  for (const [x, y] of spotsOn(element)) {
    const top = topmostAt(x, y);
    if (top && (anywhere ? isInside(top, element) : goesTo(top, element))) return [x, y];
  }
  return null;
}

const isPinned = (element) => /fixed|sticky/.test(getComputedStyle(element).position);

function scrollsByHand(element) {
  const { overflowX, overflowY } = getComputedStyle(element);
  const overflows = element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  return overflows && /auto|scroll/.test(overflowX + overflowY);
}

// Tells which controls are plainly covered, and which float over others. It never scrolls, because that
// closes open menus. So a control that scrolling might free is given the doubt until it is aimed at.
function judgeCover(handles) {
  const layers = new Set();
  let backdrop = document.querySelector(":modal");
  const covered = handles.map((handle) => {
    const [spot] = spotsOn(handle);
    if (!spot) return null;
    if (pointOn(handle, true) || pointOn(handle)) return false;
    const top = topmostAt(...spot);
    const layer = top && closest(top, isPinned);
    // A person would press it. The clear backdrop of an open menu is another matter.
    if (!layer?.querySelector(CONTROLS) && looksFree(handle, ...spot)) return false;
    if (!layer || isInside(handle, layer)) return !closest(parentOf(handle), scrollsByHand);
    layers.add(layer);
    const { width, height } = layer.getBoundingClientRect();
    if (width * height < 0.9 * innerWidth * innerHeight) return false;
    backdrop ??= layer;
    return true;
  });
  const isLayer = (at) =>
    layers.has(at) || at.matches('dialog, [role$="dialog"]') || (backdrop && isPinned(at));
  return handles.map((handle, index) => {
    const floats = closest(handle, isLayer) !== null;
    return { floats, covered: covered[index] ?? (backdrop !== null && !floats) };
  });
}

const isLocked = (overflow) => overflow === "hidden" || overflow === "clip";

// The window scrolls by the root's style, or by the body's if the root has none.
function windowStyle() {
  const style = getComputedStyle(document.documentElement);
  return style.overflow === "visible" && document.body ? getComputedStyle(document.body) : style;
}

function canScroll() {
  const below = (document.scrollingElement?.scrollHeight ?? 0) - scrollY - innerHeight;
  return below > 50 && !isLocked(windowStyle().overflowY);
}

// Scrolls towards the element as far as a person could, and returns a function that scrolls back.
function scrollByHand(element, block) {
  const root = document.scrollingElement ?? document.documentElement;
  const positions = [];
  for (let at = parentOf(element); at; at = parentOf(at)) positions.push([at, at.scrollLeft, at.scrollTop]);
  function isForced([at, left, top]) {
    const style = at === root ? windowStyle() : getComputedStyle(at);
    return (
      (at.scrollLeft !== left && isLocked(style.overflowX)) ||
      (at.scrollTop !== top && isLocked(style.overflowY))
    );
  }
  const restore = ([at, left, top]) => at.scrollTo({ left, top, behavior: "instant" });
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  // A script can scroll a box whose overflow is hidden, but a person can't.
  positions.filter(isForced).forEach(restore);
  return () => positions.forEach(restore);
}

// Returns a point on the element, scrolling if need be, or null if there is no way.
function reach(element, anywhere = false) {
  const inPlace = pointOn(element, anywhere);
  if (inPlace && window === top) return inPlace;
  for (const block of ["center", "start", "end"]) {
    const restore = scrollByHand(element, block);
    const point = pointOn(element, anywhere);
    if (point) return point;
    restore();
  }
  return null;
}

let aimed = null;

function aim(number) {
  // What the mouse sets off on its way is no part of the last action, or of the next.
  clock({ action: 0 });
  const control = listed[number];
  if (!control?.handle.isConnected || control.avoided) return null;
  const { handle, kind } = control;
  const scrolledFrom = handle.getBoundingClientRect().top;
  const point = reach(handle, kind === "hover");
  const isPlain = kind !== "hover" && !control.guessed && isShown(handle);
  const way = point ? { point } : isPlain && obstacleTo(handle);
  if (!way) return null;
  const under = topmostAt(...way.point);
  if (kind !== "hover" && listed.some((other) => other.avoided && isInside(under, other.handle))) return null;
  aimed = control;
  const form_shows_error = kind === "button" && showsError(control.element);
  const scrolled = handle.getBoundingClientRect().top !== scrolledFrom;
  return { ...way, scrolled, form_shows_error, markup: identify(control) };
}

// Carries a point in a frame over to this document, or gives null if the frame is covered there.
function throughFrame(frame, [x, y]) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth;
  const point = [
    box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
    box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * scale,
  ];
  return topmostAt(...point) === frame ? point : null;
}

const showsFrame = (frame) => isShown(frame) && hasSize(frame);

function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

const hasFocus = () => isInside(focused(), aimed.element) || !aimed.element.isConnected;
const takesKeys = () => Boolean(focused()) && kindOf(focused()) === "field";

// A native menu or slider is drawn outside the page, so it is set here, with the events that it would send.
function choose(choice) {
  const { element } = aimed;
  element.focus();
  if (element.localName === "select") element.options[choice].selected = true;
  else element.value = choice;
  for (const type of ["input", "change"])
    element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}
