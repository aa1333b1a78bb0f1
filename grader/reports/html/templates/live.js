// A key presses whatever has it as data-key, unless it is being typed.
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form.requestSubmit();
  }
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  target.matches("input") ? (target.focus(), target.select()) : target.click();
});

async function fill(output, address, options) {
  try {
    const reply = await fetch(address, options);
    const html = await reply.text();
    if (reply.ok) output.innerHTML = html;
    else output.textContent = "Not saved. " + new DOMParser().parseFromString(html, "text/html").querySelector("p").textContent;
    return reply.headers.get("Draft-Version");
  } catch {
    output.textContent = "Not saved: the grader has stopped. Copy this, and start it again.";
  }
}

// One request at a time for each answer, so that an older text is never saved over a newer.
// Each names the version that it replaces, which another page may have replaced already.
for (const form of document.querySelectorAll("form.live")) {
  const output = form.querySelector("[aria-live]");
  let busy = false, next = null;
  const send = async (check) => {
    next = { text: form.text.value, ...check };
    if (busy) return;
    for (busy = true; next; ) {
      const body = new URLSearchParams({ ...next, version: form.dataset.version });
      next = null;
      form.dataset.version = (await fill(output, form.action, { method: "POST", body })) ?? form.dataset.version;
    }
    busy = false;
  };
  form.addEventListener("input", () => send({}));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    output.textContent = "Checking…";
    send({ check: 1 });
  });
  addEventListener("beforeunload", (event) => next && event.preventDefault());
}

// A solution is not in the page until it is asked for.
for (const details of document.querySelectorAll("details[data-from]")) {
  details.addEventListener("toggle", () => fill(details.lastElementChild, details.dataset.from), { once: true });
}
