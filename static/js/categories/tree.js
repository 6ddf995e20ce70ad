// The rows of the tree: which are shown, which is chosen, and their order.

import { hasAll, plain } from "./dialog.js";

const workspace = document.getElementById("workspace");
const collapsed = new Set();
let detailsTimer;
let savingOrder = Promise.resolve();

export const addressOf = (row, action = "") => `${workspace.dataset.base}${row.dataset.key}/${action}`;
export const rows = () => [...document.querySelectorAll("[role=treeitem]")];
export const shownRows = () => rows().filter((row) => !row.hidden);
export const chosenRow = () => document.querySelector("[role=treeitem][aria-selected=true]");
export const isTop = (row) => row.getAttribute("aria-level") === "1";
export const topOf = (row) => row.parentElement.firstElementChild;
export const isOpen = (row) => row.getAttribute("aria-expanded") === "true";
export const orderSaved = () => savingOrder;

export function siblingsOf(row) {
  return isTop(row) ? rows().filter(isTop) : [...row.parentElement.children].slice(1);
}

export function choose(row, { focus = true } = {}) {
  const before = chosenRow();
  before?.removeAttribute("aria-selected");
  before?.setAttribute("tabindex", "-1");
  row.setAttribute("aria-selected", "true");
  row.tabIndex = 0;
  if (focus) row.focus({ preventScroll: true });
  const list = document.getElementById("tree");
  const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  // Holding an arrow key down should not ask for every row on the way.
  clearTimeout(detailsTimer);
  detailsTimer = setTimeout(showDetails, 80);
}

let asked = { url: "", answer: Promise.resolve() };

export function showDetails() {
  const [row, panel] = [chosenRow(), document.getElementById("details")];
  if (!row) return Promise.resolve();
  history.replaceState(null, "", `?category=${row.dataset.key}`);
  if (asked.url === addressOf(row)) return asked.answer;
  if (!asked.url && panel.firstElementChild.dataset.detailsOf === row.dataset.key) return Promise.resolve();
  htmx.trigger(panel, "htmx:abort");
  const request = { url: addressOf(row) };
  request.answer = htmx
    .ajax("GET", request.url, { source: panel, target: panel })
    .catch(() => {})
    .finally(() => asked === request && (asked = { url: "" }));
  asked = request;
  return request.answer;
}

export function setOpen(tops, open) {
  for (const top of tops) collapsed[open ? "delete" : "add"](top.dataset.key);
  showMatching();
}

export function showMatching() {
  const typed = document.getElementById("tree-filter").value.trim();
  const matches = (row) => hasAll((row.words ??= plain(`${row.firstChild.textContent} ${row.dataset.also}`)), typed);
  for (const branch of document.querySelectorAll(".branch")) {
    const [top, ...children] = branch.children;
    const open = Boolean(typed) || !collapsed.has(top.dataset.key);
    for (const row of branch.children) row.isMatch = !typed || matches(row);
    for (const child of children) child.hidden = !open || !(child.isMatch || top.isMatch);
    top.hidden = !top.isMatch && children.every((child) => child.hidden);
    if (children.length) top.setAttribute("aria-expanded", open);
  }
  const shown = shownRows();
  document.getElementById("no-match").hidden = shown.length > 0;
  const foldAll = document.getElementById("fold-all");
  foldAll.textContent = shown.some(isOpen) ? "Collapse all" : "Expand all";
  foldAll.hidden = rows().every(isTop);
  const chosen = chosenRow();
  if (chosen?.hidden && shown.length) {
    choose(typed ? shown.find((row) => row.isMatch) : topOf(chosen), { focus: false });
  }
}

export function putBefore(row, next) {
  const siblings = siblingsOf(row);
  if (next === row || next === siblings[siblings.indexOf(row) + 1]) return;
  const block = (each) => (isTop(row) ? each.parentElement : each);
  block(row).parentElement.insertBefore(block(row), next ? block(next) : null);
  choose(row);
  const request = { source: "#recent-changes", target: "#recent-changes", values: { before: next?.dataset.key ?? "" } };
  savingOrder = savingOrder.then(() => htmx.ajax("POST", addressOf(row, "reorder/"), request)).catch(() => {});
}

export function shift(row, step) {
  const siblings = siblingsOf(row);
  const place = siblings.indexOf(row) + step;
  if (siblings[place]) putBefore(row, siblings[step > 0 ? place + 1 : place]);
}
