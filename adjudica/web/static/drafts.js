// Keeps what is typed, chosen or ticked in a form that posts, until its action succeeds. See "Drafts" in parts.html.
// Drafts stay in this tab's sessionStorage. Another user's page, or signing out in any tab, drops them all.

// Hidden fields that differ between two showings of one form. Every other hidden field says what the form is about.
const PASSING = new Set(["csrf", "once", "back", "seen", "shown", "previewed", "text", "entries", "ticked", "answer"]);
// "I have checked this figure" is said afresh each time.
const KEPT = "textarea, select, input:not([type=hidden], [type=password], [type=file], [type=search], [name=confirmed])";

const { user, outcome, posted } = document.body.dataset;
const forms = [...document.querySelectorAll("main form[method=post]")];

function owner() {
  return JSON.stringify([user, localStorage.getItem("signed-out")]);
}

function load() {
  const stored = JSON.parse(sessionStorage.getItem("drafts"));
  return stored?.owner === owner() ? stored : { owner: owner(), forms: {}, sent: null };
}

function save() {
  sessionStorage.setItem("drafts", JSON.stringify(drafts));
}

function subjectOf(form) {
  if (form.dataset.draft) return [form.dataset.draft];
  const hidden = [...form.querySelectorAll("[type=hidden]")].filter((field) => !PASSING.has(field.name));
  return [form.getAttribute("action")?.split("?")[0], ...hidden.map((field) => field.value)];
}

function nameOf(form) {
  return JSON.stringify([location.pathname, ...subjectOf(form)]);
}

function fieldsOf(form) {
  return [...form.elements].filter((field) => field.name && field.matches(KEPT));
}

// A tick is known by its value and never by its place, so it cannot land on another row.
function keyOf(field) {
  if (field.type === "checkbox") return `${field.name}=${field.value}`;
  if (field.type === "radio") return field.name;
  const namesakes = fieldsOf(field.form).filter((other) => other.name === field.name);
  return `${field.name}#${namesakes.indexOf(field)}`;
}

function isBlank(field) {
  if (field.type === "radio") return !fieldsOf(field.form).some((other) => other.name === field.name && other.checked);
  return field.type === "checkbox" ? !field.checked : !field.value;
}

function remember({ target: field }) {
  if (!forms.includes(field.form) || !field.name || !field.matches(KEPT)) return;
  const draft = (drafts.forms[nameOf(field.form)] ??= {});
  draft[keyOf(field)] = field.type === "checkbox" ? field.checked : field.value;
  save();
}

// Says whether the field changed.
function put(field, value) {
  const property = field.matches("[type=checkbox], [type=radio]") ? "checked" : "value";
  const wanted = field.type === "radio" ? field.value === value : value;
  const isOffered = !field.options || [...field.options].some((option) => option.value === value);
  if (field[property] === wanted || !isOffered || (field.type === "radio" && !wanted)) return false;
  field[property] = wanted;
  field.closest("details")?.setAttribute("open", "");
  return true;
}

// Only fields that the page shows are filled, so a form never sends more than can be seen.
function restore(form) {
  const draft = drafts.forms[nameOf(form)] ?? {};
  const fields = fieldsOf(form);
  // A preview is of the values that the server put in the form, so those stay.
  const query = new URLSearchParams(location.search);
  const isPreview = posted || fields.some((field) => query.has(field.name));
  const kept = fields.filter((field) => keyOf(field) in draft && !field.disabled && (!isPreview || isBlank(field)));
  const shown = new Set(fields.map(keyOf));
  return {
    restored: kept.filter((field) => put(field, draft[keyOf(field)])).length,
    elsewhere: Object.keys(draft).filter((key) => draft[key] === true && !shown.has(key)).length,
  };
}

function noteSending({ target: form, submitter }) {
  if (!forms.includes(form) || submitter?.formMethod === "dialog") return;
  // A row's own button does not use the ticks of other rows.
  const row = submitter?.closest("tr");
  const used = fieldsOf(form).filter((field) => !row || field.type !== "checkbox" || row.contains(field));
  // A confirmation is a second form for the same action.
  const earlier = posted ? sent?.used : {};
  const name = nameOf(form);
  drafts.sent = { address: location.href, name, used: { ...earlier, [name]: used.map(keyOf) } };
  save();
}

function forget(used) {
  for (const [name, keys] of Object.entries(used)) {
    for (const key of keys) delete drafts.forms[name]?.[key];
    if (!Object.keys(drafts.forms[name] ?? {}).length) delete drafts.forms[name];
  }
}

// A refusal has said why rows went, so their ticks are not reported as left out on every later page.
function forgetVanishedTicks({ name, used }) {
  const form = forms.find((each) => nameOf(each) === name);
  if (!form) return;
  const shown = fieldsOf(form).map(keyOf);
  forget({ [name]: used[name].filter((key) => drafts.forms[name]?.[key] === true && !shown.includes(key)) });
}

function tell(words) {
  const line = Object.assign(document.createElement("p"), { className: "notice info draft", textContent: words });
  document.querySelector("#notices").append(line);
  return line;
}

function offerToClear(line) {
  const button = Object.assign(document.createElement("button"), { className: "quiet", textContent: "Start afresh" });
  button.addEventListener("click", () => {
    for (const form of forms) {
      delete drafts.forms[nameOf(form)];
      form.reset();
    }
    save();
    line.remove();
    document.querySelector("main").focus();
  });
  line.append(" ", button);
}

function restoreAll() {
  const results = forms.map(restore);
  const elsewhere = results.reduce((sum, each) => sum + each.elsewhere, 0);
  const sentences = [];
  if (!posted && results.some((each) => each.restored)) sentences.push("What you entered here earlier is filled in again.");
  if (elsewhere) sentences.push(`Left out, as this page does not list ${elsewhere === 1 ? "it: 1 row" : `them: ${elsewhere} rows`} that you ticked.`);
  if (sentences.length) offerToClear(tell(sentences.join(" ")));
}

// After a refusal the form may be gone, as when a colleague has answered. Its text can still be copied.
function showHomeless(name) {
  if (forms.some((form) => nameOf(form) === name)) return;
  const quoted = [...document.querySelectorAll("[role=alert] q")].map((quote) => quote.textContent);
  const isLost = ([key, value]) => /#\d+$/.test(key) && value && !quoted.includes(value);
  const typed = Object.entries(drafts.forms[name] ?? {}).filter(isLost);
  if (!typed.length) return;
  const line = tell("You had typed:");
  for (const [, text] of typed) line.append(" ", Object.assign(document.createElement("q"), { dir: "auto", textContent: text }));
}

let drafts = load();
const sent = drafts.sent;
drafts.sent = null;
// A page that answers a form takes that form's address, so that Back and Reload show the form and send nothing.
if (posted && sent) history.replaceState(null, "", sent.address);
if (sent && outcome === "done") forget(sent.used);
if (sent && outcome === "refused") forgetVanishedTicks(sent);
save();
restoreAll();
if (sent && outcome === "refused") showHomeless(sent.name);

// The browser's own memory refills fields by their place, and for whoever presses Back.
for (const form of document.forms) form.setAttribute("autocomplete", "off");
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("input", remember);
document.addEventListener("submit", noteSending);
document.querySelector("#sign-out").addEventListener("submit", () => {
  sessionStorage.removeItem("drafts");
  localStorage.setItem("signed-out", Date.now());
});
addEventListener("storage", (event) => {
  if (event.key !== "signed-out") return;
  drafts = load();
  save();
  for (const form of forms) form.reset();
  for (const line of document.querySelectorAll(".draft")) line.remove();
});
