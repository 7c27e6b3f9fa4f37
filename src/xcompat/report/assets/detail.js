// One writer and one reader: each real error, its cause and its fix.
function fileLabel(place) {
  const [payload, setting] = data.files[place];
  return view.setting === "all" ? `${payload} (${setting})` : payload;
}

function names(places) {
  if (places.length === 1) {
    return [fileLabel(places[0]), el("span", { class: "quiet" }, `: ${payloads.get(data.files[places[0]][0]).description}`)];
  }
  return places.flatMap((place, at) => [
    at ? ", " : "",
    el("span", { title: payloads.get(data.files[place][0]).description }, fileLabel(place)),
  ]);
}

function withCommands(text) {
  const pieces = text.split(/(xcompat (?:convert|check) FILE .*?--targets \S*[^\s,;])/);
  return pieces.map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));
}

function adviceFor(result, place, writer, reader) {
  const [outcome, message, known] = data.results[result];
  if (!FAILURES.includes(data.outcomes[outcome])) return [];
  const swapped = data.outcomes[outcome] === "wrong" && !message.startsWith("in use") && differInByteOrder(writer, reader);
  const isScript = data.files.some(([name, setting]) => name === data.files[place][0] && SCRIPTED.includes(setting));
  const needsScript = !isScript && ["libtorch", "android"].includes(reader.platform);
  const advice = data.advice[needsScript ? data.scriptAdvice : swapped ? data.byteOrderAdvice : known];
  if (!advice) return [el("p", { class: "quiet" }, "xcompat knows no cause or fix for this message.")];
  const fill = (text) => withCommands(text.replaceAll("TARGETS", reader.name));
  return [el("p", {}, el("b", {}, "Cause: "), fill(advice[0])), el("p", {}, el("b", {}, "Fix: "), fill(advice[1]))];
}

function differInByteOrder(writer, reader) {
  const other = writers.find((item) => item.platform === reader.platform && item.byteorder);
  return Boolean(other && writer.byteorder && other.byteorder !== writer.byteorder);
}

function outcomeSection(outcome, places, writer, reader) {
  const results = resultsOf(writer, reader);
  const groups = new Map();
  for (const place of places.filter((place) => outcomeOf[results[place]] === outcome)) {
    groups.set(results[place], [...(groups.get(results[place]) ?? []), place]);
  }
  if (!groups.size) return [];
  const { shade, mark, title } = OUTCOMES[outcome];
  const size = [...groups.values()].flat().length;
  const inferred = reader.inferred && outcome !== "unmeasured";
  const heading = inferred
    ? el("h3", {}, swatch(`${shade} inferred`, `~${mark}`), `${title} (${size}, inferred)`)
    : el("h3", {}, swatch(shade, mark), `${title} (${size})`);
  const articles = [...groups].map(([result, members]) =>
    el(
      "article",
      { class: outcome },
      el("p", { class: outcome === "ok" ? "" : "names" }, names(members)),
      data.results[result][1] && el("pre", {}, data.results[result][1]),
      adviceFor(result, members[0], writer, reader),
    ),
  );
  return [heading, ...articles];
}

function otherSettings(writer, reader) {
  const rows = settings.flatMap((setting) => {
    const places = chosenFiles(writer, setting);
    const tally = count(resultsOf(writer, reader), places);
    return places.length ? [[el("a", { href: link({ setting }) }, setting), el("span", { class: "long" }, inWords(tally))]] : [];
  });
  return rows.length ? [el("h3", {}, "The same pair, by setting"), dataTable(["Saved with", "Outcomes"], rows)] : [];
}

function drawDetail() {
  const dialog = byId("detail");
  const writer = writers.find((item) => item.name === view.writer);
  const reader = readers.find((item) => item.name === view.reader);
  if (!writer || !reader) {
    if (dialog.open) dialog.close();
    return;
  }
  const places = chosenFiles(writer);
  const setting = { default: `plain torch.save (${plainSetting(writer)})`, all: "every setting" }[view.setting];
  byId("detail-title").textContent = `${writer.name} → ${reader.name}`;
  const parts = [el("p", {}, `Saved with ${setting ?? view.setting}: ${inWords(count(resultsOf(writer, reader), places))}.`)];
  if (reader.inferred) parts.push(el("p", { class: "alert" }, `${reader.name} was not measured. This is ${reader.inferred}.`));
  if (!places.length) parts.push(el("p", {}, "This payload was not tried with this setting."));
  for (const outcome of Object.keys(OUTCOMES)) parts.push(...outcomeSection(outcome, places, writer, reader));
  byId("detail-body").replaceChildren(...parts, ...otherSettings(writer, reader));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}
