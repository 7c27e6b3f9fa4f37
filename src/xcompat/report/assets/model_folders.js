// The matrix of model folders: generations of the libraries, each reading what the others wrote.
const CONVERSIONS = { repaired: "repaired", refused: "refused", "still-broken": "STILL BROKEN", "not-tried": "not tried" };

const folderPair = (key) => data.modelFolders?.pairs.find((pair) => `${pair.writer},${pair.reader}` === key);

function conversionsOf(causes) {
  const totals = Object.entries(CONVERSIONS).map(([kind, words]) => [causes.reduce((sum, item) => sum + item.conversions[kind].length, 0), words]);
  return totals.filter(([total]) => total).map((entry) => entry.join(" ")).join(", ");
}

function drawFolderCauses() {
  for (const button of byId("models-body")?.querySelectorAll("button") ?? []) button.ariaPressed = button.value === view.folders;
  if (!view.folders) return byId("folder-causes")?.replaceChildren();
  const { writer, reader, causes, working, untried } = folderPair(view.folders);
  const line = (label, folders, id = "") => (folders.length ? el("p", id ? { id } : {}, el("b", {}, `${label}: `), folders.join(", ")) : "");
  const toArticle = (item) =>
    el(
      "article",
      { class: item.outcome === "differs" ? "wrong" : "" },
      el("p", { class: "names" }, item.folders.join(", ")),
      el("p", {}, el("b", {}, item.outcome === "differs" ? "Other outputs, and no error: " : "Raises: "), item.cause),
      Object.entries(CONVERSIONS).map(([kind, words]) => {
        const folders = item.conversions[kind];
        return folders.length === item.folders.length ? line("With convert", [words]) : line(`With convert, ${words}`, folders);
      }),
    );
  const verdict = working.length ? "Every folder that was tried works." : "This pair was not measured.";
  byId("folder-causes").replaceChildren(
    el("h3", {}, `Written by ${writer}, read by ${reader}`),
    el("p", {}, causes.length ? `Of the folders that do not work, with convert: ${conversionsOf(causes)}.` : verdict),
    ...causes.map(toArticle),
    line("These work", working, "working-folders"),
    line("Not tried on this pair", untried, "untried-folders"),
  );
}

function folderCell(pair) {
  if (!pair) return swatch("unmeasured", "?");
  // A generation's own outputs are what the others are compared with.
  if (pair.writer === pair.reader && !(pair.works + pair.raises + pair.differs)) return swatch("unwritable", "–");
  const tally = { ...emptyTally(), ok: pair.works, error: pair.raises, wrong: pair.differs };
  const [shade, text, badge] = lookOf(tally, read(tally), true);
  const label = `${pair.writer} → ${pair.reader}: ${inWords(tally)}`;
  const value = `${pair.writer},${pair.reader}`;
  const properties = { type: "button", class: `cell ${shade}`, value, title: label, "aria-label": label };
  const button = el("button", properties, el("span", {}, text), badge && el("b", {}, badge));
  button.addEventListener("click", () => go({ folders: value }));
  return button;
}

function drawModelFolders() {
  if (!data.modelFolders) {
    byId("models").parentNode.remove();
    document.querySelector('[data-section="models"]').remove();
    return;
  }
  const { date, torch, generations, pairs } = data.modelFolders;
  const names = generations.map((item) => item.name);
  const toRow = (writer) => [writer, ...names.map((reader) => folderCell(pairs.find((pair) => pair.writer === writer && pair.reader === reader)))];
  const versions = generations.map(({ name, libraries }) =>
    el("p", { class: "quiet" }, el("b", {}, `${name}: `), Object.entries(libraries).map((entry) => entry.join(" ")).join(", ")),
  );
  const note =
    `Folders that load and give the writer's outputs, of those written. Measured on ${day(date)} with ${torch}. ` +
    "A generation is named after its transformers. Choose a cell for its causes, and for whether convert repairs them.";
  byId("models-body").replaceChildren(
    el("p", { class: "quiet" }, note),
    el("div", { class: "roomy" }, dataTable([el("span", {}, "reader →", el("br"), "writer ↓"), ...names], names, toRow)),
    el("div", { id: "folder-causes", "aria-live": "polite" }),
    el("details", {}, el("summary", {}, "The libraries of each generation"), versions),
  );
}
