// Where a control stands on the page: in the navigation or a list, under which heading, beside which text.

const NAVIGATION = `nav, aside, [role="navigation"], [role="banner"], [role="tablist"], [role="menubar"], [role="menu"],
  header:not(main *, article *, section *, dialog *)`;
const NAVIGATION_NAME = /nav|menu|sidebar|side-bar|\btabs\b|-tabs?\b|topbar|masthead|(^|\s)(site-|app-|page-|main-)?header(\s|$)/i;
const FOOTER = 'footer:not(main *, section *, form *, dialog *), [role="contentinfo"], #footer, body > .footer';
const TITLES = 'h1, h2, h3, h4, h5, h6, legend, [role="heading"], .modal-title, .card-header';

function ownRegion(element) {
  if (element.matches(FOOTER)) return "footer";
  if (element.matches(NAVIGATION)) return "navigation";
  const isNamed = NAVIGATION_NAME.test(`${element.getAttribute("id")} ${element.getAttribute("class")}`);
  // A wrapper of the whole page may have a class such as "has-sidebar".
  const isStrip = () => element.clientWidth < innerWidth * 0.45 || element.clientHeight < innerHeight * 0.3;
  return isNamed && element !== document.body && isStrip() ? "navigation" : "";
}

// The short text just before a control, as a setting's name stands before the menu that shows its value.
function textBeside(handle, found) {
  for (let at = handle, level = 0; at && level < 3; at = at.parentElement, level++) {
    let before = at.previousSibling;
    while (before && (before.nodeType === Node.COMMENT_NODE || !squeeze(before.textContent))) before = before.previousSibling;
    if (!before) continue;
    const parts = before.nodeType === Node.ELEMENT_NODE ? [before, ...before.querySelectorAll("*")] : [];
    if (parts.length > 12 || parts.some((part) => found.has(part))) return "";
    const text = squeeze(before.innerText ?? before.textContent);
    return text.length <= 120 ? text : "";
  }
  return "";
}

// Returns a function that describes the place of any control of this page.
function placer(page, found) {
  const places = new Map();
  let section = "";
  for (const element of page.elements) {
    const outer = places.get(parentOf(element)) ?? { region: "", shape: "" };
    if (element.matches(TITLES)) section = squeeze(element.innerText).slice(0, 100);
    // Controls of one shape are made by one template. Rows often differ in their classes, and columns never mix.
    const mark = element.matches(ROWS) ? "" : (element.cellIndex ?? element.classList[0] ?? "");
    const shape = hash(`${outer.shape} ${element.localName}.${mark}`);
    places.set(element, { region: outer.region || ownRegion(element), shape, section });
  }
  return ({ handle, kind }) => {
    const place = places.get(handle);
    const beside = kind === "button" || kind === "tick" ? textBeside(handle, found) : "";
    return { ...place, section: place?.region ? "" : place?.section, beside };
  };
}

// What the page says that it is about.
function headingOf(page) {
  const headings = page.elements.filter((at) => at.matches("h1, h2, h3") && !at.closest("nav, aside"));
  return squeeze([document.title, ...headings.slice(0, 2).map((at) => at.innerText)].join(" ")).slice(0, 300);
}
