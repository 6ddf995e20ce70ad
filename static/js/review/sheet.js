// Putting a sheet (one article with its categories, or the empty queue) on the screen.

import { draftFor } from "./drafts.js";
import {
  announce, currentOption, makeCurrent, optionFor, options, revealWords, settlePrimary, ticked, writeChoices,
} from "./options.js";

export const openSheet = () => document.getElementById("sheet");
const SCROLLING = ["#reading", ".choices"];

export function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

export function focusArticle() {
  document.getElementById("reading")?.focus({ preventScroll: true });
}

/** Puts the sheet in place of the open one. Within one article, the editor keeps their place. */
export function show(sheet) {
  const old = openSheet();
  const same = old.dataset.article === sheet.dataset.article;
  const currentKey = same && currentOption()?.dataset.key;
  const scrolled = SCROLLING.map((selector) => same && old.querySelector(selector)?.scrollTop);
  if (old !== sheet) old.replaceWith(sheet);
  if (!same) arriveAt(sheet, old);
  if (!sheet.dataset.article) return;
  const { choices, text } = draftFor(sheet);
  const { title, body } = sheet.elements;
  const prompt = sheet.querySelector("dialog");
  if (choices) writeChoices(choices);
  if (text && title) [title.value, body.value] = [text.title, text.body];
  settlePrimary();
  makeCurrent(optionFor(prompt?.dataset.about ?? currentKey) ?? ticked()[0] ?? options()[0]);
  SCROLLING.forEach((selector, at) => scrolled[at] && (sheet.querySelector(selector).scrollTop = scrolled[at]));
  if (title && !(same && old.elements.title)) title.focus();
  else focusArticle();
  if (prompt) openPrompt(prompt);
  if (prompt?.dataset.about) revealWords();
  if (!same) reopenUnsavedText();
  sheet.dispatchEvent(new Event("sheet:shown", { bubbles: true }));
}

export function reopenUnsavedText() {
  const sheet = openSheet();
  if (sheet.dataset.article && draftFor(sheet).text) sheet.querySelector("[value=tidy]")?.click();
}

function arriveAt(sheet, old) {
  // Back should not stop at an empty queue, which would only lead on to an article again.
  history[old.dataset.article ? "pushState" : "replaceState"](null, "", sheet.dataset.url);
  document.title = `${sheet.dataset.heading} · Newsdesk`;
  scrollTo(0, 0);
  announce(sheet.dataset.heading);
}

/** The server sends it open, which is all that a browser without scripts can show. */
function openPrompt(prompt) {
  prompt.removeAttribute("open");
  prompt.showModal();
  prompt.onclose = () => prompt.remove();
}
