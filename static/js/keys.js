// No letter submits: it selects a row, or moves the focus to the control that names it in `data-key`.
const TYPED_IN = "input:not([type=checkbox], [type=radio]), textarea, select";

function step(by) {
  const rows = [...document.querySelectorAll("a.row")].filter((row) => row.checkVisibility());
  const at = rows.findIndex((row) => row.parentElement === document.activeElement.closest("li") || row === document.activeElement);
  rows[at < 0 ? 0 : Math.max(0, Math.min(rows.length - 1, at + by))]?.focus();
}

function submit(control) {
  if (control.matches("button")) control.click();
  // Beside a comment that could go with either decision, the reviewer picks the button.
  else if (control.form.querySelector("[data-choose]")) {
    const part = control.closest("details") ?? control.form;
    part.querySelector("button:not([hidden])").focus();
  } else control.form.requestSubmit();
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key !== "Enter" || !event.target.form) return;
    event.preventDefault();
    if (event.repeat) return;  // A key held down must not go on to decide the next request.
    submit(event.target);
  } else if (event.target.matches(TYPED_IN)) {
    if (event.key === "Escape") event.target.blur();
  } else if (event.key === "j" || event.key === "k") {
    step(event.key === "j" ? 1 : -1);
  } else if (event.key === "x") {
    event.target.closest("li")?.querySelector("[name=pick]")?.click();
  } else if (event.key === "?") {
    document.getElementById("keys")?.showModal();
  } else {
    const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
    if (!control) return;
    event.preventDefault();  // Or the letter would be typed into the field that it leads to.
    control.focus();
  }
});

document.getElementById("show-keys")?.addEventListener("click", () => {
  document.getElementById("keys").showModal();
});
