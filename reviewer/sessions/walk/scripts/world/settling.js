// Waits for what an action sets off, and tells whether the page answered it.
// Times are on the page's own clock (see clock.js), in milliseconds, unless they are called real.

const WAIT = 2000;
const LONG_WAIT = 10000;
const PAUSE = 500;
// A timer may load something, which only the walker sees. So it gets a turn after this much time.
const TURN = 500;
const REAL_WAIT = 1000;
const REAL_LONG_WAIT = 10000;
// Just under the time after which an answer is slow.
const REAL_PATIENCE = 4500;
const REAL_DOUBT = 120;
const MOST_FRAMES = 6;
const LONG_ANIMATION = 1000;

let clockSays = { now: 0, due: null, anyDue: null, unseenEffects: 0, unfinished: { short: 0, drawing: 0, body: 0, stream: 0 } };
performance.addEventListener("clock-answers", (/** @type {CustomEvent} */ event) => {
  clockSays = JSON.parse(event.detail);
});
function clock(order = {}) {
  performance.dispatchEvent(new CustomEvent("walker-asks", { detail: JSON.stringify(order) }));
  return clockSays;
}

// This world's timers are the real ones.
const sleep = (time) => new Promise((resume) => setTimeout(resume, time));
const nextTask = () => scheduler.postTask(() => {}, { priority: "user-visible" });
async function nextFrame() {
  // A frame that is out of sight is never painted.
  if (window === top) await Promise.race([new Promise(requestAnimationFrame), sleep(REAL_WAIT)]);
  await nextTask();
}

let roots = [document];
let hasMutated = false;
const watcher = new MutationObserver(() => (hasMutated = true));
function takeMutated() {
  const taken = watcher.takeRecords().length > 0 || hasMutated;
  hasMutated = false;
  return taken;
}

function finishAnimations(until) {
  const endOf = (animation) => animation.effect?.getComputedTiming().endTime;
  const running = roots
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && Number.isFinite(endOf(animation)) && animation.playbackRate);
  // A message may fade in and out again in one long animation, so the page is read before that ends.
  const long = running.filter((animation) => until && endOf(animation) > LONG_ANIMATION);
  for (const animation of running) {
    if (long.includes(animation)) animation.currentTime = LONG_ANIMATION;
    else animation.finish();
  }
  if (long.length) compare(until);
  for (const animation of long) animation.finish();
  return running.length > 0;
}

function watchedSurvey() {
  const page = survey();
  roots = page.roots;
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const root of roots) watcher.observe(root, everything);
  return page;
}

// The action under way. A new document starts with its own loading, which has nothing to compare with.
let action = { number: 1, start: 0, before: null, answered: true };

// A new page that has waited this long with no sign of progress has stalled, if more of it comes later.
setTimeout(() => {
  const page = action.before || action.settled ? null : survey();
  if (page && !looksBusy(page)) action.stalledAt = page.substance;
}, REAL_PATIENCE);

const noteAnswer = () => (action.answered = true);
const noteStyle = () => action.unpressed?.push(survey());
const noteDownload = (event) => event.downloadRequest !== null && noteAnswer();
const noteFocus = () => takesKeys() && focused() !== aimed?.element && noteAnswer();
const countControls = (page) => page.elements.filter((element) => element.matches(CONTROLS)).length;

function scrollOffsets(page) {
  const scrolled = page.elements.filter((at) => (at.scrollTop || at.scrollLeft) && !FIELDS.has(at.localName));
  return scrolled.map((at) => `${at.scrollTop} ${at.scrollLeft}`).join();
}

// Notes how the page is just before an action. `earlier` is what the same control did last time.
async function begin(number, earlier, scrolled) {
  clock({ action: 0, skipTo: action.end && action.end + PAUSE });
  if (scrolled) await nextFrame();
  await nextTask();
  finishAnimations(null);
  const before = watchedSurvey();
  action = { number, start: clock({ action: number }).now, before, unpressed: [before], answered: false };
  action.requests = clockSays.requests;
  action.offsets = scrollOffsets(before);
  action.rules = aimed?.kind === "link" ? null : styleRules(roots);
  action.scrolledBy = scrollY;
  setTimeout(lookForProgress, REAL_PATIENCE, action);
  action.value = aimed && shownValue(aimed.element);
  if (earlier) {
    const parts = partsOf(before);
    const isThere = (part) => parts.has(part);
    action.resultShows = earlier.gained.length ? earlier.gained.every(isThere) : !earlier.lost.some(isThere);
  }
  // These answer too: the browser's note on a field that is wrong, a saved file, and a jump to a field.
  for (const root of roots) root.addEventListener("invalid", noteAnswer, true);
  window.navigation?.addEventListener("navigate", noteDownload);
  addEventListener("focusin", noteFocus, true);
  // Leaving a field often restyles it, which is no answer to the click that took the focus away.
  if (takesKeys()) addEventListener("pointerup", noteStyle, { capture: true, once: true });
}

// While an answer is awaited, tells the walker if the page shows that something is under way. It goes through
// a binding, since the walker can't ask a page that is being left.
async function lookForProgress(awaited) {
  // A spinner often waits a moment before it shows.
  for (let turn = 0; turn < 100 && action === awaited && clock().due !== null && clockSays.due <= action.start + 1000; turn++) {
    clock({ run: true });
    await nextTask();
  }
  if (action !== awaited) return;
  const page = compare(null);
  if (page.address !== action.before.address && !looksBusy(page)) action.stalledAt = page.substance;
  if (action.answered || hasLastingChange(page) || looksBusy(page)) globalThis["tellOfProgress"]("");
}

// Compares the page with how it was. A message that comes and goes still counts, so this runs often.
function compare(until) {
  const page = watchedSurvey();
  if (action.before) {
    const isRestyled = action.unpressed.every((earlier) => earlier.style !== page.style);
    if (!action.answered && (isRestyled || page.substance !== action.before.substance)) {
      action.answered = true;
      action.silence = clock().now - action.start + (action.waited ?? 0);
    }
  }
  if (until && holds(page, until).every(Boolean)) action.metAt = page.address;
  return page;
}

// Runs the timers that are due by `end`, and tells whether it got through them in this turn.
async function runTimers(end, until) {
  const { requests, due: first } = clock();
  while (clock().due !== null && clockSays.due <= end) {
    if (clockSays.due > first + TURN || clockSays.requests > requests) return false;
    const isLongWait = clockSays.due - clockSays.now > 100;
    if (isLongWait && takeMutated()) compare(until);
    clock({ run: true });
    await nextTask();
  }
  return clockSays.requests === requests;
}

// Whether the action's work is still worth waiting for. A stream may never end, so it is awaited only while
// the page has nothing to show, and for a moment after each thing that it does show.
function isWorking(page) {
  const { short, drawing, body, stream } = clock().unfinished;
  const waited = action.waited ?? 0;
  if (waited >= REAL_LONG_WAIT) return false;
  if (body || (short && waited < REAL_WAIT) || (drawing && waited < 3 * REAL_WAIT)) return true;
  if (!stream || action.metAt === page?.address) return false;
  return !action.answered || (action.before && (waited < (action.shownAt ?? 0) + REAL_WAIT || looksBusy(page)));
}

// Waits in real time, and runs only the timers that are about due. It gives false if a request begins.
async function finishWork(until) {
  const hasWork = () => Object.values(clock().unfinished).some(Boolean);
  let page = hasWork() ? compare(until) : null;
  const { requests } = clockSays;
  while (page && isWorking(page)) {
    const from = performance.now();
    await sleep(4);
    action.waited = (action.waited ?? 0) + performance.now() - from;
    if (clock().requests > requests) return false;
    if (clockSays.due !== null && clockSays.due <= clockSays.now + 20 && clockSays.due <= action.start + WAIT) clock({ run: true });
    if (takeMutated()) {
      page = compare(until);
      action.shownAt = action.waited;
    }
  }
  return true;
}

// Lets the page run until `end`. It returns the page once that is still, or null to be called again.
async function becomeStill(end, until) {
  const isDue = () => clock().due !== null && clockSays.due <= end;
  const { requests } = clock();
  for (let frames = 1; ; frames++) {
    if (!(await finishWork(until))) return null;
    finishAnimations(until);
    await nextTask();
    takeMutated();
    const page = compare(until);
    // No time may pass while a request is open, or its time limit would strike.
    if (clock().requests > requests) return null;
    if (isDue()) {
      if (!(await runTimers(end, until)) || frames > 1) return null;
      continue;
    }
    await nextFrame();
    const isStirring = finishAnimations(until) || takeMutated();
    if (isDue() || isWorking(page)) {
      if (frames >= MOST_FRAMES) return isDue() ? null : page;
    } else if (!isStirring) return page;
    else if (frames >= MOST_FRAMES) return compare(until);
  }
}

function effectOn(page) {
  const stalled = (action.stalledAt ?? page.substance) !== page.substance;
  if (!action.before) return { answered: true, stalled };
  const [before, after] = [partsOf(action.before), partsOf(page)];
  const field = aimed?.element.isConnected ? aimed.element : focused();
  const value = field ? shownValue(field) : "";
  return {
    answered: action.answered,
    stalled,
    jumped_to_top: hasJumpedToTop(),
    unfinished: Object.values(clockSays.unfinished).some(Boolean),
    silent_ms: action.silence ?? 0,
    result_shows: Boolean(action.resultShows) || hasReloaded(),
    // A field that turns its text into a tag, opens a picker or goes away is empty, but has answered.
    took_value:
      (value !== "" && (value !== action.value || value.length === field.maxLength)) ||
      (action.answered && (!aimed?.element.isConnected || !isShown(aimed.element) || aimed.element.readOnly)) ||
      countControls(page) > countControls(action.before),
    gained: [...after].filter((part) => !before.has(part)).slice(0, 20),
    lost: [...before].filter((part) => !after.has(part)).slice(0, 20),
  };
}

// The page fetched its data and drew it again, as after "Refresh" when nothing is new.
const hasReloaded = () => clockSays.requests > action.requests && action.before.elements.some((at) => !at.isConnected);

// Any link to "#" does this, however dead its script is.
const hasJumpedToTop = () => aimed?.element.getAttribute("href") === "#" && action.scrolledBy > 0 && scrollY === 0;

// What counts as an answer only if it lasts. Any control may look pressed for a moment.
function hasLastingChange(page) {
  return (
    action.unpressed.every((earlier) => earlier.ownStyle !== page.ownStyle) ||
    (scrollOffsets(page) !== action.offsets && !hasJumpedToTop()) ||
    (action.rules && isRestyledByRules(page, action.rules)) ||
    (getSelection()?.toString() && !takesKeys())
  );
}

// The first half of a step: only the action's own timers run.
async function settle(order) {
  action.end ??= action.start + WAIT;
  const page = await becomeStill(action.end, order.untils[0]);
  if (!page) return null;
  if (!action.answered && (clockSays.unseenEffects || hasLastingChange(page))) action.answered = true;
  const isAwaited = () => !action.answered || (action.metAt !== page.address && looksBusy(page));
  if (clockSays.due !== null && clockSays.due <= action.start + LONG_WAIT && isAwaited()) {
    action.end = Math.min(clockSays.due + TURN, action.start + LONG_WAIT);
    return null;
  }
  if (!action.answered && order.doubt && !action.doubted) {
    action.doubted = true;
    // Text that is edited in place, or an icon, may want a double click.
    if (aimed && !aimed.element.matches("a, button, input, summary")) {
      aimed.handle.dispatchEvent(new MouseEvent("dblclick", { bubbles: true, composed: true, detail: 2 }));
    }
    await sleep(REAL_DOUBT);
    return null;
  }
  action.settled = { page, answered: action.answered };
  // Most pages have no other timers, and then there is nothing to pause for.
  const isIdle = !order.pause && (clockSays.anyDue === null || clockSays.anyDue > action.end + PAUSE);
  return { effect: effectOn(page), sight: isIdle ? sight(page, order) : null };
}

function newParts(earlier, later) {
  const known = new Set(exactPartsOf(earlier));
  return exactPartsOf(later)
    .filter((part) => !known.has(part))
    .map(withoutDigits);
}

// The second half: the persona pauses, and the timers that were held catch up.
async function pause(order) {
  action.end ??= action.start + WAIT;
  clock({ action: 0, skipTo: action.end });
  const end = action.end + (order.pause ?? PAUSE) + (action.paused ? WAIT + PAUSE : 0);
  const page = await becomeStill(end, order.untils[0]);
  if (!page) return null;
  // Some pages show a click's result from a loop that was already running. A clock, unlike such a
  // result, changes the same things in a second pause too.
  const isSuspect = order.doubt && action.settled && !action.settled.answered;
  const appeared = isSuspect ? newParts(action.settled.page, action.paused ?? page) : [];
  if (appeared.length && !action.paused) {
    action.paused = page;
    return null;
  }
  const ticking = appeared.length ? newParts(action.paused, page) : [];
  clock({ skipTo: end });
  return { late: appeared.some((part) => !ticking.includes(part)), sight: sight(page, order) };
}

// Scrolls to the end a screen at a time, so that whatever appears on the way does.
async function scrollDown() {
  for (let screens = 0; screens < 20 && canScroll(); screens++) {
    scrollBy({ top: innerHeight * 0.9, behavior: "instant" });
    await nextFrame();
  }
}

function sight(page, order) {
  const held = order.untils.map((until) => holds(page, until));
  if (action.metAt === page.address) held[0] = [true, true];
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return {
    address: location.href,
    title: document.title,
    heading: headingOf(page),
    shows_error: errorsIn(document).length > 0,
    broken_images: brokenImages(page).slice(0, 20).map((image) => ({ address: image.currentSrc, markup: identify({ element: image, name: image.alt }) })),
    text: order.text ? page.texts.join(" ").slice(0, 8000) : "",
    look: hash([...partsOf(page)].sort().join()),
    status: load?.responseStatus ?? 0,
    can_go_back: window.navigation?.canGoBack ?? false,
    can_scroll: canScroll(),
    held,
    controls: listControls(page, order.avoid),
  };
}

globalThis.walker = {
  aim,
  begin,
  choose,
  hasFocus,
  invalidSelectors,
  mark,
  pause,
  scrollDown,
  settle,
  shownTexts,
  showsFrame,
  takesKeys,
  throughFrame,
  unmark,
};
