// What changed since the last run, and what stops loading in an upgrade. Both are listed by cause.
const PAGE_ROWS = 30;
const MOST_LISTED = 200;

function cellLink(writer, payload, setting, reader) {
  return viewLink({ ...GRID_DEFAULTS, writer, payload, setting, reader }, `${writer} → ${reader}`);
}

function cutNote(listed, total) {
  return listed < total ? el("p", { class: "quiet" }, `The first ${number(listed)} are listed. In a terminal, --json lists all.`) : "";
}

// One cause. Its cells, or the causes that are its `parts`, are built when it is opened.
function causeBox({ cause, size, count, cells, from, parts }) {
  const box = el("details", {}, el("summary", {}, el("b", {}, size), " ", cause));
  const toRow = (cell) => [cellLink(...cell), `${cell[1]} (${cell[2]})`];
  const fill = () => {
    if (parts) return box.append(el("div", {}, parts.map(causeBox)));
    const origin = el("p", { class: "quiet" }, `From ${counted(from.length, "writer")}: ${from.join(", ")}.`);
    box.append(el("div", {}, origin, dataTable(["Pair", "File"], cells, toRow, PAGE_ROWS), cutNote(cells.length, count)));
  };
  box.addEventListener("toggle", fill, { once: true });
  return box;
}

function drawChanges() {
  const { changes, conflicts } = data;
  const parts = [];
  const alerts = [];
  if (changes) {
    parts.push(el("p", {}, el("b", {}, changes.headline)));
    const missing = Object.entries(changes.missing);
    if (missing.length) alerts.push(`Gone missing: ${missing.map(([name]) => name).join(", ")}.`);
    for (const [name, why] of missing) parts.push(el("p", { class: "alert" }, `${name} went missing: ${why}`));
    for (const { title, groups } of changes.builds) parts.push(el("h3", {}, title), ...groups.map(causeBox));
    parts.push(...changes.others.map((text) => el("p", { class: "quiet" }, text)));
    // The morning's news comes before the matrix.
    byId("alerts").after(byId("changes").parentNode);
    byId("changes-body").classList.toggle("alarming", changes.alarming);
  } else {
    parts.push(el("p", {}, "This run was compared with no other. ", el("code", {}, "xcompat report NEW --against OLD"), " compares two."));
  }
  if (conflicts.count) {
    alerts.push(`The merged runs disagree on ${counted(conflicts.count, "cell")}. The worse outcome is shown.`);
    const toRow = ([writer, payload, setting, reader, kept, other]) => [cellLink(writer, payload, setting, reader), `${payload} (${setting})`, kept, other];
    parts.push(el("h3", {}, "Conflicts between the merged runs"), dataTable(["Pair", "File", "Kept", "Other"], conflicts.cells, toRow, PAGE_ROWS));
    parts.push(cutNote(conflicts.cells.length, conflicts.count));
  }
  for (const [name, why] of Object.entries(data.unknownTargets)) alerts.push(`${name} has no column, as nothing in this run lets it be inferred: ${why}.`);
  byId("changes-body").replaceChildren(...parts);
  byId("alerts").replaceChildren(...alerts.map((text) => el("p", { class: "alert" }, text)));
}

function drawUpgrade() {
  const [old, next] = [view.old, view.new].map((name) => readers.find((item) => item.name === name));
  if (!old || !next) return byId("upgrade-body").replaceChildren();
  const trusting = readers.find((item) => item.name === `${next.name}+trusted`);
  const stock = [...data.files.keys()].filter((place) => !isRepair(data.files[place][1]));
  const files = writers.flatMap((writer) => stock.map((place) => ({ writer, place })));
  const having = (some, reader, ...outcomes) => some.filter(({ writer, place }) => outcomes.includes(outcomeOf[resultsOf(writer, reader)[place]]));
  const working = having(files, old, "ok");
  const broken = having(working, next, ...FAILURES);
  const wrong = having(broken, next, "wrong").length;
  const withTrust = trusting ? having(broken, trusting, "ok").length : 0;
  const unknown = having(working, next, "unmeasured").length;
  const unknownBefore = having(having(files, old, "unmeasured"), next, ...FAILURES).length;
  const groupOf = (cause, members, parts) => {
    const silent = having(members, next, "wrong").length;
    const size = counted(members.length, "file") + (silent ? `, ${number(silent)} with WRONG VALUES` : "");
    const cells = members.slice(0, MOST_LISTED).map(({ writer, place }) => [writer.name, ...data.files[place], next.name]);
    const from = [...new Set(members.map(({ writer }) => writer.name))];
    return { cause, size, count: members.length, cells, from, parts, silent, members };
  };
  const failure = ({ writer, place }) => failureOf(place, writer, next);
  const harmfulFirst = (one, other) => other.silent - one.silent || other.count - one.count;
  let groups = [...grouped(broken, (file) => failure(file).message)].map((entry) => groupOf(...entry)).sort(harmfulFirst);
  const alike = groups.filter(({ members }) => failure(members[0]).code === data.folded.code);
  if (alike.length > 1) {
    const heading = data.folded.heading.replace("{count}", alike.length).replace("{cause}", () => alike[0].cause);
    const folded = groupOf(heading, alike.flatMap(({ members }) => members), alike);
    groups = [...groups.filter((group) => !alike.includes(group)), folded].sort(harmfulFirst);
  }
  const notes = [old, next].filter((item) => item.inferred).map((item) => `${item.name} is ${item.inferred}.`);
  if (unknown) notes.push(`Not measured on ${next.name}: ${counted(unknown, "file")}.`);
  if (unknownBefore) notes.push(`Failing on ${next.name}, and not measured on ${old.name}: ${counted(unknownBefore, "file")}.`);
  byId("upgrade-body").replaceChildren(
    el("p", {}, `Files that work on ${old.name} and fail on ${next.name}: ${number(broken.length)} of ${number(working.length)}.`),
    wrong ? el("p", {}, el("b", {}, `Of those, with WRONG VALUES and no error: ${number(wrong)}.`)) : "",
    withTrust ? el("p", {}, `Of those, working with weights_only=False, if you trust them: ${number(withTrust)}.`) : "",
    ...groups.map(causeBox),
    ...notes.map((text) => el("p", { class: "quiet" }, text)),
  );
}
