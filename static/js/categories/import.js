// The list comes from the file or from the box, whichever was touched last.

const { file, text } = document.getElementById("import").elements;
file.addEventListener("input", () => (text.value = ""));
text.addEventListener("input", () => (file.value = ""));
