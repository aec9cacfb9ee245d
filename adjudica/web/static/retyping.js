// What is in the box is what gets answered, so a preview of something else must not stay beside it.

const box = document.querySelector("[name=typed]");
const preview = document.querySelector("[data-preview]");
box?.addEventListener("input", () => {
  if (!preview) return;
  const choice = preview.querySelector("[type=radio]");
  preview.hidden = box.value.trim() !== preview.dataset.preview;
  if (choice) choice.checked = !preview.hidden;
});
