// A long list of approvals comes without the reasons of its later rows. Each is fetched when it is unfolded.
document.addEventListener("toggle", async ({ target }) => {
  const place = target.open && target.querySelector("[data-why]");
  if (!place) return;
  // If this fails, the link to the case stays in its place.
  const response = await fetch(place.dataset.why).catch(() => null);
  if (response?.ok && !response.redirected) place.outerHTML = await response.text();
}, true);
