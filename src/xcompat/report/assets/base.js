// Holds the data and the view (kept in the URL), and counts cells.
// Text reaches the page only through `el`, as text nodes.
const byId = (id) => document.getElementById(id);
const packed = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
const data = await new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).json();

// Every list shows the most harmful outcomes first.
const OUTCOMES = {
  wrong: { mark: "≠", shade: "wrong", title: "Wrong values, and no error" },
  flaky: { mark: "%", shade: "none", title: "Flaky: depends on luck" },
  crash: { mark: "✕✕", shade: "none", title: "Crashes or hangs" },
  unusable: { mark: "!", shade: "none", title: "Loads, then fails in use" },
  error: { mark: "✕", shade: "none", title: "Refused with an error" },
  refused: { mark: "⊘", shade: "many", title: "xcompat refused to write it, and said why" },
  unmeasured: { mark: "?", shade: "unmeasured", title: "Unmeasured" },
  unwritable: { mark: "–", shade: "unwritable", title: "The writer cannot write it" },
  ok: { mark: "✓", shade: "all", title: "Loads and works" },
};
const FAILURES = ["wrong", "flaky", "crash", "unusable", "error"];
const outcomeOf = data.results.map((result) => data.outcomes[result[0]]);
// The evidence calls these unwritable. They count against the setting, as failures do.
for (const result of data.refusals) outcomeOf[result] = "refused";
const payloads = new Map(data.payloads.map(([name, family, description]) => [name, { family, description }]));
const settings = Object.keys(data.settings);
const writers = data.environments.map((item, index) => ({ ...item, index }));
const readers = data.readers.map((item, index) => ({ ...item, index }));

function el(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child !== null && child !== false && child !== ""));
  return node;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const largestFirst = (groups) => [...groups].sort(([, one], [, other]) => other.length - one.length);

const numberFormat = new Intl.NumberFormat("en");
const number = (count) => numberFormat.format(count);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const day = (date) => date.slice(0, 10) || "an unknown day";

const plainSetting = (writer) => writer.containers[0] || "zip";
const hasPlain = writers.some((writer) => settings.includes(plainSetting(writer)));
const GRID_DEFAULTS = { setting: hasPlain ? "default" : "all", payload: "all", only: "all", from: "all", to: "all", writer: "", reader: "" };
const DEFAULTS = { ...GRID_DEFAULTS, save: "", load: "", old: "", new: "", folders: "" };
const view = { ...DEFAULTS };

function link(changes) {
  const entries = Object.entries({ ...view, ...changes }).filter(([key, value]) => value !== DEFAULTS[key]);
  // A plus is part of a name, as in x86-2.13+trusted, so a space must not be written as one.
  return `#${new URLSearchParams(entries).toString().replaceAll("+", "%20").replaceAll("%2B", "+").replaceAll("%2C", ",")}`;
}

// A link that changes part of the view. `refreshLinks` keeps the rest of its address up to date.
const viewLink = (changes, ...children) => el("a", { href: link(changes), "data-changes": JSON.stringify(changes) }, ...children);

function refreshLinks() {
  for (const node of document.querySelectorAll("a[data-changes]")) node.href = link(JSON.parse(node.dataset.changes));
}

const isRepair = (setting) => data.settings[setting].container === "chosen";
// The line of code for a setting. With a writer, an argument that is its default is left out.
const codeOf = (setting, writer, reader) =>
  (data.settings[setting].calls[writer?.containers[0] ?? ""] ?? setting).replace("TARGETS", reader?.name ?? "TARGETS");

// The cause and the advice that Python gave for a failed cell.
function failureOf(place, writer, reader) {
  const [cause, advice] = data.failures[reader.name][place].find(([, , set]) => data.writerSets[set].includes(writer.index));
  const [[code, message], [fixes, byHand, note]] = [data.causes[cause], data.advice[advice]];
  return { code, message, fixes, byHand, note };
}

// A build that has no torch.save, such as libtorch, is a reader only.
const savers = writers.filter((item) => item.containers.length || item.problem);
const shownWriters = () => savers.filter((item) => view.from === "all" || item.platform === view.from);
const shownReaders = () => readers.filter((item) => view.to === "all" || item.platform === view.to);
const resultsOf = (writer, reader) => data.vectors[data.pairs[writer.index][reader.index]];
const payloadChosen = (name) => ["all", name, `family:${payloads.get(name).family}`].includes(view.payload);

// The setting that the grid shows. If no chosen payload is ever saved with the chosen one, it shows their plain ones.
function shownSetting() {
  const isTried = data.files.some(([payload, name]) => name === view.setting && payloadChosen(payload));
  return isTried || view.setting === "all" ? view.setting : "default";
}

// The indices in `data.files` of the chosen payloads, as `writer` saves them with `setting`.
const chosenBefore = new Map();
function chosenFiles(writer, setting = shownSetting()) {
  const key = `${view.payload} ${setting} ${plainSetting(writer)}`;
  if (!chosenBefore.has(key)) chosenBefore.set(key, findFiles(setting, plainSetting(writer)));
  return chosenBefore.get(key);
}

function findFiles(setting, container) {
  const chosen = [...data.files.keys()].filter((place) => payloadChosen(data.files[place][0]));
  const settingAt = (place) => data.files[place][1];
  // The repairs are measured on a few pairs only, so "all" leaves them out.
  if (setting === "all") return chosen.filter((place) => !isRepair(settingAt(place)));
  if (setting !== "default") return chosen.filter((place) => settingAt(place) === setting);
  if (view.payload === "all") return chosen.filter((place) => settingAt(place) === container);
  // A chosen payload that plain torch.save never writes, such as TorchScript, is shown in its own format.
  return [...grouped(chosen, (place) => data.files[place][0]).values()].map(
    (places) =>
      places.find((place) => settingAt(place) === container) ??
      places.find((place) => data.settings[settingAt(place)].container === container) ??
      places[0],
  );
}

const emptyTally = () => Object.fromEntries(Object.keys(OUTCOMES).map((outcome) => [outcome, 0]));
const failing = (tally) => FAILURES.reduce((sum, outcome) => sum + tally[outcome], 0);
const read = (tally) => tally.ok + failing(tally) + (tally.refused ?? 0);
// Rounded down, so that 100 means every one.
const percent = (tally) => Math.floor((100 * tally.ok) / read(tally));

function count(results, places, tally = emptyTally()) {
  for (const place of places) tally[outcomeOf[results[place]]] += 1;
  return tally;
}

function inWords(tally) {
  const parts = read(tally) ? [`${number(tally.ok)} of ${number(read(tally))} work`] : [];
  for (const outcome of Object.keys(OUTCOMES)) {
    if (outcome !== "ok" && tally[outcome]) parts.push(`${number(tally[outcome])} ${outcome}`);
  }
  return parts.join(", ") || "unmeasured";
}

function swatch(classes, text, badge = "") {
  return el("span", { class: `cell ${classes}`, "aria-hidden": "true" }, el("span", {}, text), badge && el("b", {}, badge));
}
