// Brings the result of an action into view, and to a screen reader, which announces nothing that a page loads with.

const invalid = document.querySelector("[aria-invalid=true]");
const message = document.querySelector("main [role=alert]") ?? document.querySelector("#notices > *");
if (invalid) {
  invalid.focus();
} else if (message) {
  message.tabIndex = -1;
  message.focus();
}
