import { api, find } from "./common.js";

const postcode = /** @type {HTMLInputElement} */ (find("[name=postcode]"));

find("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  find("output").textContent = await api("GET", `/delivery?${new URLSearchParams({ postcode: postcode.value })}`).then(
    ({ days }) => `Arrives in ${days} working days.`,
    (error) => error.message,
  );
});
