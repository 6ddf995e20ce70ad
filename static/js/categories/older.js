// Yes and no by keyboard, down a list of older articles.

const questions = [...document.querySelectorAll("#questions > li")];
const onwards = document.getElementById("onwards");
const answered = [];

const buttonOf = (question, answer) => question?.querySelector(`button[value=${answer}]`);

function goTo(place, { scroll = true } = {}) {
  const next = questions[Math.max(place, 0)] ?? onwards;
  next.focus({ preventScroll: true });
  if (scroll) next.scrollIntoView({ block: "center" });
}

document.addEventListener("click", ({ target, detail: clicks }) => {
  if (target === onwards && "skipped" in onwards.dataset) {
    // Those left unanswered stay at the head of the list, so the next page starts after them.
    const unanswered = questions.filter((each) => buttonOf(each, "yes"));
    onwards.search = `?skip=${Number(onwards.dataset.skipped) + unanswered.length}`;
  }
  if (target.name !== "answer") return;
  const question = target.closest("li");
  if (target.value !== "undo") answered.push(question);
  // The list must not slide away under a mouse.
  goTo(questions.indexOf(question) + (target.value === "undo" ? 0 : 1), { scroll: !clicks });
});

document.addEventListener("keydown", (event) => {
  if (!questions.length || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const question = event.target.closest("#questions > li");
  const place = event.target === onwards ? questions.length : questions.indexOf(question);
  if (key === "y" || key === "n") buttonOf(question, key === "y" ? "yes" : "no")?.click();
  else if (key === "u") buttonOf(answered.findLast((each) => buttonOf(each, "undo")), "undo")?.click();
  else if (key === "arrowdown" || key === "arrowup") goTo(place + (key === "arrowdown" ? 1 : -1));
  else return;
  event.preventDefault();
});

questions[0]?.focus({ preventScroll: true });
