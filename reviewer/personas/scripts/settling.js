// Waits for what an action sets off, and tells whether the page answered it.
// Times are on the page's own clock (see clock.js), in milliseconds, unless they are called real.

const WAIT = 2000;
const LONG_WAIT = 10000;
const PAUSE = 500;
// A timer may start a request, which only the walker sees. So it gets a turn after this much time.
const TURN = 100;
const REAL_WAIT = 1000;
const REAL_DOUBT = 120;
const MOST_FRAMES = 6;

let clockSays = { now: 0, due: null, anyDue: null, unseenEffects: 0, unfinished: 0 };
performance.addEventListener("clock-answers", (event) => (clockSays = JSON.parse(event.detail)));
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
let mutated = new Set();
const watcher = new MutationObserver((records) => records.forEach((record) => mutated.add(record.target)));
function takeMutated() {
  const taken = mutated;
  for (const record of watcher.takeRecords()) taken.add(record.target);
  mutated = new Set();
  return taken;
}

function finishAnimations() {
  let finished = false;
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (animation.playState === "running" && ends && animation.playbackRate) {
      animation.finish();
      finished = true;
    }
  }
  return finished;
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
let unfinishedForGood = 0;
const noteAnswer = () => (action.answered = true);

function scrollOffsets(page) {
  const scrolled = page.elements.filter((at) => (at.scrollTop || at.scrollLeft) && !FIELDS.has(at.localName));
  return scrolled.map((at) => `${at.scrollTop} ${at.scrollLeft}`).join();
}

// Notes how the page is just before an action. `earlier` is what the same control did last time.
async function begin(number, earlier, scrolled) {
  clock({ action: 0, skipTo: action.end && action.end + PAUSE });
  if (scrolled) await nextFrame();
  await nextTask();
  finishAnimations();
  const before = watchedSurvey();
  takeMutated();
  action = { number, start: clock({ action: number }).now, before, offsets: scrollOffsets(before), answered: false };
  action.styles = [before.style];
  action.focus = focused();
  action.value = aimed && valueOf(aimed.element);
  if (earlier) {
    const parts = partsOf(before);
    const { gained, lost } = earlier;
    action.answered = gained.length ? gained.every((part) => parts.has(part)) : !lost.some((part) => parts.has(part));
  }
  // The browser itself answers these: with a note on a field that is wrong, or by saving a file.
  for (const root of roots) root.addEventListener("invalid", noteAnswer, true);
  window.navigation?.addEventListener("navigate", noteDownload);
  // Leaving a field often restyles it, which is no answer to the click that took the focus away.
  if (FIELDS.has(action.focus?.localName)) addEventListener("pointerup", noteStyle, { capture: true, once: true });
}
const noteStyle = () => action.styles?.push(survey().style);
const noteDownload = (event) => event.downloadRequest !== null && noteAnswer();

// Compares the page with how it was. A message that comes and goes still counts, so this runs often.
function compare(until) {
  const page = watchedSurvey();
  const { before } = action;
  if (before && (page.substance !== before.substance || !action.styles.includes(page.style))) action.answered = true;
  if (until && holds(page, until).every(Boolean)) action.metAt = page.address;
  return page;
}

// Runs the timers that are due by `end`, and tells whether it got through them in this turn.
async function runTimers(end, afterEach) {
  let turnEnds = null;
  while (clock().due !== null && clockSays.due <= end) {
    if (turnEnds !== null && clockSays.due > turnEnds) return false;
    const { again, now } = clock({ run: true });
    turnEnds ??= now + TURN;
    await nextTask();
    afterEach?.(again);
  }
  return true;
}

async function finishWork() {
  const deadline = performance.now() + REAL_WAIT;
  while (clock().unfinished > unfinishedForGood && performance.now() < deadline) await sleep(4);
  unfinishedForGood = clockSays.unfinished;
}

// Lets the page run until `end`. It returns the page once that is still, or null to be called again.
async function becomeStill(end, until, afterEach) {
  for (let frames = 1; ; frames++) {
    await finishWork();
    finishAnimations();
    await nextTask();
    takeMutated();
    let page = compare(until);
    const { due } = clock();
    if (due !== null && due <= end) {
      const finished = await runTimers(end, afterEach);
      // Timers that are far off wait until the walker has seen that no request is open.
      if (!finished || frames >= MOST_FRAMES) return null;
      continue;
    }
    await nextFrame();
    const isStirring = finishAnimations() || takeMutated().size > 0;
    const hasWork = clock().unfinished > unfinishedForGood || (clockSays.due !== null && clockSays.due <= end);
    if (!hasWork && !isStirring) return page;
    if (!hasWork && frames >= MOST_FRAMES) return compare(until);
  }
}

function fieldTookValue(page) {
  const field = aimed.element.isConnected ? aimed.element : focused();
  const value = field ? valueOf(field) : "";
  if (value !== "" && value !== action.value) return true;
  // A field that turns its text into a tag, or opens a picker, is empty but has answered.
  return page.elements.filter((at) => at.matches(CONTROLS)).length > action.before.elements.filter((at) => at.matches(CONTROLS)).length;
}

// The first half of a step: only the action's own timers run.
async function settle(order) {
  const [until] = order.untils;
  action.end ??= action.start + WAIT;
  let page = await becomeStill(action.end, until);
  if (!page) return null;
  if (clockSays.unseenEffects) action.answered = true;
  const isAwaited = () => !action.answered || (action.metAt !== page.address && looksBusy(page));
  if (clockSays.due !== null && clockSays.due <= action.start + LONG_WAIT && isAwaited()) {
    action.end = Math.min(clockSays.due + TURN, action.start + LONG_WAIT);
    return null;
  }
  if (!action.answered && order.doubt && !action.doubted) {
    action.doubted = true;
    await sleep(REAL_DOUBT);
    return null;
  }
  const effect = { answered: action.answered };
  if (action.before) {
    const [before, after] = [partsOf(action.before), partsOf(page)];
    effect.gained = [...after].filter((part) => !before.has(part)).slice(0, 20);
    effect.lost = [...before].filter((part) => !after.has(part)).slice(0, 20);
    effect.took_value = Boolean(aimed) && fieldTookValue(page);
    const isBareLink = aimed?.element.getAttribute("href") === "#" && !/top|up|↑/i.test(aimed.name);
    const hasScrolled = !isBareLink && scrollOffsets(page) !== action.offsets;
    const hasLedToField = focused() !== action.focus && focused() !== aimed?.element && FIELDS.has(focused()?.localName);
    effect.answered ||= hasScrolled || hasLedToField;
  }
  // Most pages have no other timers, and then there is nothing to pause for.
  const isIdle = !order.pause && (clockSays.anyDue === null || clockSays.anyDue > action.end + PAUSE);
  return { effect, sight: isIdle ? sight(page, order) : null };
}

// The second half: the persona pauses, and the timers that were held catch up.
async function pause(order) {
  clock({ action: 0, skipTo: action.end });
  // Some pages show a click's result from a loop that was already running. A clock, unlike such a
  // result, changes the same nodes in a second pause too.
  action.pauses ??= [new Set()];
  action.wasAnswered ??= action.answered;
  const note = (again) => again && takeMutated().forEach((node) => action.pauses.at(-1).add(node));
  const end = action.end + (order.pause ?? PAUSE) + (action.pauses.length - 1) * (WAIT + PAUSE);
  const page = await becomeStill(end, order.untils[0], (again) => (note(again), takeMutated()));
  if (!page) return null;
  const [first, second] = action.pauses;
  const isSuspect = !action.wasAnswered && action.answered && first.size > 0;
  if (isSuspect && !second) {
    action.pauses.push(new Set());
    return null;
  }
  clock({ skipTo: end });
  const late = isSuspect && [...first].some((node) => node.isConnected && !second.has(node));
  return { late, sight: sight(page, order) };
}

function sight(page, order) {
  const held = order.untils.map((until) => holds(page, until));
  if (action.metAt === page.address) held[0] = [true, true];
  return {
    address: location.href,
    title: document.title,
    text: order.text ? page.texts.join(" ").slice(0, 4000) : "",
    look: hash(withoutDigits(page.texts.join() + page.content.join() + page.style)),
    status: performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0,
    can_go_back: window.navigation?.canGoBack ?? false,
    held,
    controls: listControls(page, order.avoid),
  };
}

const hasFocus = () => isInside(focused(), aimed.element) || !aimed.element.isConnected;

const takesKeys = () => Boolean(focused()) && kindOf(focused()) === "field";

globalThis.walker = {
  aim, begin, choose, hasFocus, invalidSelectors, mark, pause, settle, showsFrame, takesKeys, throughFrame, unmark,
};
