// The matrix of model folders: generations of the libraries, each reading what the others wrote.
const CONVERSIONS = { repaired: "repaired", refused: "refused", "still-broken": "STILL BROKEN", "not-tried": "not tried" };

function folderCauses({ writer, reader, causes }) {
  const toRow = ({ outcome, cause, folders, conversions }) => [
    outcome === "differs" ? el("b", {}, "≠ other outputs") : "raises",
    el("span", { class: "long" }, cause),
    el("span", { class: "long" }, folders.join(", ")),
    Object.entries(conversions).map(([kind, count]) => `${count} ${CONVERSIONS[kind]}`).join(", "),
  ];
  const table = dataTable(["Outcome", "Cause", "Folders", "With convert"], causes, toRow);
  return [el("h3", {}, `Written by ${writer}, read by ${reader}`), causes.length ? table : el("p", {}, "Every folder works.")];
}

function folderCell(pair) {
  if (!pair) return swatch("unmeasured", "?");
  // A generation's own outputs are what the others are compared with.
  if (pair.writer === pair.reader && !(pair.works + pair.raises + pair.differs)) return swatch("unwritable", "–");
  const tally = { ...emptyTally(), ok: pair.works, error: pair.raises, wrong: pair.differs };
  const [shade, text, badge] = lookOf(tally, read(tally), true);
  const label = `${pair.writer} → ${pair.reader}: ${inWords(tally)}`;
  const button = el("button", { type: "button", class: `cell ${shade}`, title: label, "aria-label": label }, el("span", {}, text), badge && el("b", {}, badge));
  button.addEventListener("click", () => byId("folder-causes").replaceChildren(...folderCauses(pair)));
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
    el("div", { class: "roomy" }, dataTable(["writer ↓ reader →", ...names], names, toRow)),
    el("div", { id: "folder-causes", "aria-live": "polite" }),
    el("details", {}, el("summary", {}, "The libraries of each generation"), versions),
  );
}
