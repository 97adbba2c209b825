const saved = new Set(JSON.parse(localStorage.getItem("saved") ?? "[]"));
const chips = document.querySelectorAll("[data-show]");
const cards = document.querySelectorAll("[data-kind]");

function show(kind) {
  for (const chip of chips) chip.setAttribute("aria-pressed", chip.dataset.show === kind);
  for (const card of cards) card.hidden = kind !== "all" && card.dataset.kind !== kind;
  document.querySelector("#showing").textContent = `Showing ${kind} places`;
}

for (const chip of chips) {
  chip.addEventListener("click", () => {
    show(chip.dataset.show);
  });
}

document.querySelector("#save")?.addEventListener("click", (event) => {
  saved.add(event.target.dataset.slug);
  localStorage.setItem("saved", JSON.stringify([...saved]));
  event.target.disabled = true;
  document.querySelector("#saved-note").hidden = false;
});

if (document.querySelector("#saved-list")) {
  for (const card of cards) card.hidden = !saved.has(card.dataset.slug);
  document.querySelector("#kept").textContent = `Places kept: ${saved.size}`;
}
