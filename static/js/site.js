// What every page needs: the chosen theme, menus that close, and failed requests that are seen.

const DOUBLE_PRESS_MS = 2000;
let sentAt = -Infinity;

const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
}

function showFailure(message) {
  const notice = document.getElementById("failure");
  notice.textContent = message;
  notice.hidden = !message;
}

function reasonFor(request) {
  if (request.status === 422) return request.responseText;
  if (request.status === 401) return "You have been signed out, so that was not done. Reload the page to sign in.";
  if (request.status === 0) return "The server cannot be reached, so that was not done.";
  return `That was not done: the server answered with error ${request.status}.`;
}

/** The answer to a double press would only say that there is nothing left to do. */
function isSentAgain({ target, timeStamp }) {
  if (!("once" in target.dataset)) return false;
  if (timeStamp - sentAt < DOUBLE_PRESS_MS) return true;
  sentAt = timeStamp;
  return false;
}

async function copyFor(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Over plain HTTP a page has no clipboard, and the text is only selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.textContent = "Copied";
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copyFor(target);
  if (target.closest("[data-switch-theme]")) switchTheme();
  if (target.closest("#failure")) showFailure("");
  closeMenus(target);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if ((question && !confirm(question)) || isSentAgain(event)) event.preventDefault();
});
// On a narrow screen these scroll sideways.
document.addEventListener("DOMContentLoaded", () => {
  for (const link of document.querySelectorAll("nav > [aria-current]")) {
    const [nav, own] = [link.parentElement, link].map((element) => element.getBoundingClientRect());
    link.parentElement.scrollLeft += own.x + own.width / 2 - (nav.x + nav.width / 2);
  }
});
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(name, ({ detail }) => showFailure(reasonFor(detail.xhr)));
}
document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.requestConfig.verb !== "get" && showFailure(""));
