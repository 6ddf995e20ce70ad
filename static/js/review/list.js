// The list of articles: selecting many, and showing new arrivals.

const REFRESH_MS = 8000;

const boxes = () => [...document.querySelectorAll("[name=article]")];
let lastClicked = null;

function showSelection() {
  const all = document.querySelector("[data-select-all]");
  if (!all) return;
  const count = boxes().filter((box) => box.checked).length;
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  document.querySelector("[data-selected]").textContent = count ? `${count} selected` : "Select all";
  for (const button of document.querySelectorAll(".bulk button")) button.disabled = !count;
}

function selectRange(from, to) {
  const [first, last] = [from, to].map((box) => boxes().indexOf(box)).sort((a, b) => a - b);
  for (const box of boxes().slice(first, last + 1)) box.checked = to.checked;
}

/** Rows must not move under someone who is choosing among them. */
const isInUse = () => document.querySelector("#list :is([name=article]:checked, :focus-visible)");

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("[data-select-all]")) for (const box of boxes()) box.checked = target.checked;
  if (target.matches("[name=article]")) {
    if (shiftKey && lastClicked?.isConnected) selectRange(lastClicked, target);
    lastClicked = target;
  }
  showSelection();
});
document.addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (event.key === "u" && plain && !event.target.matches("select")) document.getElementById("undo")?.requestSubmit();
});
document.addEventListener("htmx:beforeSwap", (event) => isInUse() && event.preventDefault());
document.addEventListener("htmx:afterSwap", showSelection);
// A refresh that fails is not worth a warning: the next one tries again.
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.body.addEventListener(name, (event) => event.stopPropagation());
}
setInterval(() => document.hidden || isInUse() || htmx.trigger("#list", "refresh"), REFRESH_MS);
showSelection();
