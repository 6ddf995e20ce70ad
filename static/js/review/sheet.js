// Putting a sheet (one article with its categories, or the empty queue) on the screen.

import { draftFor } from "./drafts.js";
import { announce, currentOption, makeCurrent, optionFor, options, settlePrimary, ticked, writeChoices } from "./options.js";

export const openSheet = () => document.getElementById("sheet");
const SCROLLING = ["#reading", ".choices"];

export function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

export function focusArticle() {
  document.getElementById("reading")?.focus({ preventScroll: true });
}

/** `answered` says that the server made this sheet from the editor's choices, so no draft need be laid over it. */
export function show(sheet, { answered = false } = {}) {
  const old = openSheet();
  const same = old.dataset.article === sheet.dataset.article;
  const currentKey = same && currentOption()?.dataset.key;
  const scrolled = SCROLLING.map((selector) => (same && old.querySelector(selector)?.scrollTop) || 0);
  if (old !== sheet) old.replaceWith(sheet);
  if (!same) {
    // Back should not stop at an empty queue, which would only lead on to an article again.
    history[old.dataset.article ? "pushState" : "replaceState"](null, "", sheet.dataset.url);
    document.title = `${sheet.dataset.heading} · Newsdesk`;
    scrollTo(0, 0);
    announce(sheet.dataset.heading);
  }
  if (sheet.dataset.article) {
    const draft = !answered && draftFor(sheet);
    if (draft) writeChoices(draft.choices);
    settlePrimary();
    const prompt = sheet.querySelector("dialog");
    makeCurrent(optionFor(prompt?.dataset.about ?? currentKey) ?? ticked()[0] ?? options()[0]);
    SCROLLING.forEach((selector, at) => scrolled[at] && (sheet.querySelector(selector).scrollTop = scrolled[at]));
    if (sheet.elements.title && !(same && old.elements.title)) sheet.elements.title.focus();
    else focusArticle();
    if (prompt) openPrompt(prompt);
  }
  sheet.dispatchEvent(new CustomEvent("sheet:shown", { bubbles: true, detail: { answered } }));
}

/** The server sends it open, which is all that a browser without scripts can show. */
function openPrompt(prompt) {
  prompt.removeAttribute("open");
  prompt.showModal();
  prompt.onclose = () => prompt.remove();
}
