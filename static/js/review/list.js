// The list of articles: moving through it, selecting many, and showing new arrivals.

import { isModified, keyOf } from "./layouts.js";

const REFRESH_MS = 8000;

const boxes = () => [...document.querySelectorAll("[name=article]")];
const focusedRow = () => document.activeElement.closest(".article-row");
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

/** Focuses the next or previous row's box, where Space selects and Enter confirms the selection, or else its link. */
function step(by) {
  const rows = [...document.querySelectorAll(".article-row")];
  const row = rows[focusedRow() ? rows.indexOf(focusedRow()) + by : 0];
  row?.querySelector("input, a").focus();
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
  if (isModified(event) || event.target.closest(".filters")) return;
  const key = keyOf(event);
  if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  if (event.repeat) return;
  if (key === "o") focusedRow()?.querySelector("a").click();
  if (key === "u") document.getElementById("undo")?.requestSubmit();
});
document.addEventListener("htmx:beforeSwap", (event) => isInUse() && event.preventDefault());
document.addEventListener("htmx:afterSwap", showSelection);
// A refresh that fails is not worth a warning: the next one tries again.
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.body.addEventListener(name, (event) => event.stopPropagation());
}
setInterval(() => document.hidden || isInUse() || htmx.trigger("#list", "refresh"), REFRESH_MS);
showSelection();
