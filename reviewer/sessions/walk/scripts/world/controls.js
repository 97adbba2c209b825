// Lists the controls of a document. Roles and names come from the browser's accessibility tree.

const ROLES = `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
  combobox`.split(/\s+/);
// These draw their own text, and take the keys through a hidden field.
const CODE_EDITORS = ".CodeMirror, .ace_editor, .monaco-editor";
const CONTROLS = `${CODE_EDITORS}, a[href], button, input:not([type="hidden"]), select, textarea, summary,
  [contenteditable]:not([contenteditable="false"]), ${ROLES.map((role) => `[role="${role}"]`).join()}`;
const ROWS = 'li, tr, article, fieldset, [role="row"], [role="listitem"]';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, th, legend, [role="heading"]';
const BUTTON_TYPES = /^(button|submit|reset|image|file|color)$/;
const MOST_CONTROLS = 1500;

// The controls of the last look, which the walker refers to by number.
let listed = [];

// The elements that listen for presses. clock.js sees them begin, and points each one out.
const listening = new WeakSet();
addEventListener("clock-points", (event) => listening.add(event.composedPath()[0]), true);
const listens = (element) => listening.has(element) || element.hasAttribute("onclick");

function kindOf(element) {
  if (element.localName === "select") return "select";
  // A menu that opens with no script has a tick box for its button.
  if (isTick(element) && element.role === "button") return "button";
  if (isTick(element) || /^(checkbox|radio|switch)$/.test(element.role)) return "tick";
  if (element.localName === "input") return BUTTON_TYPES.test(element.type) ? "button" : "field";
  if (element.localName === "textarea" || element.isContentEditable || element.matches(CODE_EDITORS)) return "field";
  return element.localName === "a" && addressOf(element) ? "link" : "button";
}

// Where a link leads. One that only runs a script leads nowhere.
function addressOf(element) {
  const written = element.localName === "a" ? element.getAttribute("href") : null;
  if (written === null || /^\s*((#!?)?\s*$|javascript:)/i.test(written)) return "";
  return URL.canParse(written, document.baseURI) ? new URL(written, document.baseURI).href : "";
}

const isDisabled = (element) =>
  element.matches(":disabled") || element.closest('[aria-disabled="true"], [inert]') !== null || looksDisabled(element);

// The class counts on a control and on its wrapper, but not on a dimmed card, whose switch still works.
function looksDisabled(element) {
  const dimmed = element.closest(".disabled");
  if (!dimmed) return false;
  const onlyWraps = dimmed === element.parentElement && dimmed.children.length === 1 && !FIELDS.has(element.localName);
  return dimmed === element || onlyWraps || getComputedStyle(element).pointerEvents === "none";
}

function hasSize(element) {
  const box = element.getBoundingClientRect();
  if (box.width > 1 && box.height > 1) return box.right + scrollX > 0 || document.dir === "rtl" || !isPutAway(element);
  return elementsIn(element).some(hasSize);
}

// What makes an element a control though its markup doesn't say so, or null. `outer` is the control around it.
function informalControl(element, outer) {
  if (element === document.body || element === document.documentElement) return null;
  const isAnchor = element.localName === "a" && !element.hasAttribute("name") && !element.closest(HEADINGS);
  const points = !outer && getComputedStyle(element).cursor === "pointer";
  if (!points && !isAnchor && !listens(element)) return null;
  const text = squeeze(element.textContent);
  const inner = [...element.querySelectorAll("*")].filter((at) => at.matches(`${CONTROLS}, a`) || listens(at));
  if (inner.length && squeeze(inner[0].textContent) === text) return null;
  // A list or a whole app listens on behalf of what is in it.
  const isRow = element.matches(ROWS) && inner.length <= 3;
  const isWhole = (inner.length && !isRow) || text.length > 200 || element.querySelector(ROWS);
  if (!points && !element.hasAttribute("onclick") && (isWhole || hasPointingPart(element))) return null;
  // A listener alone may be there for dragging, or only to keep the click from what lies around.
  const isSure = element.hasAttribute("onclick") || (isAnchor && listens(element)) || getComputedStyle(element).cursor === "pointer";
  return { element, handle: element, informal: true, guessed: !isSure || inner.length > 0 };
}

const hasPointingPart = (element) =>
  getComputedStyle(element).cursor !== "pointer" &&
  [...element.querySelectorAll("*")].some((at) => getComputedStyle(at).cursor === "pointer");

// Each control is `element`, which is named, and `handle`, which is pressed: a hidden tick box has its label.
function findControls(page) {
  clock({ listeners: true });
  const found = new Map();
  // For each element in a control, whether that control is a formal one, whose parts are never controls.
  const within = new Map();
  for (const element of page.elements) {
    const outer = within.get(parentOf(element));
    if (outer) within.set(element, outer);
    if (element.parentElement?.closest(CODE_EDITORS)) continue;
    if (element.matches(CONTROLS)) {
      within.set(element, "formal");
      // An item of a tree, a menu or an accordion may only hold the control that does the work.
      const guessed = element.matches("li, summary") && element.querySelector(CONTROLS) !== null;
      if (hasSize(element)) found.set(element, { element, handle: element, guessed });
      else page.hidden.push(element);
    } else if (outer === "formal") {
      continue;
    } else if (element.localName === "label" && element.control) {
      within.set(element, "formal");
      const { control } = element;
      if ((isTick(control) || control.type === "file") && !(isShown(control) && pointOn(control))) {
        if (hasSize(element)) found.set(element, { element: control, handle: element });
      }
    } else {
      const control = informalControl(element, outer);
      if (control) within.set(element, "informal");
      if (control && hasSize(element)) found.set(element, control);
    }
  }
  for (const { element, handle } of found.values()) if (element !== handle) found.delete(element);
  return found;
}

const isFilteredOut = (hidden) =>
  hidden.matches(ROWS) || hidden.matches('[role="status"], [role="alert"], [role$="dialog"]');

const looksLikeMenu = (hidden) => !isFilteredOut(hidden) && !hidden.matches("p");

// A small thing that holds hidden controls may show them when the mouse is over it.
function addHoverMenus(page, found) {
  for (const hidden of page.hidden) {
    if (FIELDS.has(hidden.localName) || hidden.closest(CODE_EDITORS) || hidden.matches("dialog, details > *, main, footer")) continue;
    if (hidden.matches("form") && hidden.querySelector('textarea, select, input:not([type="hidden"], [type="submit"])')) continue;
    if (!hidden.matches(CONTROLS) && !hidden.querySelector(`${CONTROLS}, [onclick]`)) continue;
    let host = parentOf(hidden);
    const isSmall = (at) => at && at !== document.body && hasSize(at) && at.offsetHeight <= 120;
    // A row's buttons are often in a cell of their own, which is empty until the mouse comes.
    const row = host?.closest(ROWS);
    if (isSmall(row) && !squeeze(host.innerText)) host = row;
    if (!isSmall(host)) host = hidden.previousElementSibling;
    if (!isSmall(host) || !isShown(host) || host.matches("h1, h2, p, form")) continue;
    const inside = [host, ...host.querySelectorAll("*")].filter((at) => found.has(at));
    if (inside.length > 3 || inside.some((at) => kindOf(at) === "field")) continue;
    const text = squeeze(host.innerText);
    const inControls = squeeze(inside.map((at) => at.innerText).join(" "));
    if (inside.length && text.length <= inControls.length + 2) {
      if (!looksLikeMenu(hidden)) continue;
      const earlier = inside.filter(
        (at) => at.compareDocumentPosition(hidden) & Node.DOCUMENT_POSITION_FOLLOWING,
      );
      found.get(earlier.at(-1) ?? inside[0]).opens = true;
    } else if (text.length <= 120 && !found.has(host) && !isFilteredOut(hidden)) {
      if (host.matches("header, footer, nav, section")) continue;
      found.set(host, { element: host, handle: host, kind: "hover" });
    }
  }
}

// An icon font draws its pictures with letters that mean nothing as text.
const withoutGlyphs = (text) => squeeze(text?.replace(/\p{Co}/gu, " "));

function nameOf({ element, handle, informal, kind }) {
  const drawn = informal || kind === "hover" || element !== handle;
  const name = drawn ? handle.ariaLabel || handle.innerText || handle.title : element.computedName;
  // The tree has no name for what is hidden from it, or has a role that is out of place.
  const text = /field|select/.test(kind) ? "" : handle.innerText || handle.querySelector("img")?.alt;
  const shown = withoutGlyphs(name) || withoutGlyphs(text);
  // A style may put a name in capitals, but people quote it as it is in the source.
  const source = squeeze(element.localName === "input" ? element.defaultValue : handle.textContent);
  return (source.toLowerCase() === shown.toLowerCase() ? source : shown).slice(0, 160);
}

function hintsOf(element) {
  const standsFor = element.previousElementSibling;
  if (element.matches(CODE_EDITORS) && standsFor?.localName === "textarea") return hintsOf(standsFor);
  const names = ["data-testid", "data-test", "data-cy", "id", "name", "title", "placeholder", "autocomplete"];
  const words = [...names.map((name) => element.getAttribute(name)), ...lastingClasses(element)];
  const drawn = ["class", "data-testid"].map((name) => element.querySelector("i, svg, img, span")?.getAttribute(name));
  return squeeze([iconOf(element), ...words, ...drawn].join(" ")).slice(0, 200);
}

const ICON_CLASS = /^(?:.*icons?[-_]+|(?:fa|bi|mdi|lucide|feather|pi|ti|ri|ph|la|bx|oi|ion)-)(.+)$|^(.+?)[-_]*icon$/i;
const ICON_STYLE = /^(solid|regular|light|fw|lg|sm|xs|\dx|small|large|medium|only|left|right|button|btn|root|svg|.*size.*)$/i;

// What the picture on a control shows, as far as its markup tells: "trash", or "ellipsis-v".
function iconOf(element) {
  const parts = [element, ...element.querySelectorAll("i, svg, use, img, span")].slice(0, 5);
  const names = parts.flatMap((part) => {
    const named = [...part.classList, part.getAttribute("data-testid") ?? ""].map((name) => name.match(ICON_CLASS));
    const file = (part.getAttribute("src") ?? (part.localName === "use" ? part.href.baseVal : ""));
    const plain = part.localName === "i" && !named.some(Boolean) ? [...part.classList] : [];
    const given = ["data-icon", "icon", "data-lucide"].map((name) => part.getAttribute(name));
    return [...named.map((found) => found?.[1] ?? found?.[2]), ...given, ...plain, file.match(/^(?!data:).*?([\w-]+)(\.\w+)?$/)?.[1]];
  });
  return [...new Set(names.filter((name) => name && !ICON_STYLE.test(name)))].join(" ").slice(0, 100);
}

// What would show if the mouse rested on a control. Scripts that draw their own note keep it in an attribute.
function tipOf(element) {
  const wrapper = element.parentElement?.children.length === 1 ? [element.parentElement] : [];
  for (const part of [element, ...elementsIn(element).slice(0, 2), ...wrapper]) {
    const note = [...part.attributes].find(({ name, value }) => /^title$|^(data-.*)?(title|tooltip|tip|tippy)(-content|-text)?$/.test(name) && value);
    if (note) return squeeze(note.value).slice(0, 100);
  }
  return "";
}

const isFolded = (element) =>
  element.ariaExpanded === "false" ||
  element.matches("details:not([open]) > summary") ||
  (!element.ariaExpanded && element.matches('[data-toggle="dropdown"], [data-bs-toggle="dropdown"], .dropdown-toggle'));

// The heading or text of the row that a control is in, which tells it from its namesakes.
function rowOf(handle, name, isAmbiguous, namesakes) {
  const isRow = (at) => squeeze(at.textContent).length > name.length + 2;
  let row = isAmbiguous ? closest(parentOf(handle), isRow) : null;
  const listItem = parentOf(handle)?.closest(ROWS);
  if (listItem && isRow(listItem) && (!row || listItem.contains(row))) row = listItem;
  if (!row || (!row.matches(ROWS) && row.querySelector("ul, ol, table, h1"))) return "";
  if (isAmbiguous && !row.querySelector(HEADINGS) && !row.matches(ROWS)) {
    // A card's title is often some levels above the line that holds its price and its button.
    const isCard = (at) =>
      at && at.textContent.length < 400 && !namesakes.some((other) => other !== handle && at.contains(other));
    const isRepeated = (at) => namesakes.length > 1 || at.querySelectorAll(HEADINGS).length === 1;
    while (!row.querySelector(HEADINGS) && isCard(row.parentElement) && isRepeated(row.parentElement)) {
      row = row.parentElement;
    }
  }
  // A table's row is told by all its cells. Its first may hold only a number or a date.
  const title = row.matches("tr") ? null : row.querySelector(HEADINGS);
  const text = squeeze((title && /\p{L}/u.test(title.innerText) && !title.contains(handle) ? title : row).innerText);
  return text.length <= 160 || isAmbiguous ? text.slice(0, 160) : "";
}

// Fields with no form are grouped with the nearest button, if it is close.
function groupOf(element) {
  const form = element.form ?? closest(element, (at) => at.localName === "form");
  if (form || !element.matches("input, textarea, select, [contenteditable]")) return form;
  let at = parentOf(element);
  for (let level = 0; at && level < 4; level++, at = parentOf(at)) {
    if (at.querySelector?.("ul, ol, table, nav, form")) break;
    if (at.querySelector?.('button, [role="button"], [type="submit"], [type="button"]')) return at;
  }
  return element;
}

function isCurrent(element) {
  const marked = `[aria-selected="true"], [aria-pressed="true"], [aria-current]:not([aria-current="false"]),
    [role$="radio"][aria-checked="true"], [type="radio"]:checked`;
  const isMarked = (at) => [...at.classList].some((name) => /(^|[-_])(active|selected|current)$|^(selected|current)-/.test(name));
  // The mark is often on the item of a list, whose first control this is.
  const item = element.parentElement?.children.length === 1 ? element.parentElement : element.closest("li");
  const isFirst = item === element.parentElement || item?.querySelector(CONTROLS) === element;
  return element.matches(marked) || isMarked(element) || Boolean(item && isFirst && isMarked(item));
}

// A link to a part of this page may rightly do nothing, but only if that part is already shown.
function isAnchorMissing(element) {
  if (element.localName !== "a" || !/^#[^/!]/.test(element.hash) || element.hash === location.hash) return false;
  const target = document.getElementById(element.hash.slice(1));
  return !target || !isShown(target);
}

function isAvoided(element, name, avoid) {
  if (avoid.selectors.some((selector) => closest(element, (at) => at.matches(selector)))) return true;
  const spaced = (text) =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const names = [name, element.innerText ?? "", element.title ?? "", element.id];
  return avoid.labels.some((label) =>
    names.some((text) =>
      spaced(label).trim() ? spaced(text).includes(spaced(label)) : text.trim() === label,
    ),
  );
}

// The word that the text around a field asks for, as in "Type DELETE to confirm".
function dictatedFor(field) {
  const asks = /\b(type|enter)\b/i;
  const isNote = (at) => at.textContent.length > 400 || asks.test(at.textContent);
  const note = asks.test(field.placeholder ?? "") ? field : closest(parentOf(field), isNote);
  const text = note === field ? field.placeholder : (note?.textContent ?? "");
  if (text.length > 400 || !text) return "";
  const rest = text.slice(text.search(asks));
  const marked = [...note.querySelectorAll("b, strong, code, kbd")].findLast((at) => rest.includes(at.textContent));
  const [, quotation, capitals] = rest.match(/["“]([^"”]+)["”]|\b([A-Z]{3,})\b/) ?? [];
  return squeeze(quotation ?? marked?.textContent ?? capitals);
}

function describeField(element, page) {
  const field = {
    type: element.type ?? (element.ariaMultiLine === "false" ? "text" : "textarea"),
    value: shownValue(element),
    required: element.required || element.ariaRequired === "true" || element.ariaInvalid === "true",
    read_only: element.readOnly === true,
    text_before: page.textBefore.get(element)?.slice(-60) ?? "",
  };
  if (element.type === "text" && !field.value) field.dictated = dictatedFor(element);
  if (element.localName === "select") {
    field.options = [...element.options]
      .slice(0, 500)
      .map((o) => (o.disabled || !o.value ? "" : squeeze(o.label)));
    field.option_values = [...element.options].slice(0, 500).map((option) => option.value);
    if (!element.value) field.value = "";
  }
  if (kindOf(element) === "tick" && !isTick(element)) field.value = `${element.ariaChecked === "true"}`;
  return field;
}

function listControls(page, avoid) {
  const found = findControls(page);
  addHoverMenus(page, found);
  listed = [...found.values()].filter(({ element }) => !isDisabled(element) && !isInShutDialog(element)).slice(0, MOST_CONTROLS);
  const uses = new Map();
  for (const control of listed) {
    control.kind ??= kindOf(control.element);
    control.name = nameOf(control);
    control.group = groupOf(control.element);
    control.tip = tipOf(control.element);
    control.label = control.name || (/field|select/.test(control.kind) ? "" : control.tip);
    if (!uses.has(control.label)) uses.set(control.label, []);
    uses.get(control.label).push(control.handle);
  }
  const groups = [...new Set(listed.map((control) => control.group).filter(Boolean))];
  const placeOf = placer(page, found);
  const titles = page.elements.filter((at) => at.matches("h1, h2, h3"));
  const headings = new Map(titles.map((title) => [squeeze(title.textContent).toLowerCase(), title]));
  const cover = judgeCover(listed.map((control) => control.handle));
  return listed.map((control, number) => {
    const { element, handle, kind, name, label, tip } = control;
    // Two links with one name and one address are the same link.
    const isOther = (namesake) => namesake !== handle && (!addressOf(handle) || addressOf(namesake) !== addressOf(handle));
    const ambiguous = !/\p{L}{2}/u.test(label) || uses.get(label).some(isOther);
    const group = control.group ?? (kind === "button" ? groups.find((at) => isInside(element, at)) : null);
    control.avoided =
      isAvoided(element, name, avoid) || (handle !== element && isAvoided(handle, name, avoid));
    const described = {
      number,
      kind,
      name,
      hints: hintsOf(element),
      tip,
      icon: iconOf(element),
      posts: element.form?.getAttribute("method")?.toLowerCase() === "post",
      sends_to: kind === "button" && (element.getAttribute("formaction") ?? element.form?.getAttribute("action")),
      folded: isFolded(element),
      ...placeOf(control),
      row: kind === "hover" ? "" : rowOf(handle, name, ambiguous && kind !== "field", uses.get(label)),
      ambiguous,
      address: addressOf(element),
      group: groups.indexOf(group) + 1,
      in_form: group?.localName === "form",
      submits: Boolean(element.form) && /^(submit|image)$/.test(element.type),
      current: isCurrent(element),
      sorts: kind !== "tick" && element.closest('thead th, th[scope="col"], [role="columnheader"], tr:not(:has(td)) > th') !== null,
      is_option: /^(option|menuitemradio)$/.test(element.role),
      anchor_missing: isAnchorMissing(element),
      names_heading: element.localName === "a" && headings.get(name.toLowerCase())?.contains(element) === false,
      focused: kind === "field" && isInside(focused(), element),
      opens: control.opens || (Boolean(element.ariaHasPopup) && element.ariaHasPopup !== "false"),
      informal: control.informal,
      guessed: control.guessed,
      avoided: control.avoided,
      ...cover[number],
      ...(/^(field|select|tick)$/.test(kind) ? describeField(element, page) : {}),
    };
    return Object.fromEntries(Object.entries(described).filter(([key, value]) => value || key === "number"));
  });
}

const ERROR_SIGNS = `[aria-invalid="true"], :user-invalid, [class*="error" i], [class*="invalid" i], [id*="error" i],
  .alert-danger, [role="alert"]:not([class*="success"], [class*="info"])`;

// A field is marked as wrong, or a message says something.
function tellsOfError(element) {
  if (!element.matches(ERROR_SIGNS) || !isShown(element)) return false;
  if (FIELDS.has(element.localName)) return element.matches('[aria-invalid="true"], :user-invalid, [class*="invalid" i]');
  return squeeze(element.innerText) !== "" && !element.querySelector("input, select, textarea");
}
const errorsIn = (outer) => [...outer.querySelectorAll(ERROR_SIGNS)].filter(tellsOfError);

// Whether the fields that a button would send already have an error showing, which a press would only repeat.
function showsError(button) {
  const hasFields = (at) => at.querySelector("input, select, textarea") !== null;
  const form = button.form ?? closest(parentOf(button), hasFields);
  if (!form || (!button.form && form.querySelector("nav, h1, main"))) return false;
  const beside = [form.previousElementSibling, form.nextElementSibling].filter(Boolean);
  return errorsIn(form).length > 0 || beside.some(tellsOfError);
}

// What the walker needs to give a control its name in the study.
function identify({ element, name, kind = "", informal = false }) {
  const attributes = Object.fromEntries(
    [...element.attributes].map((at) => [at.name, at.value.slice(0, 300)]),
  );
  if (attributes.class) attributes.class = lastingClasses(element).join(" ");
  const steps = [];
  for (let at = element; at?.parentElement && at !== document.body; at = at.parentElement) {
    const twins = elementsIn(at.parentElement).filter((other) => other.localName === at.localName);
    steps.unshift(at.localName + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : ""));
  }
  const role = informal || kind === "hover" || element.computedRole === "none" ? "" : element.computedRole;
  return { tag: element.localName, attributes, name, role: role === "image" ? "img" : (role ?? ""), path: steps.join(" > ") };
}
