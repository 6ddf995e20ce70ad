// Dragging a row. Among its siblings it is put in order at once; anywhere else, the move is previewed first.

import { openDialog } from "./dialog.js";
import { addressOf, choose, isTop, putBefore, siblingsOf, topOf } from "./tree.js";

let dragged = null;
let marked = null;

function dropAt(event) {
  const over = event.target.closest?.("[role=treeitem]");
  if (!dragged || !over || over === dragged) return null;
  const hasChildren = dragged.hasAttribute("aria-expanded");
  const row = hasChildren ? topOf(over) : over;
  const box = (hasChildren ? row.parentElement : row).getBoundingClientRect();
  const share = (event.clientY - box.top) / box.height;
  if (row === dragged) return null;
  if (isTop(row) && !hasChildren && share > 0.25 && (share < 0.75 || row.hasAttribute("aria-expanded"))) {
    return { row, side: "into" };
  }
  return { row, side: share < 0.5 ? "before" : "after" };
}

function mark(drop) {
  if (marked) delete marked.dataset.drop;
  marked = drop && (drop.side === "after" && isTop(drop.row) ? drop.row.parentElement : drop.row);
  if (marked) marked.dataset.drop = drop.side;
}

function place(row, { row: near, side }) {
  const siblings = siblingsOf(near);
  const next = { before: near, after: siblings[siblings.indexOf(near) + 1] }[side];
  const parentOf = (each) => (isTop(each) ? "top" : topOf(each).dataset.key);
  const target = side === "into" ? near.dataset.key : parentOf(near);
  if (target === parentOf(row)) putBefore(row, side === "into" ? siblingsOf(row)[0] : next);
  else openDialog(addressOf(row, `move/?target=${target}&before=${next?.dataset.key ?? ""}`));
}

document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  dragged = target.closest?.("[role=treeitem]");
  if (!dragged) return;
  dataTransfer.effectAllowed = "move";
  dataTransfer.setData("text/plain", dragged.firstChild.textContent);
  choose(dragged);
});
document.addEventListener("dragover", (event) => {
  const drop = dropAt(event);
  mark(drop);
  if (drop) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const drop = dropAt(event);
  if (!drop) return;
  event.preventDefault();
  place(dragged, drop);
});
document.addEventListener("dragend", () => mark((dragged = null)));
