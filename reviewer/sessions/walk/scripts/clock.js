// Runs in the page's own world, before its scripts, with `seed` defined. It seeds Math.random, and takes
// over the timers: they run only when the walker says so, which makes a session quick and repeatable.
// It keeps every built-in that it needs, because a polyfill may replace them later.
const { apply, construct, defineProperty } = Reflect;
const { max, imul } = Math;
const { parse, stringify } = JSON;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const { CustomEvent: Message, reportError: report, eval: evaluate, performance: channel, setTimeout: realTimeout } = window;

let randomState = 0;
function reseed(text) {
  randomState = 2166136261;
  for (let i = 0; i < text.length; i++) randomState = imul(randomState ^ text.charCodeAt(i), 16777619);
}
Math.random = function random() {
  let bits = (randomState = (randomState + 0x9e3779b9) | 0);
  bits = imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
};
reseed(`${seed} ${location.pathname} ${history.length}`);

// The date is the real one plus the time skipped, so cookies last and a debounce sees its wait go by.
let now = 0;
const realDate = Date.now;
const realElapsed = channel.now.bind(channel);
Date.now = () => realDate() + now;
channel.now = () => realElapsed() + now;
window.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (Real, parts, kind) => construct(Real, parts.length ? parts : [realDate() + now], kind),
});

// A timer belongs to the action during which it was set. Loading the document is the first action.
const timers = Object.create(null);
let lastId = 0;
let action = 1;
let nested = false;

function schedule(callback, delay, parts, repeats) {
  const wait = max(delay | 0, repeats || nested ? 4 : 0);
  timers[++lastId] = { id: lastId, callback, parts, due: now + wait, period: repeats && wait, action };
  return lastId;
}
window.setTimeout = (callback, delay, ...parts) => schedule(callback, delay, () => parts, false);
window.setInterval = (callback, delay, ...parts) => schedule(callback, delay, () => parts, true);
window.requestAnimationFrame = (callback) =>
  schedule(callback, 16 - (now % 16), () => [realElapsed() + now], false);
window.requestIdleCallback = (callback) =>
  schedule(callback, 16, () => [{ didTimeout: false, timeRemaining: () => 50 }], false);
for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame", "cancelIdleCallback"]) {
  window[name] = (id) => void delete timers[id];
}

// During an action the timers of earlier ones are held, so a ticking clock can't pass for an answer.
function nextTimer(owner) {
  let first = null;
  for (const id in timers) {
    const timer = timers[id];
    if ((!owner || timer.action === owner) && (first === null || timer.due < first.due)) first = timer;
  }
  return first;
}

function run(timer) {
  now = max(now, timer.due);
  if (timer.period) timer.due = (timer.period < 100 ? now : timer.due) + timer.period;
  else delete timers[timer.id];
  nested = true;
  try {
    if (typeof timer.callback === "function") apply(timer.callback, window, timer.parts());
    else evaluate(`${timer.callback}`);
  } catch (error) {
    report(error);
  }
}

// Makes a method return what `change` makes of its result.
function wrap(owner, name, change) {
  const original = owner?.[name];
  if (typeof original !== "function") return;
  const value = new Proxy(original, {
    apply: (target, self, parts) => change(apply(target, self, parts), self, parts),
  });
  defineProperty(owner, name, { value, writable: true, configurable: true });
}
const after = (owner, name, note) => wrap(owner, name, (result, self, parts) => (note(result, self, parts), result));

// These answer a click with nothing to see in the document.
let unseenEffects = 0;
for (const [kind, ...names] of [
  ["HTMLMediaElement", "play", "pause"],
  ["AudioScheduledSourceNode", "start"],
  ["AudioBufferSourceNode", "start"],
  ["SpeechSynthesis", "speak"],
  ["Clipboard", "write", "writeText"],
  ["Document", "execCommand", "exitFullscreen"],
  ["Navigator", "share"],
  ["Element", "requestFullscreen"],
  ["HTMLInputElement", "showPicker", "select"],
  ["Geolocation", "getCurrentPosition"],
  ["MediaDevices", "getUserMedia"],
]) {
  for (const name of names) after(window[kind]?.prototype, name, () => unseenEffects++);
}
for (const name of ["showOpenFilePicker", "showSaveFilePicker"]) after(window, name, () => unseenEffects++);
after(window.Notification, "requestPermission", () => unseenEffects++);
// A router does this when a link leads to the page that is showing.
for (const name of ["pushState", "replaceState"]) after(History.prototype, name, () => unseenEffects++);
window.print = () => void unseenEffects++;

let requests = 0;
after(window, "fetch", () => requests++);
after(XMLHttpRequest.prototype, "send", (_, request) => request.readyState < 4 && requests++);

// Work that the network log doesn't show, and that the walker must wait for all the same. Each piece is
// "short", or "drawing", or the "body" of an answer, or a "stream" that may never end. It belongs to the
// action that began it.
const works = Object.create(null);
function startWork(kind) {
  const id = ++lastId;
  if (action) works[id] = { kind, action };
  return () => void delete works[id];
}
function waitFor(kind, target, ...endings) {
  const end = startWork(kind);
  for (const ending of endings) apply(listen, target, [ending, end]);
}
const { then } = Promise.prototype;

// Like `after`, for a method that returns a promise. The page gets one of its own, so that a rejection that
// it doesn't handle is still reported.
function awaiting(kind, owner, name) {
  wrap(owner, name, (result) => {
    const end = startWork(kind);
    const passOn = (value) => (end(), value);
    const fail = (error) => {
      end();
      throw error;
    };
    return apply(then, result, [passOn, fail]);
  });
}

after(window.IDBFactory?.prototype, "open", (request) => waitFor("short", request, "success", "error", "blocked"));
after(window.IDBDatabase?.prototype, "transaction", (work) => waitFor("short", work, "complete", "abort"));
after(window.Worker?.prototype, "postMessage", (_, worker) => waitFor("short", worker, "message", "error"));
after(window.WebSocket?.prototype, "send", (_, socket) => waitFor("short", socket, "message", "close"));
// React draws a large change in slices, and sends itself a message for each next one.
after(MessagePort.prototype, "postMessage", () => apply(realTimeout, window, [startWork("drawing"), 4]));
after(window.ServiceWorker?.prototype, "postMessage", () => waitFor("short", navigator.serviceWorker, "message"));
wrap(window.ServiceWorkerContainer?.prototype, "register", (registering) => {
  const end = startWork("body");
  const untilActive = (registration) => {
    const worker = registration.installing;
    if (worker) apply(listen, worker, ["statechange", () => /activated|redundant/.test(worker.state) && end()]);
    else end();
  };
  apply(then, registering, [untilActive, end]);
  return registering;
});
for (const name of ["text", "json", "blob", "arrayBuffer", "bytes", "formData"]) awaiting("body", Response.prototype, name);
awaiting("stream", ReadableStreamDefaultReader.prototype, "read");
awaiting("stream", ReadableStream.prototype, "pipeTo");
awaiting("stream", Object.getPrototypeOf(new ReadableStream().values()), "next");
for (const name of ["EventSource", "WebSocket"]) {
  const opening = (Real, parts, kind) => {
    const source = construct(Real, parts, kind);
    const end = startWork("stream");
    wrap(source, "close", end);
    apply(listen, source, ["error", end]);
    apply(listen, source, ["close", end]);
    return source;
  };
  defineProperty(window, name, { value: new Proxy(window[name], { construct: opening }) });
}

// The elements that have begun to listen for presses, and that the walker hasn't been told of yet.
let listeners = [];
const noteListener = (target) => target?.nodeType === 1 && (listeners[listeners.length] = target);
after(EventTarget.prototype, "addEventListener", (_, target, [type]) => {
  if (type === "click" || type === "mousedown" || type === "pointerdown") noteListener(target);
});
// React listens at its root, but also sets this on each element that has a handler.
const { set: setOnclick } = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "onclick");
defineProperty(HTMLElement.prototype, "onclick", {
  set(handler) {
    apply(setOnclick, this, [handler]);
    if (handler) noteListener(this);
  },
});
function tellOfListeners() {
  const untold = listeners;
  listeners = [];
  for (let i = 0; i < untold.length; i++) {
    const target = untold[i];
    if (target.isConnected) apply(dispatch, target, [new Message("clock-points", { composed: true })]);
    else if (untold.length - i < 5000) noteListener(target);
  }
}

// A person sees into a closed shadow root, so the walker must too.
Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply: (attach, host, [options]) => apply(attach, host, [{ ...options, mode: "open" }]),
});

// The walker's script is in a world of its own. The two share only the DOM, and so talk through events.
apply(listen, channel, [
  "walker-asks",
  (/** @type {CustomEvent} */ event) => {
    const order = parse(event.detail);
    nested = false;
    if (order.action !== undefined) action = order.action;
    if (order.action) {
      reseed(`${seed} ${order.action}`);
      unseenEffects = 0;
    }
    if (order.skipTo) now = max(now, order.skipTo);
    const timer = order.run ? nextTimer(action) : null;
    if (timer) run(timer);
    const due = nextTimer(action)?.due ?? null;
    const anyDue = nextTimer(0)?.due ?? null;
    if (order.listeners) tellOfListeners();
    const unfinished = { short: 0, drawing: 0, body: 0, stream: 0 };
    for (const id in works) if (works[id].action === action) unfinished[works[id].kind]++;
    const detail = stringify({ now, due, anyDue, requests, unseenEffects, unfinished });
    apply(dispatch, channel, [new Message("clock-answers", { detail })]);
  },
]);
