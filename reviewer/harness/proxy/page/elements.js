// Finds, names and describes elements. The three files in this folder are joined, and run as one function.

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const DESCRIBED = [...TEST_IDS, "id", "name", "type", "role", "aria-label", "placeholder", "title", "href", "alt"];
const FIELDS =
  "textarea, select, input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image]," +
  "[type=checkbox], [type=radio], [type=file])";
const CONTROLS =
  "a[href], button, summary, input:not([type=hidden], [type=file]), [onclick], [role=button], [role=link]," +
  "[role=tab], [role=menuitem], [role=checkbox], [role=switch], [role=option]";
const ROWS = "li, tr, [role=row], [role=listitem]";
// What a framework counts out or hashes differs from one load or build to the next.
const GENERATED = /[:«»]|_r_|\d{3}|^\d|^(mui|mat|cdk|ember|radix|css|sc|jsx|svelte|ng)[-_\d]|[-_](?=[a-z]*\d)\w{5,}$/i;

/** @type {Set<Document | ShadowRoot>} */
const roots = new Set([document]);

function findAll(selector) {
  try {
    return [...roots].flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    return [];
  }
}

// The page as scoring spells it: its path, and its "#/" route.
function currentPage() {
  const route = location.hash.startsWith("#/") ? location.hash.split("?")[0].replace(/^#\/+$|\/+$/, "") : "";
  const page = (location.pathname.replace(/\/+$/, "") || "/") + route;
  try {
    return decodeURIComponent(page);
  } catch {
    return page;
  }
}

// Before its style sheets arrive, a page seems to show what it will hide.
function isStyled() {
  if (document.readyState !== "interactive") return document.readyState === "complete";
  return findAll("link[rel=stylesheet]").every((link) => /** @type {HTMLLinkElement} */ (link).sheet);
}

function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right + scrollX > 0;
}

function textNodes(element) {
  const nodes = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => node.nodeValue.trim() && !node.parentElement.matches("script, style"));
}

function having(element, attribute) {
  const value = element.getAttribute(attribute);
  if (!value || value.length > 80 || /[\n\r]/.test(value)) return "";
  return `[${attribute}="${value.replace(/["\\]/g, "\\$&")}"]`;
}

// A selector from the element's own attributes, if they name it in every state of the page.
function ownSelector(element) {
  const isSteady = (value) => value && !GENERATED.test(value) && !(/\d$/.test(value) && element.closest(ROWS));
  const id = element.getAttribute("id");
  if (isSteady(id)) return `#${CSS.escape(id)}`;
  const testId = TEST_IDS.find((name) => isSteady(element.getAttribute(name)));
  if (testId) return having(element, testId);
  const tag = element.localName;
  if (element.matches("input, select, textarea, button") && isSteady(element.getAttribute("name"))) {
    return tag + having(element, "name") + (element.type === "radio" ? having(element, "value") : "");
  }
  if (tag === "a" && /^(?!.*(\/\/|\d|:))..|^\/$/.test(element.getAttribute("href") ?? "")) {
    return having(element, "href") && tag + having(element, "href");
  }
  return element.closest(ROWS) ? "" : having(element, "aria-label") && tag + having(element, "aria-label");
}

// Later classes tend to be states, such as "active". So does a row's only class.
function step(element) {
  const first = element.matches(ROWS) ? "" : element.classList[0];
  return CSS.escape(element.localName) + (first && !GENERATED.test(first) ? `.${CSS.escape(first)}` : "");
}

// Rows aren't numbered, so a defect in one is in all, as a fault in their template would be.
function selectorOf(element) {
  const own = ownSelector(element);
  const parent = element.parentElement;
  if (own || element.matches("body")) return own || "body";
  let last = step(element);
  if (!parent) return last;
  const alike = [...parent.children].filter((sibling) => sibling.localName === element.localName);
  if (!isRow(element) && alike.some((sibling) => sibling !== element && sibling.matches(last))) {
    last += `:nth-of-type(${alike.indexOf(element) + 1})`;
  }
  return `${selectorOf(parent)} > ${last}`;
}

function isRow(element) {
  if (element.matches(ROWS)) return element.localName !== "tr" || Boolean(element.querySelector("td"));
  // Cards: three or more neighbours that are made alike, and have parts.
  const isAlike = (other) => other.localName === element.localName && other.className === element.className;
  return (
    element.matches("div[class], article") &&
    element.children.length > 1 &&
    [...(element.parentElement?.children ?? [])].filter(isAlike).length >= 3
  );
}

function squeezed(text) {
  return (text ?? "").replace(/\s+/g, " ").trim().slice(0, 300);
}

function ownText(element) {
  const nodes = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
  return squeezed(nodes.map((node) => node.nodeValue).join(""));
}

function givenLabel(element) {
  const ids = (element.getAttribute("aria-labelledby") ?? "").split(" ");
  const labels = [...ids.map((id) => document.getElementById(id)), ...(element.labels ?? [])];
  const texts = labels.map((label) => label && (ownText(label) || label.textContent));
  const attributes = ["placeholder", "title"].map((name) => element.getAttribute(name));
  return squeezed([element.getAttribute("aria-label"), ...texts, ...attributes].find(Boolean));
}

function nameOf(element) {
  if (element.matches("input[type=submit], input[type=button], input[type=reset]")) return squeezed(element.value);
  if (element.matches("input, select, textarea")) return givenLabel(element);
  const image = element.matches("img") ? element : element.querySelector("img");
  const text = squeezed(textNodes(element).map((node) => node.nodeValue).join(" "));
  const names = [element.getAttribute("aria-label"), text, image?.getAttribute("alt")];
  return squeezed(names.find(Boolean)) || givenLabel(element);
}

function kindsOf(element) {
  const kinds = [];
  if (element.matches(FIELDS)) kinds.push("field");
  else if (element.matches(CONTROLS)) kinds.push("control");
  else if (element.matches("img") && element.naturalWidth) kinds.push("image");
  else if (ownText(element) && !element.matches("body, script, style, option")) kinds.push("text");
  if (isRow(element) && !element.closest("nav, header, footer, [role=navigation]")) kinds.push("row");
  return kinds;
}

function describe(element, kinds) {
  const attributes = DESCRIBED.filter((name) => element.hasAttribute(name));
  return {
    selector: selectorOf(element),
    kinds,
    tag: element.localName,
    attributes: Object.fromEntries(attributes.map((name) => [name, squeezed(element.getAttribute(name))])),
    name: nameOf(element),
    text: kinds.includes("text") ? ownText(element) : "",
    leads_to: element.localName === "a" && element.origin === location.origin ? element.pathname + element.hash : "",
    is_disabled: element.matches(":disabled, [readonly]"),
    on_phone: matchMedia(PHONE).matches,
  };
}

// A copy of the page that shows the same without its scripts. What was typed is left out.
function snapshot(marked, extraCss) {
  const inert = document.implementation.createHTMLDocument();
  const rulesOf = (sheet) => [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("\n");
  const styleOf = (root) => {
    const style = inert.createElement("style");
    const sheets = root.adoptedStyleSheets.filter((sheet) => sheet !== ourSheet);
    style.textContent = [...sheets.map(rulesOf), extraCss].join("\n");
    return style;
  };
  const copies = (node) => [...node.childNodes].map(copy).filter(Boolean);
  function copy(node) {
    if (node.nodeType === Node.TEXT_NODE) return inert.importNode(node);
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("script, noscript, meta[http-equiv]")) return null;
    const twin = inert.importNode(node);
    if (marked.includes(node)) twin.setAttribute("data-planted", "");
    if (node.matches(FIELDS)) twin.removeAttribute("value");
    if (node.matches("input")) twin.toggleAttribute("checked", node.checked);
    if (node.shadowRoot) {
      const template = twin.appendChild(inert.createElement("template"));
      template.setAttribute("shadowrootmode", "open");
      template.content.append(...copies(node.shadowRoot), styleOf(node.shadowRoot));
    }
    if (node.matches("style")) twin.textContent = rulesOf(node.sheet);
    else if (!node.matches("textarea")) twin.append(...copies(node));
    if (node === document.head) twin.append(styleOf(document));
    return twin;
  }
  const html = (document.doctype ? "<!doctype html>" : "") + copy(document.documentElement).outerHTML;
  return { html, address: location.href, width: innerWidth, height: innerHeight };
}
