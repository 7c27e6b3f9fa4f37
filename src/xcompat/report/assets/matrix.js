// The heat map, its legend and its keyboard.
const ROOMY_READERS = 12;

function shadeOf(tally) {
  const share = tally.ok / read(tally);
  if (share === 1) return "all";
  if (tally.wrong > tally.ok) return "wrong";
  if (share >= 0.9) return "most";
  if (share >= 0.6) return "many";
  return share > 0 ? "few" : "none";
}

// How a cell looks: its classes, its text, and the badge that counts wrong values.
function lookOf(tally, files, roomy) {
  if (!read(tally)) {
    const { shade, mark } = OUTCOMES[tally.unwritable && !tally.unmeasured ? "unwritable" : "unmeasured"];
    return [shade, mark, ""];
  }
  if (files === 1) {
    const { shade, mark } = OUTCOMES[Object.keys(OUTCOMES).find((outcome) => tally[outcome])];
    return [shade, mark, ""];
  }
  const text = roomy ? `${tally.ok}/${read(tally)}` : String(percent(tally));
  const badge = tally.wrong ? (roomy ? `≠${tally.wrong} wrong` : `≠${tally.wrong}`) : "";
  return tally.unmeasured ? ["partial", `${text}?`, badge] : [shadeOf(tally), text, badge];
}

const startsGroup = (list, at) => at > 0 && list[at - 1].group !== list[at].group;

function headings(columns) {
  const platforms = el("tr", {}, el("th", { class: "corner" }, "reader →"));
  const versions = el("tr", {}, el("th", { class: "corner" }, "writer ↓"));
  columns.forEach((reader, at) => {
    const first = startsGroup(columns, at) ? "first" : "";
    if (first || at === 0) {
      const colspan = columns.filter((other) => other.group === reader.group).length;
      platforms.append(el("th", { scope: "colgroup", colspan, class: first }, el("span", {}, reader.group)));
    }
    const title = [reader.name, reader.inferred].filter(Boolean).join(", ");
    const properties = { scope: "col", class: `${first} ${reader.inferred ? "inferred" : ""}`, title };
    versions.append(el("th", properties, reader.version, el("small", {}, reader.modifiers, reader.inferred && " inferred")));
  });
  return el("thead", {}, platforms, versions);
}

function drawMatrix() {
  const rows = shownWriters();
  const columns = shownReaders();
  const roomy = columns.length <= ROOMY_READERS;
  let regressed = false;
  const wrongPairs = [];
  const total = emptyTally();
  const body = el("tbody");
  let files = 0;
  rows.forEach((writer, rowAt) => {
    const places = chosenFiles(writer);
    files = Math.max(files, places.length);
    const row = el("tr", { class: startsGroup(rows, rowAt) ? "first" : "" }, el("th", { scope: "row" }, writer.name));
    columns.forEach((reader, at) => {
      const tally = count(resultsOf(writer, reader), places);
      if (!reader.inferred) for (const outcome in tally) total[outcome] += tally[outcome];
      const [shade, text, badge] = lookOf(tally, places.length, roomy);
      const inferred = reader.inferred && read(tally) > 0;
      const worsePlaces = data.changes?.worse[`${writer.name} ${reader.name}`];
      const worse = worsePlaces && places.some((place) => place in worsePlaces);
      if (tally.wrong) wrongPairs.push([writer, reader, places, tally.wrong]);
      regressed ||= Boolean(worse);
      const faded = view.only === "wrong" && !tally.wrong;
      const notes = `${inferred ? " (inferred)" : ""}${worse ? " (got worse)" : ""}`;
      const label = `${writer.name} → ${reader.name}: ${inWords(tally)}${notes}`;
      const classes = ["cell", shade, inferred && "inferred", worse && "regressed", faded && "faded"].filter(Boolean).join(" ");
      const properties = { type: "button", class: classes, tabindex: -1, title: label, "aria-label": label };
      const button = el("button", properties, el("span", {}, inferred ? `~${text}` : text), badge && el("b", {}, badge));
      Object.assign(button.dataset, { writer: writer.name, reader: reader.name });
      row.append(el("td", { class: startsGroup(columns, at) ? "first" : "" }, button));
    });
    body.append(row);
  });
  const matrix = byId("matrix");
  matrix.classList.toggle("roomy", roomy);
  matrix.replaceChildren(headings(columns), body);
  matrix.querySelector("button")?.setAttribute("tabindex", 0);
  drawLegend(files, roomy, regressed);
  drawScope(total, files);
  drawWrongPairs(wrongPairs.sort((one, other) => other[3] - one[3]));
}

function drawWrongPairs(pairs) {
  if (view.only !== "wrong") return byId("wrong-pairs").replaceChildren();
  const toRow = ([writer, reader, places]) => {
    const wrong = places.filter((place) => outcomeOf[resultsOf(writer, reader)[place]] === "wrong").map((place) => data.files[place][0]);
    const pair = viewLink({ writer: writer.name, reader: reader.name }, `${writer.name} → ${reader.name}`, reader.inferred && " (inferred)");
    return [pair, String(wrong.length), el("span", { class: "long" }, [...new Set(wrong)].join(", "))];
  };
  const title = pairs.length ? `Wrong values with no error: ${counted(pairs.length, "pair")}.` : "With this setting, no pair in this view was seen to give wrong values.";
  const rest = pairs.length ? dataTable(["Pair", "Files", "Payloads"], pairs, toRow, 10) : wrongWithOtherSettings();
  byId("wrong-pairs").replaceChildren(el("p", {}, el("b", {}, title)), rest);
}

function wrongWithOtherSettings() {
  const links = settings.flatMap((setting) => {
    const wrongOn = (writer) => shownReaders().filter((reader) => count(resultsOf(writer, reader), chosenFiles(writer, setting)).wrong);
    const pairs = shownWriters().flatMap(wrongOn).length;
    return pairs ? [", ", viewLink({ setting }, `${setting} (${counted(pairs, "pair")})`)] : [];
  });
  return links.length ? el("p", { class: "alert" }, "Other settings do: ", links.slice(1), ".") : "";
}

function drawLegend(files, roomy, regressed) {
  const item = (label, ...swatches) => el("li", {}, swatches, label);
  const samples = { all: "100", most: "90", many: "60", few: "1", none: "0" };
  const scale = Object.entries(samples).map(([shade, text]) => swatch(shade, roomy ? "" : text));
  const counts = [
    item(roomy ? "work / read: all to none" : "% that load and work", ...scale),
    item("wrong values, no error", swatch("many", "", "≠3")),
    item("mostly wrong", swatch("wrong", "", "≠57")),
    item("unmeasured, wholly or in part", swatch("unmeasured", "?")),
    item("cannot be written", swatch("unwritable", "–")),
  ];
  const possible = Object.entries(OUTCOMES).filter(([name]) => name !== "refused" || data.refusals.length);
  const single = possible.map(([name, { shade, mark }]) => item(name, swatch(shade, mark)));
  const items = files === 1 ? single : counts;
  if (readers.some((reader) => reader.inferred)) items.push(item("inferred, not measured", swatch("all inferred", "~")));
  if (regressed) items.push(item("worse than the last run or release", swatch("many regressed", "")));
  byId("legend").replaceChildren(...items);
}

const hasOwnFormats = () =>
  shownWriters().some((writer) => settingsOf(chosenFiles(writer)).some((name) => !["zip", "legacy"].includes(data.settings[name].container)));

function drawScope(total, files) {
  const chosen = [...payloads.keys()].filter(payloadChosen).length;
  const parts = [];
  if (payloads.has(view.payload)) parts.push(el("b", {}, `${view.payload}: `), `${payloads.get(view.payload).description.replace(/\.?$/, ".")} `);
  if (files) parts.push(`In this view ${inWords(total)}. `);
  if (shownSetting() !== view.setting) {
    parts.push(el("span", { class: "quiet" }, "These payloads are never saved with that setting, so the grid shows their plain ones."));
  } else if (view.setting === "default" && hasOwnFormats()) {
    parts.push(el("span", { class: "quiet" }, "A payload that torch.save does not write is shown in its own format."));
  } else if (view.setting !== "all" && files < chosen) {
    const rest = files ? `the other ${chosen - files} are not in this view` : "these cells are unmeasured";
    parts.push(el("span", { class: "quiet" }, `This setting was tried on ${files} of ${counted(chosen, "payload")}: ${rest}.`));
  }
  byId("scope").replaceChildren(...parts);
}

function focusCell(button, options) {
  byId("matrix").querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  button.setAttribute("tabindex", 0);
  button.focus(options);
}

function moveInMatrix(event) {
  const cell = event.target.closest("td");
  if (!cell || event.altKey || event.metaKey) return;
  const rows = byId("matrix").tBodies[0].rows;
  const [y, x, last] = [cell.parentNode.sectionRowIndex, cell.cellIndex, cell.parentNode.cells.length - 1];
  const goal = {
    ArrowLeft: [y, x - 1], ArrowRight: [y, x + 1], ArrowUp: [y - 1, x], ArrowDown: [y + 1, x],
    Home: [y, 1], End: [y, last], PageUp: [0, x], PageDown: [rows.length - 1, x],
  }[event.key];
  if (!goal) return;
  event.preventDefault();
  const button = rows[goal[0]]?.cells[goal[1]]?.querySelector("button");
  if (!button) return;
  // The labels stick to the frame, so they stay in view only while the whole frame does.
  byId("frame").scrollIntoView({ block: "nearest" });
  focusCell(button, { preventScroll: true });
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
}
