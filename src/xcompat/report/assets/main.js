// The URL is the only state: controls change it, and the page is drawn from it.
const FILTERS = ["setting", "payload", "only", "from", "to"];
const CONTROLS = [...FILTERS, "save", "old", "new"];
const option = (value, text = value) => el("option", { value }, text);
const offers = (key, value) => [...byId({ writer: "save", reader: "load" }[key] ?? key).options].some((item) => item.value === value);
let drawnFilters = "";
let drawnUpgrade = "";
let drawnAddress = null;
let opener = null;

function fillFilters() {
  const plain = hasPlain ? [option("default", "plain torch.save")] : [];
  byId("setting").append(...plain, ...settings.map((name) => option(name, `${name}: ${codeOf(name)}`)), option("all", "every stock setting"));
  byId("payload").append(option("all", `all ${payloads.size}`));
  for (const family of new Set([...payloads.values()].map((item) => item.family))) {
    const members = [...payloads].filter(([, item]) => item.family === family).map(([name]) => option(name));
    byId("payload").append(el("optgroup", { label: family }, option(`family:${family}`, `all of ${family}`), members));
  }
  for (const [id, list] of [["save", savers], ["load", readers], ["old", readers], ["new", readers]]) {
    byId(id).append(option("", "choose…"), ...list.map((item) => option(item.name)));
  }
  for (const [id, list] of [["from", savers], ["to", readers]]) {
    byId(id).append(option("all"), ...[...new Set(list.map((item) => item.platform))].map((name) => option(name)));
  }
}

// Find what a typed link means, such as x86-2.14 for "2.14". A name that this run lacks is returned as it is.
function meant(key, typed) {
  const name = typed.trim().toLowerCase();
  return [typed.trim(), name, `x86-${name}`, `family:${name}`].find((value) => offers(key, value)) ?? typed;
}

function readAddress(key, typed) {
  const items = typed.split(",").map((item) => item.trim()).filter(Boolean);
  if (key === "folders") return items.join(",");
  return key === "load" ? items.map((item) => meant(key, item)).join(",") : meant(key, typed);
}

// The sections are still empty when the browser follows a link, so the page goes to the answer by itself.
function showAnswerOfLink() {
  const named = [...document.querySelectorAll("h2[tabindex]")].find(({ id }) => `#${id}` === location.hash);
  if (named) named.scrollIntoView();
  else if (view.folders) byId("folder-causes").scrollIntoView();
  else if (view.old && view.new) byId("upgrade").scrollIntoView();
}

function draw() {
  if (location.hash === drawnAddress) return;
  drawnAddress = location.hash;
  const asked = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const last = { ...view };
  for (const key of Object.keys(DEFAULTS)) view[key] = readAddress(key, asked.get(key) ?? DEFAULTS[key]);
  // A link from another run may name something that this run lacks.
  const has = (key) => {
    if (key === "folders") return !view.folders || folderPair(view.folders);
    return key === "load" ? askedReaders().every((name) => offers(key, name)) : offers(key, view[key]);
  };
  const lacking = Object.keys(DEFAULTS).filter((key) => !has(key));
  const notes = lacking.map((key) => el("p", { class: "alert" }, `The link names "${view[key].slice(0, 80)}", which this run does not have.`));
  byId("lacking").replaceChildren(...notes);
  for (const key of lacking) view[key] = DEFAULTS[key];
  for (const key of CONTROLS) byId(key).value = view[key];
  if (!last.writer) opener = document.activeElement;
  drawAnswer();
  const filters = JSON.stringify(FILTERS.map((key) => view[key]));
  if (filters !== drawnFilters) {
    drawnFilters = filters;
    drawMatrix();
    drawSettings();
  }
  if (`${view.old} ${view.new}` !== drawnUpgrade) {
    drawnUpgrade = `${view.old} ${view.new}`;
    drawUpgrade();
  }
  if (view.folders !== last.folders) drawFolderCauses();
  drawDetail();
  refreshLinks();
  if (last.writer && !view.writer) {
    const cells = [...byId("matrix").querySelectorAll("button")];
    const cell = cells.find(({ dataset }) => dataset.writer === last.writer && dataset.reader === last.reader);
    const isLink = opener?.isConnected && opener.tagName === "A";
    if (isLink) opener.focus({ preventScroll: true });
    else if (cell) focusCell(cell, { preventScroll: true });
  }
}

function go(changes) {
  // Drawn at once, not on `hashchange`, so that the next key press finds the new view.
  const [x, y] = [scrollX, scrollY];
  location.hash = link(changes);
  draw();
  scrollTo(x, y);
}

function closeDetail(event) {
  event.preventDefault();
  go({ writer: "", reader: "" });
}

function drawSummary() {
  const total = { ...emptyTally(), ...data.totals };
  const builds = writers.filter((item) => !item.problem).length;
  const text =
    `${counted(builds, "real build")} read each other's files: ${counted(read(total), "load")}, ` +
    `of which ${number(total.wrong)} gave wrong values with no error. Measured on ${day(data.date)}.`;
  byId("summary").append(text);
}

fillFilters();
drawSummary();
drawChanges();
drawModelFolders();
drawHistory();
drawProvenance();
draw();
showAnswerOfLink();
document.querySelector("main").removeAttribute("aria-busy");

addEventListener("hashchange", draw);
addEventListener("click", (event) => {
  const changes = event.target.closest("a")?.dataset.changes;
  if (!changes || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const isBelowTheGrid = byId("settings-body").contains(event.target);
  go(JSON.parse(changes));
  if (isBelowTheGrid) {
    byId("filters").scrollIntoView();
    byId("setting").focus();
  }
});
for (const key of CONTROLS) byId(key).addEventListener("change", (event) => go({ [key]: event.target.value }));
listenForReaders();
byId("matrix").addEventListener("keydown", moveInMatrix);
byId("matrix").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button) go({ ...button.dataset });
});
byId("close").addEventListener("click", closeDetail);
byId("detail").addEventListener("cancel", closeDetail);
byId("detail").addEventListener("click", (event) => event.target === byId("detail") && closeDetail(event));
for (const button of document.querySelectorAll("[data-section]")) {
  button.addEventListener("click", () => {
    byId(button.dataset.section).scrollIntoView();
    byId(button.dataset.section).focus();
  });
}
