// Parts of a page that refresh themselves.
const notice = document.getElementById("offline");
const latest = new Map();
let unfolded = [];

for (const name of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(name, () => { notice.hidden = false; });
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap) return;
  const page = new DOMParser().parseFromString(detail.serverResponse, "text/html");
  const part = page.getElementById(detail.target.id);
  // A reply without the part, such as a proxy's own page, is a failure and must not blank it.
  notice.hidden = detail.shouldSwap = part !== null;
  if (!part) return;
  document.getElementById("waiting").textContent = page.getElementById("waiting").textContent;
  // Swapping in the same thing would only cost the reader their selection.
  part.querySelectorAll("[name=csrfmiddlewaretoken]").forEach((token) => token.remove());
  detail.shouldSwap = latest.get(part.id) !== part.outerHTML;
  latest.set(part.id, part.outerHTML);
  unfolded = [...detail.target.querySelectorAll("details[id][open]")].map((fold) => fold.id);
});

document.addEventListener("htmx:afterSwap", () => {
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
});
