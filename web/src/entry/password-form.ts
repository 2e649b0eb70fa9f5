// The script of a link's password form, when that comes with a challenge. The server puts it in the page.

import { solve } from "./challenge";

const field = document.querySelector<HTMLInputElement>("input[name=altcha]");
const form = field?.form;
const button = form?.querySelector("button");
if (field && form && button) {
  const solving = solve(JSON.parse(field.dataset.challenge ?? ""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    button.textContent = "One moment…";
    field.value = await solving;
    form.submit();
  });
}
