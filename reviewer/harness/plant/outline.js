// Scrolls a snapshot to its planted elements, and draws a frame around each.
() => {
  const within = (root) => [...root.querySelectorAll("*")].flatMap((one) => [one, ...(one.shadowRoot ? within(one.shadowRoot) : [])]);
  const planted = within(document).filter((one) => one.hasAttribute("data-planted") && one.getClientRects().length);
  planted[0]?.scrollIntoView({ block: "center", behavior: "instant" });
  for (const element of planted.slice(0, 20)) {
    const box = element.getBoundingClientRect();
    const frame = document.documentElement.appendChild(document.createElement("div"));
    frame.style.cssText = `position: fixed; z-index: 2147483647; outline: 3px solid #e11d48; outline-offset: 2px;
      left: ${box.x}px; top: ${box.y}px; width: ${box.width}px; height: ${box.height}px`;
  }
};
