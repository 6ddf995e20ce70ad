// The category screen's mouse and keyboard.

import { openDialog, whenSaved } from "./dialog.js";
import "./dragging.js";
import * as tree from "./tree.js";

const ACTION_KEYS = { enter: "e", f2: "e", backspace: "delete" };
const byId = (id) => document.getElementById(id);
let view = { scrollTop: 0, typed: "" };

function start({ focus }) {
  if (!byId("tree")) return;
  const row = byId("tree").querySelector(`[data-key="${byId("tree").dataset.selected}"]`);
  byId("tree-filter").value = view.typed;
  tree.setOpen(tree.isTop(row) ? [] : [tree.topOf(row)], true);
  if (row.hidden) {
    byId("tree-filter").value = "";
    tree.showMatching();
  }
  byId("tree").scrollTop = view.scrollTop;
  tree.choose(row, { focus });
}

function walk(key, row) {
  const shown = tree.shownRows();
  const place = shown.indexOf(row);
  const canOpen = row.hasAttribute("aria-expanded");
  if (key === "arrowleft" && tree.isOpen(row)) return tree.setOpen([row], false);
  if (key === "arrowright" && canOpen && !tree.isOpen(row)) return tree.setOpen([row], true);
  const next = {
    arrowup: shown[place - 1],
    arrowdown: shown[place + 1],
    pageup: shown[Math.max(place - 10, 0)],
    pagedown: shown[Math.min(place + 10, shown.length - 1)],
    home: shown[0],
    end: shown.at(-1),
    arrowleft: tree.topOf(row),
    arrowright: canOpen && shown[place + 1],
  }[key];
  if (next) tree.choose(next);
}

function act(key) {
  // The buttons must be those of the chosen row, and "undo" must know of the last reordering.
  const ready = Promise.all([tree.showDetails(), tree.orderSaved()]);
  openDialog(ready.then(() => document.querySelector(`[data-key-action="${key}"]`)?.dataset.dialog));
}

document.addEventListener("keydown", (event) => {
  const [key, row] = [event.key.toLowerCase(), event.target.closest("[role=treeitem]")];
  if (event.target.id === "tree-filter" && ["arrowdown", "enter"].includes(key)) {
    const first = tree.shownRows().find((each) => each.isMatch);
    event.preventDefault();
    return first && tree.choose(first);
  }
  if (event.target.closest("dialog, input, textarea, select")) return;
  if (event.ctrlKey || event.metaKey) return key === "z" && act("u");
  if (event.altKey) {
    if (!row || !["arrowup", "arrowdown"].includes(key)) return;
    tree.shift(row, key === "arrowup" ? -1 : 1);
  } else if (key === "/") byId("tree-filter")?.select();
  else if (row && /^(arrow|page|home$|end$)/.test(key)) walk(key, row);
  else if (/^[naemgru]$/.test(key) || (row && (key === "delete" || ACTION_KEYS[key]))) act(ACTION_KEYS[key] ?? key);
  else return;
  event.preventDefault();
});

document.addEventListener("click", ({ target, clientX }) => {
  const [row, shifter] = [target.closest("[role=treeitem]"), target.closest("[data-shift]")];
  if (row) tree.choose(row);
  if (row?.hasAttribute("aria-expanded") && clientX - row.getBoundingClientRect().left < 32) {
    tree.setOpen([row], !tree.isOpen(row));
  }
  if (shifter) tree.shift(tree.chosenRow(), Number(shifter.dataset.shift));
  if (target.id === "fold-all") tree.setOpen(tree.rows().filter(tree.isTop), !tree.shownRows().some(tree.isOpen));
});
document.addEventListener("dblclick", ({ target }) => target.closest("[role=treeitem] .name") && act("e"));
document.addEventListener("input", ({ target }) => target.id === "tree-filter" && tree.showMatching());
document.addEventListener("htmx:beforeSwap", () => {
  view = { scrollTop: byId("tree")?.scrollTop ?? 0, typed: byId("tree-filter")?.value ?? "" };
});
whenSaved(() => start({ focus: true }));
start({ focus: true });
