// Selecting rows, in a list that may refresh itself meanwhile.
const boxes = () => [...document.querySelectorAll(".picking [name=pick]")];
let picked = new Set();
let wasOnButton = false;

function summarise() {
  const all = document.getElementById("pick-all");
  if (!all) return;
  const count = boxes().filter((box) => box.checked).length;
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "pick-all") for (const box of boxes()) box.checked = target.checked;
  summarise();
});

document.addEventListener("htmx:beforeSwap", () => {
  picked = new Set(boxes().filter((box) => box.checked).map((box) => box.value));
  wasOnButton = document.activeElement.id === "review-picked";
});

document.addEventListener("htmx:afterSwap", () => {
  for (const box of boxes()) box.checked = picked.has(box.value);
  // htmx can't give it the focus back, as it is hidden until a box is ticked.
  if (wasOnButton) document.getElementById("review-picked")?.focus();
  summarise();
});
