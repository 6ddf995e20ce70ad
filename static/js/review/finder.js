// Finding a category as you type.

import { listOption, setTicked, ticked } from "./options.js";
import { focusArticle } from "./sheet.js";

const MOST_SHOWN = 150;
// Letters that Unicode does not take apart into a base and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

const input = () => document.getElementById("finder");
const list = () => document.getElementById("found");
let loaded = { url: null, categories: null };
let found = [];
// Before anything is typed the list is for browsing, and no row is selected.
const NONE = -1;
let selected = NONE;

/** Lower case, without accents, and with a space before every word. */
function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const words = bare.replace(/[^a-z]/g, (letter) => PLAIN[letter] ?? letter).match(/[\p{L}\p{N}]+/gu) ?? [];
  return ` ${words.join(" ")}`;
}

function indexed(category) {
  const [name, aliases] = [fold(category.name), fold(category.aliases.join(" "))];
  return { category, name, aliases, all: fold(category.parent) + name + aliases };
}

/** Fetched ahead of the first keystroke, and again only when the tree has changed. */
export function loadCategories() {
  const url = input()?.dataset.url;
  if (url && url !== loaded.url) {
    const categories = fetch(url).then((response) => response.json()).then((all) => all.map(indexed));
    loaded = { url, categories: categories.catch(() => (loaded.url = null) ?? []) };
  }
  return loaded.categories;
}

function rank({ name, aliases, all }, query, words) {
  if (!words.every((word) => all.includes(word))) return -1;
  return [
    name === query,
    name.startsWith(query),
    name.includes(query),
    aliases.includes(query),
    words.every((word) => all.includes(` ${word}`)),
    true,
  ].indexOf(true);
}

async function search() {
  const categories = await loadCategories();
  const query = fold(input().value);
  const words = query.trim().split(" ");
  const ranked = categories.map((entry) => [rank(entry, query, words), entry]).filter(([place]) => place >= 0);
  if (query.trim()) ranked.sort(([a, first], [b, second]) => a - b || first.name.length - second.name.length);
  found = ranked.slice(0, MOST_SHOWN).map(([, entry]) => entry.category);
  const chosen = new Set(ticked().map((option) => option.dataset.key));
  list().replaceChildren(...found.map((category, position) => item(category, position, chosen.has(category.key))));
  const more = ranked.length - found.length;
  document.getElementById("found-more").textContent = more ? `Keep typing to reach the other ${more}.` : "";
  select(query.trim() && found.length ? 0 : NONE);
  setOpen(document.activeElement === input());
  list().scrollTop = 0;
}

function item({ name, parent }, position, isTicked) {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const row = element("li", { id: `found-${position}`, role: "option", className: isTicked ? "ticked" : "" });
  row.append(element("span", { textContent: name }), " ", element("small", { textContent: parent }));
  row.addEventListener("mousemove", () => select(position));
  row.addEventListener("click", () => choose(position));
  return row;
}

function select(position) {
  selected = position;
  [...list().children].forEach((row, at) => (row.ariaSelected = at === selected));
  input().setAttribute("aria-activedescendant", list().children[selected]?.id ?? "");
}

function move(by) {
  if (!found.length) return;
  select((selected === NONE ? Math.min(by, 0) + found.length : selected + by + found.length) % found.length);
  list().children[selected].scrollIntoView({ block: "nearest" });
}

function setOpen(open) {
  document.querySelector(".found").hidden = !open;
  input().ariaExpanded = open;
}

function choose(position, { whyNot = false } = {}) {
  if (position === NONE) return;
  const option = listOption(found[position]);
  leave();
  if (whyNot) option.querySelector(".why").click();
  else setTicked(option, true);
}

function enter({ shiftKey }) {
  if (selected === NONE && !input().value) leave();
  else choose(selected, { whyNot: shiftKey });
}

function leave() {
  input().value = "";
  focusArticle();
}

export function watchFinder() {
  let searching = Promise.resolve();
  const on = (name, handle) => document.addEventListener(name, (event) => event.target === input() && handle(event));
  on("focusin", () => (searching = search()));
  on("input", () => (searching = search()));
  on("focusout", () => setOpen(false));
  on("keydown", (event) => {
    const handle = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Enter: () => searching.then(() => enter(event)),
      Escape: leave,
    }[event.key];
    if (!handle || event.isComposing) return;
    event.preventDefault();
    handle();
  });
  // A click in the list must not take the focus, which would close it first.
  document.addEventListener("mousedown", (event) => event.target.closest(".found") && event.preventDefault());
  document.addEventListener("click", ({ target }) => target.closest("[data-why-not]") && choose(selected, { whyNot: true }));
}
