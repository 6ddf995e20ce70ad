// Keeping in touch with the queue: claims, counts, late suggestions, and the next article, loaded ahead.

import { updateDraft } from "./drafts.js";
import { readChoices, ticked } from "./options.js";
import { post } from "./server.js";
import { openSheet, parse, show } from "./sheet.js";

const EVERY_MS = 5000;
const WHILE_EXPECTING_MS = 1500;
const IDLE_AFTER_MS = 5 * 60 * 1000;

const toolbar = document.getElementById("toolbar");
let ahead = null;
let touched = Date.now();
let paused = false;
// The open sheet is done with, and none was loaded ahead.
let wantsNext = false;
// Rises with each pause, so that an answer to a question from before it is dropped.
let era = 0;
let latest = Promise.resolve();
let timer;

const isIdle = () => document.hidden || Date.now() - touched > IDLE_AFTER_MS;
const isInUse = () => document.querySelector("dialog[open], #finder:focus, .tidying, #sheet[aria-busy]");

export function note(name) {
  if (name) toolbar.dataset.note = name;
  else delete toolbar.dataset.note;
}

export function takeAhead() {
  const sheet = ahead;
  ahead = null;
  return sheet;
}

export function pause() {
  paused = true;
  era += 1;
}

/** `moved`: the page has just moved to the sheet that was ahead. `next`: it had none, and wants one. */
export function pulse({ moved = false, next = false } = {}) {
  paused = false;
  wantsNext ||= next;
  return (latest = latest.then(() => beat(moved, wantsNext)));
}

async function beat(moved, next) {
  clearTimeout(timer);
  if (paused) return;
  const [sheet, askedIn] = [openSheet(), era];
  try {
    const { text } = await post(toolbar.dataset.pulse, {
      csrfmiddlewaretoken: sheet.elements.csrfmiddlewaretoken.value,
      article: (!next && sheet.dataset.article) || "",
      version: sheet.elements.version?.value ?? "",
      stamp: sheet.dataset.stamp,
      ahead_stamp: ahead?.dataset.stamp ?? "",
      moved: moved || next,
      idle: isIdle(),
    });
    if (askedIn === era) apply(JSON.parse(text), sheet, next);
  } catch (failure) {
    note(failure.signedOut ? "signed-out" : "offline");
  }
  timer = setTimeout(() => paused || pulse(), "expecting" in openSheet().dataset ? WHILE_EXPECTING_MS : EVERY_MS);
}

function apply(answer, sheet, next) {
  if (next) wantsNext = false;
  note("");
  showBar(parse(answer.bar));
  if ("ahead" in answer) ahead = answer.ahead && parse(answer.ahead);
  const fresh = answer.sheet && parse(answer.sheet);
  if (!fresh || !(next || (fresh.dataset.stamp !== sheet.dataset.stamp && !isInUse()))) return;
  // Enter must file what the editor has seen ticked, even if a new model has since suggested otherwise.
  if (isSuggestedAnew(sheet, fresh) && ticked().length) updateDraft(sheet, { choices: readChoices() });
  show(fresh);
}

function isSuggestedAnew(sheet, fresh) {
  const same = sheet.dataset.article && sheet.dataset.article === fresh.dataset.article;
  return same && sheet.elements.suggestion_set.value !== fresh.elements.suggestion_set.value;
}

function showBar(bar) {
  const old = document.getElementById("bar");
  // Replacing an unchanged bar would take the focus from it, and read its warning out again.
  const gist = (element) => element.textContent + element.querySelector("#undo")?.dataset.step;
  if (gist(bar) !== gist(old)) old.replaceWith(bar);
}

export function watchActivity() {
  const wake = () => {
    const wasIdle = Date.now() - touched > IDLE_AFTER_MS;
    touched = Date.now();
    if (wasIdle && !paused) pulse();
  };
  for (const name of ["keydown", "pointermove", "wheel"]) addEventListener(name, wake, { passive: true });
  document.addEventListener("visibilitychange", () => document.hidden || paused || pulse());
}
