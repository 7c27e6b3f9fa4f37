// One writer and one reader: each real error, its cause and its fix.
const MOST_NAMED = 12;

function fileLabel(place, isMixed) {
  const [payload, setting] = data.files[place];
  return isMixed ? `${payload} (${setting})` : payload;
}

function names(places, isMixed) {
  const description = (place) => payloads.get(data.files[place][0]).description;
  if (places.length === 1) return [fileLabel(places[0], isMixed), el("span", { class: "quiet" }, `: ${description(places[0])}`)];
  return places.flatMap((place, at) => [at ? ", " : "", el("span", { title: description(place) }, fileLabel(place, isMixed))]);
}

const settingsOf = (places) => [...new Set(places.map((place) => data.files[place][1]))];

function withCommands(text) {
  const pieces = text.split(/(xcompat (?:convert|check) FILE .*?--targets \S*[^\s,;])/);
  return pieces.map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));
}

function adviceFor(place, writer, reader) {
  const { code, message, fixes, byHand, note } = failureOf(place, writer, reader);
  const filled = (text) => text.replaceAll("TARGETS", reader.name);
  const line = (label, ...rest) => el("p", {}, el("b", {}, `${label}: `), ...rest);
  return [
    code ? line("Cause", `${message} (${code})`) : el("p", { class: "quiet" }, "xcompat knows no cause for this message."),
    ...fixes.map((fix) => line(reader.inferred ? "Fix, inferred" : "Fix, measured", el("code", { class: "lines" }, filled(fix)))),
    note && el("p", { class: "quiet" }, note),
    byHand && line("Fix, not measured", withCommands(filled(byHand))),
  ];
}

// The files of this pair that are worse than in the last run, or than with the release before.
// Those outside the view are only counted, so that they do not bury the error that was asked for.
function worseSection(writer, reader, places) {
  const worse = data.changes?.worse[`${writer.name} ${reader.name}`] ?? {};
  const shown = places.filter((place) => place in worse);
  const changeOf = (place) => `Now ${outcomeOf[resultsOf(writer, reader)[place]]}; ${data.changes.baselines[worse[place]]}`;
  const lines = largestFirst(grouped(shown, changeOf)).map(([text, files]) => {
    const listed = names(files, settingsOf(places).length > 1);
    if (files.length <= MOST_NAMED) return el("p", {}, el("b", {}, `${text}: `), listed);
    return el("details", {}, el("summary", {}, el("b", {}, `${text}: `), counted(files.length, "file")), listed);
  });
  const others = Object.keys(worse).length - shown.length;
  if (others) {
    const text = `${counted(others, "file")} of other payloads or settings`;
    const isWidest = view.payload === "all" && view.setting === "all";
    lines.push(el("p", {}, "Not in this view: ", isWidest ? text : viewLink({ payload: "all", setting: "all" }, text), "."));
  }
  return lines.length ? [el("section", { id: "worse" }, el("h3", {}, "What got worse"), lines)] : [];
}

function outcomeSection(outcome, places, writer, reader) {
  const results = resultsOf(writer, reader);
  const own = places.filter((place) => outcomeOf[results[place]] === outcome);
  if (!own.length) return [];
  const groups = grouped(own, (place) => JSON.stringify([results[place], FAILURES.includes(outcome) && failureOf(place, writer, reader)]));
  const { shade, mark, title } = OUTCOMES[outcome];
  const size = own.length;
  const inferred = reader.inferred && outcome !== "unmeasured";
  const heading = inferred
    ? el("h3", {}, swatch(`${shade} inferred`, `~${mark}`), `${title} (${size}, inferred)`)
    : el("h3", {}, swatch(shade, mark), `${title} (${size})`);
  const articles = largestFirst(groups).map(([, members]) =>
    el(
      "article",
      { class: outcome },
      el("p", { class: outcome === "ok" ? "" : "names" }, names(members, settingsOf(places).length > 1)),
      data.results[results[members[0]]][1] && el("pre", {}, data.results[results[members[0]]][1]),
      FAILURES.includes(outcome) && adviceFor(members[0], writer, reader),
    ),
  );
  return [heading, ...articles];
}

function otherSettings(writer, reader) {
  const { choices, pairs, settings: starred } = data.stars;
  const [alone, bests] = starred[pairs[writer.index][reader.index]];
  const best = bests[choices.indexOf(view.payload)];
  const rows = settings.flatMap((setting) => {
    const places = chosenFiles(writer, setting);
    const tally = count(resultsOf(writer, reader), places);
    const name = [viewLink({ setting }, setting), setting === best && el("b", {}, " ★")];
    if (setting === alone && view.payload === "all") name.push(el("b", {}, " best with torch alone"));
    else if (setting === best) name.push(el("b", {}, " best"));
    const code = el("code", { class: "long" }, codeOf(setting, writer, reader));
    return places.length ? [[el("span", {}, name, code), el("span", { class: "long" }, inWords(tally))]] : [];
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
  const setting = { default: settingsOf(places).join(" and "), all: "every stock setting" }[shownSetting()];
  byId("detail-title").textContent = `${writer.name} → ${reader.name}`;
  const parts = [el("p", {}, `Saved with ${setting || view.setting}: ${inWords(count(resultsOf(writer, reader), places))}.`)];
  if (reader.inferred) parts.push(el("p", { class: "alert" }, `${reader.name} was not measured. This is ${reader.inferred}.`));
  if (!places.length) parts.push(el("p", {}, "This payload was not tried with this setting."));
  parts.push(...worseSection(writer, reader, places));
  for (const outcome of view.only === "wrong" ? ["wrong"] : Object.keys(OUTCOMES)) parts.push(...outcomeSection(outcome, places, writer, reader));
  byId("detail-body").replaceChildren(...parts, ...otherSettings(writer, reader));
  if (!dialog.open) dialog.showModal();
  // A link in the panel is gone once it is followed, and the keyboard's focus would go with it.
  if (!dialog.contains(document.activeElement)) byId("close").focus();
  dialog.scrollTop = 0;
}
