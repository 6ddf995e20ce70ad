// Finding a category as you type.

import { listOption, setTicked } from "./options.js";
import { focusArticle } from "./sheet.js";

const MOST_SHOWN = 8;
// Letters that Unicode does not take apart into a base and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

const input = () => document.getElementById("finder");
let loaded = { url: null, categories: null };
let found = [];
let selected = 0;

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
  document.getElementById("found").replaceChildren(...found.map(item));
  select(0);
  setOpen(document.activeElement === input());
}

function item({ name, parent }, position) {
  const row = Object.assign(document.createElement("li"), { id: `found-${position}`, role: "option" });
  row.append(name, " ", Object.assign(document.createElement("small"), { textContent: parent }));
  row.addEventListener("mousemove", () => select(position));
  row.addEventListener("click", () => choose());
  return row;
}

function select(position) {
  selected = (position + found.length) % found.length || 0;
  [...document.getElementById("found").children].forEach((row, at) => (row.ariaSelected = at === selected));
  input().setAttribute("aria-activedescendant", found.length ? `found-${selected}` : "");
}

function setOpen(open) {
  document.querySelector(".found").hidden = !open;
  input().ariaExpanded = open;
}

function choose({ whyNot = false } = {}) {
  if (!found.length) return;
  const option = listOption(found[selected]);
  leave();
  if (whyNot) option.querySelector(".why").click();
  else setTicked(option, true);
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
      ArrowDown: () => select(selected + 1),
      ArrowUp: () => select(selected - 1),
      Enter: () => searching.then(() => (input().value || selected ? choose({ whyNot: event.shiftKey }) : leave())),
      Escape: leave,
    }[event.key];
    if (!handle || event.isComposing) return;
    event.preventDefault();
    handle();
  });
  // A click in the list must not take the focus, which would close it first.
  document.addEventListener("mousedown", (event) => event.target.closest(".found") && event.preventDefault());
  document.addEventListener("click", ({ target }) => target.closest("[data-why-not]") && choose({ whyNot: true }));
}
