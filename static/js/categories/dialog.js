// The dialog in which a change is filled in, previewed and confirmed.

const dialog = document.getElementById("change");
let allTargets = [];
let saving = false;

export async function openDialog(url) {
  await htmx.ajax("GET", url, { source: dialog, target: dialog });
}

export function whenSaved(callback) {
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "workspace") return;
    dialog.close();
    callback();
  });
}

export function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export function hasAll(text, typed) {
  return plain(typed).split(/\s+/).every((word) => text.includes(word));
}

function narrowTargets(typed) {
  const list = dialog.querySelector("#target");
  list.replaceChildren(...allTargets.filter((option) => hasAll(plain(option.text), typed)));
  list.selectedIndex = typed ? 0 : -1;
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-dialog]");
  if (opener) openDialog(opener.dataset.dialog);
  if (target.closest("[data-close]")) dialog.close();
});

// After settling, because only then has htmx taken over the form.
dialog.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== dialog) return;
  allTargets = [...dialog.querySelectorAll("#target option")];
  dialog.showModal();
  dialog.querySelector("[name=name]")?.select();
  dialog.querySelector("option:checked")?.scrollIntoView({ block: "nearest" });
});

// A second Enter must not send the change twice.
dialog.addEventListener("submit", (event) => {
  if (saving) {
    event.preventDefault();
    event.stopPropagation();
  }
  saving = true;
}, true);
dialog.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.elt.tagName === "FORM") saving = false;
  // The page's own notice of a failure would be hidden behind the dialog.
  if (detail.xhr.status >= 400) dialog.close();
});

dialog.addEventListener("input", ({ target }) => target.dataset.narrows && narrowTargets(target.value));
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const list = dialog.querySelector("#target");
  if (step && event.target.dataset.narrows) {
    event.preventDefault();
    list.selectedIndex = Math.min(Math.max(list.selectedIndex + step, 0), list.length - 1);
    list.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (event.key === "Enter" && (event.target === list || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    dialog.querySelector("[name=save]")?.click();
  }
});
