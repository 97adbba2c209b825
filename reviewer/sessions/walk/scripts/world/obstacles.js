// Says why a control that is on the page can't be pressed, where that is a fault and not the page's design.

const clips = (overflow) => overflow !== "visible";
const isOutside = (box, area) => isBeside(box, area) || box.bottom <= area.top + 1 || box.top >= area.bottom - 1;
const isBeside = (box, area) => box.right <= area.left + 1 || box.left >= area.right - 1;
const windowBox = () => new DOMRect(0, 0, innerWidth, innerHeight);
const isClear = (colour) => colour === "transparent" || /(rgba\(.*,|\/) 0(\.0[0-4]\d*)?\)$/.test(colour);

function slides(element) {
  const { transform, translate, transitionDuration, transitionProperty } = getComputedStyle(element);
  const isEased = parseFloat(transitionDuration) > 0 && /transform|left|right|top|bottom|margin|inset/.test(transitionProperty);
  return transform !== "none" || translate !== "none" || isEased;
}

// The box whose edge cuts the element off, if one does.
function clipperOf(element) {
  const box = element.getBoundingClientRect();
  return closest(parentOf(element), (at) => {
    if (at === document.body || at === document.documentElement) return false;
    const { overflowX, overflowY } = getComputedStyle(at);
    return (clips(overflowX) || clips(overflowY)) && isOutside(box, at.getBoundingClientRect());
  });
}

// A dialog may be shut only by being moved out of the window.
function isInShutDialog(element) {
  const dialog = element.closest('dialog, [role$="dialog"], .modal');
  const box = element.getBoundingClientRect();
  if (!dialog || !isOutside(box, windowBox()) || (box.bottom + scrollY > 0 && !closest(dialog, isPinned))) return false;
  return ![...dialog.querySelectorAll(CONTROLS)].some((control) => pointOn(control));
}

// Whether an element that is out of sight is meant to be: in a closed drawer, a folded box or a carousel, or
// there only for keyboards, screen readers or robots.
function isPutAway(element, clipper = null) {
  const isForOthers = '[aria-hidden="true"], [hidden], [tabindex="-1"]:is(a, input, button, textarea), [class*="sr-only"], [class*="visually" i], [class*="screen-reader"], [class*="skip"]';
  if (element.closest(isForOthers) || element.matches('a[href^="#"]:not([href="#"], [href^="#/"])')) return true;
  if (/^(skip|jump) to/i.test(element.textContent.trim())) return true;
  const area = clipper?.getBoundingClientRect() ?? windowBox();
  const box = element.getBoundingClientRect();
  if (area.width <= 2 || area.height <= 2 || (clipper && isBeside(box, area))) return true;
  let away = element;
  while (parentOf(away) && isOutside(parentOf(away).getBoundingClientRect(), area)) away = parentOf(away);
  if (away.matches('dialog, [role$="dialog"], [class*="modal" i]:not([class*="footer" i])')) return true;
  const awayBox = away.getBoundingClientRect();
  const isAside = isBeside(awayBox, area) || awayBox.bottom <= area.top + 1 || isPinned(away);
  const isMenu = away.querySelectorAll(CONTROLS).length > 1 || away.matches('ul, nav, aside, [role="menu"], [role="dialog"]');
  if (away === element) return isPinned(away) && slides(away) && parseFloat(getComputedStyle(away).transitionDuration) > 0;
  return (isAside && isMenu) || slides(away) || (clipper !== null && parentOf(away) !== clipper && slides(parentOf(away)));
}

// Whether a person would see anything of this element at a point.
function paintsAt(element, x, y) {
  if (closest(element, (at) => Number(getComputedStyle(at).opacity) < 0.05)) return false;
  if (element.matches("img, svg, svg *, canvas, video, iframe, embed, object, input, select, textarea")) return true;
  const isFilled = (style) => !isClear(style.backgroundColor) || style.backgroundImage !== "none" || style.backdropFilter !== "none";
  const added = ["::before", "::after"].map((part) => getComputedStyle(element, part)).filter((style) => style.content !== "none");
  if ([getComputedStyle(element), ...added].some(isFilled) || element.matches(":modal")) return true;
  const range = document.createRange();
  return [...element.childNodes].some((node) => {
    if (node.nodeType !== Node.TEXT_NODE) return false;
    range.selectNode(node);
    return [...range.getClientRects()].some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  });
}

// Whether nothing that can be seen lies over the element at this point.
function looksFree(element, x, y) {
  if (document.querySelector(":modal") && !element.closest(":modal")) return false;
  const stack = document.elementsFromPoint(x, y);
  const own = stack.findIndex((at) => isInside(element, at) || isInside(at, element));
  return !stack.slice(0, own < 0 ? undefined : own).some((at) => paintsAt(at, x, y));
}

// For a control that `reach` failed on: "covered" with the point that a person would press, "unreachable", or null.
function obstacleTo(element) {
  const restore = scrollByHand(element, "center");
  const clipper = clipperOf(element);
  const [spot] = spotsOn(element);
  if (spot && !clipper) {
    const looksOff = closest(element, (at) => /disabled/i.test(at.className) || Number(getComputedStyle(at).opacity) < 0.9);
    const isHidden = element.closest('[aria-hidden="true"]') || getComputedStyle(element).clipPath !== "none";
    const cover = topmostAt(...spot);
    if (!looksOff && !isHidden && !isInside(cover, element) && looksFree(element, ...spot)) {
      const isMargin = !isInside(element, cover) && [...cover.querySelectorAll("*")].some((part) => isShown(part) && squeeze(part.textContent));
      return { obstacle: "covered", point: spot, doubt: isMargin ? "it is under the margin of something that shows" : "" };
    }
    restore();
    return null;
  }
  const isMeant = isPutAway(element, clipper);
  restore();
  if (isMeant) return null;
  const mayOpen = clipper && (getComputedStyle(clipper).maxHeight !== "none" || /scroll|clamp|collaps|\bps\b/i.test(clipper.className));
  return { obstacle: "unreachable", point: [0, 0], doubt: mayOpen ? "its box may unfold, or scroll by a script" : "" };
}

// The pictures that are shown but didn't load.
function brokenImages(page) {
  const isBroken = (image) => image.complete && !image.naturalWidth && image.getAttribute("src") && image.currentSrc;
  return page.elements.filter((at) => at.localName === "img" && isBroken(at) && !clipperOf(at));
}
