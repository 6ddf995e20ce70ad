// The categories on the open sheet: ticking them, the primary one, and whose words are highlighted.

export const options = () => [...document.querySelectorAll("#sheet .option")];
export const currentOption = () => document.querySelector("#sheet .option.current");
export const optionFor = (key) => options().find((option) => option.dataset.key === key);
export const box = (option) => option.querySelector("[name=category]");
export const ticked = () => options().filter((option) => box(option).checked);
const radio = (option) => option.querySelector("[name=primary]");
const nameOf = (option) => option.querySelector(".name").textContent;

export function announce(sentence) {
  document.getElementById("announcement").textContent = sentence;
}

export function makeCurrent(option) {
  for (const other of options()) other.classList.toggle("current", other === option);
  for (const mark of document.querySelectorAll("#reading mark")) {
    const names = mark.dataset.for.split(" ");
    for (const part of ["rule", "wording"]) {
      mark.classList.toggle(`in-${part}`, names.includes(`${part}-${option?.dataset.key}`));
    }
  }
}

export function step(by) {
  const all = options();
  if (!all.length) return;
  box(all.at((all.indexOf(currentOption()) + by) % all.length)).focus();
  revealWords();
}

/** Scrolls to the current rule's first word, unless one of them is in view. */
export function revealWords() {
  const marks = [...document.querySelectorAll("mark.in-rule")];
  const frame = document.getElementById("reading").getBoundingClientRect();
  const inView = ({ top, bottom }) => top >= frame.top && bottom <= frame.bottom;
  if (!marks.some((mark) => inView(mark.getBoundingClientRect()))) marks[0]?.scrollIntoView({ block: "center" });
}

export function setTicked(option, checked) {
  box(option).checked = checked;
  box(option).dispatchEvent(new Event("input", { bubbles: true }));
  makeCurrent(option);
  option.scrollIntoView({ block: "nearest" });
  announce(`${nameOf(option)} ${checked ? "ticked" : "unticked"}`);
}

export function toggleNumber(number) {
  const option = options().find((option) => option.dataset.number === number);
  if (option) setTicked(option, !box(option).checked);
}

export function nextPrimary() {
  const all = ticked();
  if (!all.length) return;
  const next = all[(all.findIndex((option) => radio(option).checked) + 1) % all.length];
  radio(next).checked = true;
  radio(next).dispatchEvent(new Event("input", { bubbles: true }));
  announce(`${nameOf(next)} is primary`);
}

/** The primary category is always a ticked one. */
export function settlePrimary() {
  const all = ticked();
  const primary = all.find((option) => radio(option).checked) ?? all[0];
  for (const option of options()) radio(option).checked = option === primary;
  sumUp(all, primary);
}

function sumUp(all, primary) {
  document.getElementById("sheet").classList.toggle("several-ticked", all.length > 1);
  // Some of them may be scrolled out of view.
  const count = document.getElementById("ticked-count");
  if (count) count.textContent = all.length > 1 ? all.length : "";
  // On a decided article the ticks would otherwise pass for what is filed.
  const unsaved = document.getElementById("unsaved");
  if (!unsaved) return;
  const filed = unsaved.dataset.filed.match(/\S+/g) ?? [];
  const sameTicks = all.length === filed.length && all.every((option) => filed.includes(option.dataset.key));
  unsaved.hidden = sameTicks && primary?.dataset.key === filed[0];
}

/** The category's row, which is added if the sheet does not list it yet. */
export function listOption({ key, name, parent }) {
  if (optionFor(key)) return optionFor(key);
  const option = document.getElementById("added-option").content.firstElementChild.cloneNode(true);
  const number = options().length < 9 ? String(options().length + 1) : "";
  Object.assign(option.dataset, { key, number });
  option.querySelector("kbd").textContent = number;
  option.querySelector(".name").textContent = name;
  option.querySelector(".parent").textContent = parent;
  for (const control of option.querySelectorAll("[name]")) control.value = key;
  radio(option).ariaLabel = `Make ${name} primary`;
  return document.getElementById("options").appendChild(option);
}

export function readChoices() {
  return ticked().map((option) => ({
    key: option.dataset.key,
    name: nameOf(option),
    parent: option.querySelector(".parent").textContent,
    primary: radio(option).checked,
  }));
}

export function writeChoices(choices) {
  for (const option of options()) box(option).checked = false;
  for (const choice of choices) {
    const option = listOption(choice);
    box(option).checked = true;
    radio(option).checked = choice.primary;
  }
}
