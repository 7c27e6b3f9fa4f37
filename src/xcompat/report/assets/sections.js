// The tables under the matrix: settings, history and provenance.

// Long tables start short. The rows past the first are built when they are asked for.
function dataTable(headers, items, toRow = (item) => item, first = Infinity) {
  const rowsOf = (list) => list.map((item) => el("tr", {}, toRow(item).map((value) => el("td", {}, value))));
  const body = el("tbody", {}, rowsOf(items.slice(0, first)));
  const head = el("thead", {}, el("tr", {}, headers.map((text) => el("th", { scope: "col" }, text))));
  const box = el("div", {}, el("div", { class: "scroll" }, el("table", { class: "data" }, head, body)));
  if (items.length > first) {
    const more = el("button", { type: "button", class: "more" }, `Show ${number(items.length - first)} more`);
    more.addEventListener("click", () => {
      const rest = rowsOf(items.slice(first));
      body.append(...rest);
      // The button goes, so the keyboard goes on from the first new row.
      rest[0].tabIndex = -1;
      (rest[0].querySelector("a") ?? rest[0]).focus();
      more.remove();
    });
    box.append(more);
  }
  return box;
}

function bar(tally) {
  const shares = { all: tally.ok, many: tally.refused ?? 0, none: failing(tally) - tally.wrong, wrong: tally.wrong };
  const pieces = Object.entries(shares).map(([shade, share]) => {
    const piece = el("i", { class: shade });
    piece.style.flexGrow = share;
    return piece;
  });
  return el("span", { class: "bar", role: "img", "aria-label": inWords(tally) }, pieces);
}

const share = (tally) => (read(tally) ? `${percent(tally)}%` : "–");
const wrongCount = (tally) => (tally.wrong ? el("b", {}, `≠ ${number(tally.wrong)}`) : "0");

// A setting and plain torch.save, over the payloads that were tried with both.
function settingTotals(setting) {
  const [own, plain] = [emptyTally(), emptyTally()];
  let tried = 0;
  for (const writer of shownWriters()) {
    const places = chosenFiles(writer, setting);
    const sample = new Set(places.map((place) => data.files[place][0]));
    const plainPlaces = new Set([...chosenFiles(writer, "default"), ...chosenFiles(writer, "torchscript")]);
    const twins = [...plainPlaces].filter((place) => sample.has(data.files[place][0]));
    tried = Math.max(tried, places.length);
    for (const reader of shownReaders().filter((item) => !item.inferred)) {
      const before = read(own);
      count(resultsOf(writer, reader), places, own);
      if (read(own) > before) count(resultsOf(writer, reader), twins, plain);
    }
  }
  return { setting, tried, own, plain };
}

function drawSettings() {
  const headers = ["Saved with", "Work", "", "Wrong values", "Other failures", "Refused", "Unmeasured", "Payloads", "Plain save works"];
  const totals = [...(hasPlain ? ["default"] : []), ...settings].map(settingTotals).filter((item) => item.tried);
  const table = dataTable(headers, totals, ({ setting, tried, own, plain }) => [
    el(
      "span",
      {},
      viewLink({ setting }, setting === "default" ? "a plain save" : setting),
      el("code", { class: "long" }, setting === "default" ? "torch.save(obj, path), or the format's own call" : codeOf(setting)),
    ),
    share(own), bar(own), wrongCount(own), number(failing(own) - own.wrong), number(own.refused),
    number(own.unmeasured), String(tried), share(plain),
  ]);
  const note =
    "Measured cells under the filters above. Refused counts the files that xcompat would not write for a reader, " +
    "saying why; they count as not working. Some settings are tried on a sample, so the last column gives " +
    "a plain save of the same payloads on the same pairs.";
  byId("settings-body").replaceChildren(el("p", { class: "quiet" }, note), table);
}

function drawHistory() {
  const headers = ["Day", "Work", "", "Wrong values", "Unmeasured", "Environments", "Worse cells", "Gone missing"];
  const toRow = (run) => [
    day(run.date), share(run.outcomes), bar(run.outcomes), wrongCount(run.outcomes), number(run.outcomes.unmeasured),
    String(run.environments), run.regressions === null ? "not compared" : number(run.regressions), run.missing.join(", "),
  ];
  const none = el("p", {}, "No history yet. ", el("code", {}, "xcompat report --out DIR"), " keeps one in DIR/history.json.");
  byId("history-body").replaceChildren(data.history.length ? dataTable(headers, [...data.history].reverse(), toRow, 14) : none);
}

function drawProvenance() {
  const headers = ["Environment", "torch", "Python", "numpy", "Machine", "Runner", "Fingerprint", "Measured"];
  const toRow = (item) => [
    item.name, item.torch, item.python, item.numpy, item.machine && `${item.machine}, ${item.byteorder}-endian`, item.runner,
    el("code", { title: item.fingerprint }, item.fingerprint.slice(0, 12)),
    item.problem ? el("b", { class: "long" }, `unmeasured: ${item.problem}`) : day(item.date),
  ];
  const inferred = readers.filter((item) => item.inferred).map((item) => el("p", {}, `${item.name} is ${item.inferred}.`));
  const maker = el("p", { class: "quiet" }, `Made by xcompat ${data.version}.`);
  byId("provenance-body").replaceChildren(dataTable(headers, writers, toRow), ...inferred, maker);
}
