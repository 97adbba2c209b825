// What a person can see of one document. These scripts run together, in a world apart from the page's.

const SEEN = { visibilityProperty: true, opacityProperty: true };
const NEVER_SHOWN = new Set(["script", "style", "template", "noscript", "head", "option", "optgroup"]);
const FIELDS = new Set(["input", "textarea", "select"]);
// Focus, hover and ripples follow any click, so they are no answer to it.
const PASSING_CLASS = /focus|hover|ripple|waves|touched|dirty|pristine/i;
const PASSING_ELEMENT = /(^|[\s_-])(tooltip|ripple)(\s|$)|TouchRipple/;
const STATE_ATTRIBUTE =
  /^(aria-(?!describedby)|open$|disabled$|src$|d$|data-.*(state|theme|mode|active|selected|open|checked))/;

const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const withoutDigits = (text) => text.replace(/-?\d[\d.,:]*/g, "");
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const lastingClasses = (element) => [...element.classList].filter((name) => !PASSING_CLASS.test(name));
const isTick = (element) => element.localName === "input" && /^(checkbox|radio)$/.test(element.type);

// A form's `children` is its field of that name, if it has one.
const elementsIn = (element) => [...element.childNodes].filter((node) => node.nodeType === Node.ELEMENT_NODE);

function closest(element, test) {
  for (let at = element; at; at = parentOf(at)) if (test(at)) return at;
  return null;
}
const isInside = (element, outer) => closest(element, (at) => at === outer) !== null;

function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

function isShown(element) {
  if (element.checkVisibility(SEEN)) return true;
  // A styled tick box or menu is often the real one, made transparent and laid over a drawing.
  if (isTick(element) || element.localName === "select" || element.type === "file") {
    return element.checkVisibility({ visibilityProperty: true });
  }
  return getComputedStyle(element).display === "contents";
}

// A picture or frame that is too small to see, or is placed off the page.
function isTracker(element) {
  if (element.localName !== "img" && element.localName !== "iframe") return false;
  const { right, bottom } = element.getBoundingClientRect();
  return element.clientWidth <= 2 || element.clientHeight <= 2 || right + scrollX <= 0 || bottom + scrollY <= 0;
}

function shownValue(field) {
  if (isTick(field)) return `${field.checked}`;
  if (field.localName === "select") return [...field.selectedOptions].map((option) => option.label).join("\n");
  return field.isContentEditable || field.matches(CODE_EDITORS) ? field.innerText.trim() : (field.value ?? "");
}

function hash(text) {
  let bits = 2166136261;
  for (let i = 0; i < text.length; i++) bits = Math.imul(bits ^ text.charCodeAt(i), 16777619);
  return bits >>> 0;
}

function drawingOf(canvas) {
  try {
    const small = new OffscreenCanvas(48, 48).getContext("2d", { willReadFrequently: true });
    small.drawImage(canvas, 0, 0, 48, 48);
    return hash(small.getImageData(0, 0, 48, 48).data.join());
  } catch {
    return "unreadable";
  }
}

// Goes through the shown elements in reading order, shadow trees included.
// `content` is their text, values and state, and `looks` is their classes and styles.
// The looks of the control that is being pressed are kept apart, as `ownLooks`.
function survey() {
  const page = {
    elements: [],
    hidden: [],
    texts: [],
    content: [],
    looks: [],
    ownLooks: [],
    roots: [document],
  };
  page.textBefore = new Map();
  function visit(element, inAimed) {
    const tag = element.localName;
    if (NEVER_SHOWN.has(tag)) return;
    if (!isShown(element)) {
      page.hidden.push(element);
      if (isTick(element)) page.content.push(`hidden ${element.checked}`);
      return;
    }
    if (isTracker(element)) return;
    const classes = element.getAttribute("class");
    const passing = classes !== null && PASSING_ELEMENT.test(classes) && !element.matches(CONTROLS);
    // Some libraries call every floating box a tooltip, menus too.
    if ((passing || element.role === "tooltip") && !element.querySelector(CONTROLS)) return;
    page.elements.push(element);
    inAimed ||= element === aimed?.handle;
    const looks = inAimed ? page.ownLooks : page.looks;
    for (const name of element.getAttributeNames()) {
      if (name === "class") {
        const lasting = lastingClasses(element).sort().join(".");
        if (lasting) looks.push(`${page.texts.at(-1)} ${tag}.${lasting}`);
      } else if (name === "style") {
        if (element.style?.length) looks.push(`${tag} ${element.style.cssText}`);
      } else if (STATE_ATTRIBUTE.test(name) || tag === "html" || tag === "body") {
        page.content.push(`${page.texts.at(-1)} ${name}=${element.getAttribute(name).slice(-300)}`);
      }
    }
    if (FIELDS.has(tag)) {
      page.textBefore.set(element, page.texts.at(-1) ?? "");
      // A field that is put back at once has not answered, so its own value counts only if it lasts.
      (inAimed ? page.ownLooks : page.content).push(`${element.type} ${element.name}=${shownValue(element)}`);
      return;
    }
    if (tag === "canvas") page.content.push(`canvas ${drawingOf(element)}`);
    if (tag === "video" || tag === "audio") page.content.push(`${element.muted} ${element.volume}`);
    if (element.shadowRoot) page.roots.push(element.shadowRoot);
    const isClosed = tag === "details" && !element.open;
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(child, inAimed);
      else if (child.nodeType === Node.TEXT_NODE && !isClosed && child.data.trim()) {
        page.texts.push(squeeze(child.data));
      }
    }
  }
  if (document.documentElement) visit(document.documentElement, false);
  page.address = location.href.replace(/#$/, "");
  page.substance = [page.address, page.texts.join("\n"), page.content.join("\n")].join("\n");
  page.style = page.looks.join("\n");
  page.ownStyle = page.ownLooks.join("\n");
  return page;
}

// The style rules in force, each with its text. A long sheet is seldom edited in place, and is slow to spell out.
function styleRules(roots) {
  const rules = new Map();
  for (const sheet of roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets])) {
    if (sheet.disabled || !matchMedia(sheet.media.mediaText).matches) continue;
    try {
      const isShort = sheet.cssRules.length < 200;
      for (const rule of sheet.cssRules) rules.set(isShort ? rule.cssText : rule, rule);
    } catch {
      rules.set(sheet.href, sheet); // The rules of another origin can't be read.
    }
  }
  return rules;
}

// Whether a rule that bears on something shown has come or gone. A ripple's own rules bear on nothing.
function isRestyledByRules(page, earlier) {
  const later = styleRules(page.roots);
  const onlyIn = (these, those) => [...these].filter(([key]) => !those.has(key)).map(([, rule]) => rule);
  function bears(rule) {
    if (rule instanceof CSSKeyframesRule) return false;
    if (!(rule instanceof CSSStyleRule)) return true;
    const selector = rule.selectorText.replace(/::[\w-]+/g, "");
    return !CSS.supports(`selector(:is(${selector}))`) || selector.includes(":host") || page.elements.some((at) => at.matches(`:is(${selector})`));
  }
  return [...onlyIn(earlier, later), ...onlyIn(later, earlier)].some(bears);
}

// Numbers are left out, so that a clock doesn't make every visit to a page look new.
const partsOf = (page) => new Set(exactPartsOf(page).map(withoutDigits));
const exactPartsOf = (page) => [...page.texts, ...page.content, ...page.looks, ...page.ownLooks];

// Matches the words in any case and across elements, but "1 item" is not found in "21 items".
function textPattern(text, flags = "iu") {
  const letters = [...text.replace(/\s/g, "")].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"));
  const start = /^\s*\d/.test(text) ? "(?<!\\d)" : "";
  const end = /\d\s*$/.test(text) ? "(?!\\d)" : "";
  return new RegExp(start + letters.join("\\s*") + end, flags);
}

// Whether the text of a step's `until` is shown, and whether its selector is.
function holds(page, { text, selector }) {
  return [
    !text || textPattern(text).test(page.texts.join("\n").normalize()),
    !selector || page.elements.some((element) => element.matches(selector)),
  ];
}

function looksBusy(page) {
  const waiting = /^(loading|processing|saving|sending|working|please wait)\b|^\S+ing\b.{0,30}(…|\.\.\.)$/i;
  const spinner = '[aria-busy="true"], [role="progressbar"], progress, [class*="spinner"]';
  return page.texts.some((text) => waiting.test(text)) || page.elements.some((at) => at.matches(spinner));
}

function invalidSelectors(selectors) {
  return selectors.filter((selector) => !CSS.supports(`selector(:is(${selector}))`));
}
