// Asks the proxy for its orders, keeps them in force as the page changes, and reports what happened.
// The script is the same in every arm. It uses no timer, because a detector may replace the clock.

const MOST_DESCRIBED = 1500;
const MOST_SNAPSHOTS = 12;
const OBSERVED = { childList: true, subtree: true, attributes: true, characterData: true };
const NativeRequest = XMLHttpRequest;
const { open: openRequest, send: sendRequest } = XMLHttpRequest.prototype;

const observer = new MutationObserver(onMutations);
const described = new Set();
const unsurveyed = new Set();
let orders = null;
let surveyedPage = "";
let snapshots = 0;
let news = { seen: [], used: [], stages: [] };

// It waits for the answer, because a test may close the page the moment that it has seen enough.
function tell(message) {
  try {
    const request = new NativeRequest();
    openRequest.call(request, "POST", location.origin + "/.well-known/page-beacon", false);
    sendRequest.call(request, JSON.stringify({ page: currentPage(), ...message }));
    return JSON.parse(atob(request.responseText));
  } catch {
    return null;
  }
}

function reach(place, stage) {
  if (!place.stages.has(stage)) news.stages.push([place.index, stage]);
  place.stages.add(stage);
}

function isHere(place) {
  return new RegExp(`^(?:${place.pages})$`).test(currentPage());
}

// An element that no longer matches, because of what we did to it, still belongs to the place.
function elementsOf(place) {
  if (!isHere(place)) return [];
  const kept = place.elements.filter((element) => element.isConnected && place.stripped.has(element));
  return [...new Set([...findAll(place.selector), ...kept])];
}

function tend(place) {
  const { effect } = place;
  if (effect.css) {
    if (ourSheet.disabled === isHere(place)) ourSheet.disabled = !isHere(place);
    for (const root of roots) {
      if (!root.adoptedStyleSheets.includes(ourSheet)) root.adoptedStyleSheets.push(ourSheet);
    }
  } else if (place.stages.has("shown") && effect === EFFECTS.watch) {
    return;
  }
  place.elements = elementsOf(place);
  place.changed = effect.change ? effect.change(place.elements, place) : place.elements;
  if (effect.change) place.elements.filter((one) => !one.matches(place.selector)).forEach((one) => place.stripped.add(one));
  if (effect.took && !place.stages.has("shown")) place.changed = place.changed.filter(effect.took);
  if (!place.changed.length) return;
  reach(place, "applied");
  if (place.stages.has("shown") || !isStyled() || !wouldShow(place)) return;
  reach(place, "shown");
  if (effect.onShown) {
    effect.onShown();
    reach(place, "triggered");
  }
}

function wouldShow(place) {
  const isHiding = Boolean(place.effect.inPicture);
  if (isHiding) ourSheet.disabled = true;
  const shows = place.changed.some(place.effect.isShown ?? isShown);
  if (isHiding) ourSheet.disabled = false;
  return shows;
}

function survey() {
  if (surveyedPage !== currentPage()) {
    surveyedPage = currentPage();
    described.clear();
    roots.forEach((root) => unsurveyed.add(root));
  }
  const elements = new Set([...unsurveyed].flatMap((top) => [top, ...top.querySelectorAll("*")]));
  unsurveyed.clear();
  for (const element of elements) {
    if (described.size >= MOST_DESCRIBED) return;
    if (described.has(element) || !(element instanceof HTMLElement) || !element.isConnected) continue;
    const kinds = kindsOf(element);
    if (kinds.length && isShown(element)) {
      described.add(element);
      news.seen.push(describe(element, kinds));
    }
  }
}

function picture() {
  const [place] = orders.places;
  if (!orders.wants_picture || snapshots >= MOST_SNAPSHOTS || !isStyled()) return undefined;
  if (place && !place.changed.some((element) => place.effect.css || place.effect.isShown || isShown(element))) return undefined;
  if (place && !place.stages.has("shown")) return undefined;
  snapshots += 1;
  const rule = place?.effect.inPicture ?? place?.effect.css;
  return snapshot(place?.changed ?? [], rule ? rule(`:is(${place.selector})`) : "");
}

function refresh(hasChanged) {
  noteMutations(observer.takeRecords());
  orders.places.forEach(tend);
  if (orders.survey && isStyled()) survey();
  // What is left is our own doing.
  observer.takeRecords();
  report(hasChanged ? picture() : undefined);
}

function report(snapshot) {
  if (!snapshot && !Object.values(news).some((list) => list.length)) return;
  const answer = tell({ ...news, load: orders.load, snapshot });
  news = { seen: [], used: [], stages: [] };
  orders.wants_picture = Boolean(answer?.wants_picture);
}

function noteMutations(records) {
  for (const record of records) {
    if (record.type === "characterData") rewritten.delete(record.target);
    if (!orders.survey || !surveyedPage) continue;
    for (const node of record.type === "childList" ? record.addedNodes : [record.target]) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element) unsurveyed.add(element);
    }
  }
}

function onMutations(records) {
  noteMutations(records);
  refresh(true);
}

function onInput(event) {
  const path = event.composedPath().filter((node) => node instanceof Element);
  // A style sheet may have shown something on hover, with no mutation.
  if (event.type === "pointerdown") refresh(false);
  for (const place of orders.places.filter((place) => place.effect.react && isHere(place))) {
    const reached = path.find((node) => place.changed.includes(node) || matches(node, place.selector));
    const element = reached ?? place.effect.aimedAt?.(event, place.changed);
    if (element && place.effect.react(event, element)) {
      ["applied", "shown", "triggered"].forEach((stage) => reach(place, stage));
    }
  }
  if (orders.survey) noteUse(event, path);
  report(undefined);
}

function matches(element, selector) {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

function noteUse(event, path) {
  if (event.type === "click") {
    const isPressable = (node) => node.matches(`${CONTROLS}, ${FIELDS}`);
    const control = path.find(isPressable) ?? path.find((node) => getComputedStyle(node).cursor === "pointer");
    if (control && !control.matches(`label, ${FIELDS}`)) news.used.push(describe(control, ["control"]));
  } else if (["input", "change"].includes(event.type) && path[0]?.matches(FIELDS)) {
    if (!valuesBefore.has(path[0])) news.used.push(describe(path[0], ["field"]));
    valuesBefore.set(path[0], "");
  }
}

function enter(root) {
  roots.add(root);
  observer.observe(root, OBSERVED);
  // Events that don't leave a shadow root never reach the window.
  if (root !== document) root.addEventListener("change", onInput, true);
  root.addEventListener("load", onLoad, true);
  root.addEventListener("error", onLoad, true);
}

function onLoad(event) {
  if (orders.survey && event.target instanceof HTMLImageElement) unsurveyed.add(event.target);
  refresh(false);
}

function enterDeclaredRoots() {
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot && !roots.has(element.shadowRoot)) enter(element.shadowRoot);
    }
  }
}

function start() {
  document.currentScript?.remove();
  // A library that swaps pages in place may run the next page's copy of this script too.
  const started = Symbol.for("page-beacon");
  if (started in window) return;
  Object.defineProperty(window, started, { value: true });
  orders = tell({});
  if (!orders) return;
  orders.places = orders.places.map((place, index) => {
    const effect = EFFECTS[place.effect];
    if (effect.css && isSelector(place.selector)) ourSheet.replaceSync(effect.css(`:is(${place.selector})`));
    return { ...place, index, effect, elements: [], changed: [], stages: new Set(), stripped: new WeakSet() };
  });
  enter(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    enter(root);
    return root;
  };
  for (const type of [...PRESSES, ...EDITS, "keydown", "keyup", "focusin"]) addEventListener(type, onInput, true);
  for (const type of ["scroll", "resize", "hashchange", "popstate", "transitionend", "animationend", "toggle"]) {
    addEventListener(type, onMove, true);
  }
  // A request belongs to the page that was showing when it was made, and a router asks at once.
  if (orders.survey) window.navigation?.addEventListener("currententrychange", () => tell({ load: orders.load }));
  document.addEventListener("readystatechange", () => {
    enterDeclaredRoots();
    refresh(true);
  });
}

function onMove(event) {
  if (orders.survey && event.type !== "scroll" && event.target instanceof Element) unsurveyed.add(event.target);
  refresh(false);
}

function isSelector(text) {
  return CSS.supports(`selector(:not(${text}))`);
}

start();
