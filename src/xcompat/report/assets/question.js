// The opening question. Python has listed each pair's ways to save and what each reader loads, in the words
// of `recommend`. For several readers, this keeps what all of them have.
const { answers } = data;
const askedReaders = () => (view.load ? view.load.split(",") : []);
const waysOf = (writer, name) => answers.ways[answers.pairs[writer.name][name][0]];
const shared = (names, key) => answers.readers[names[0]][key].filter((item) => names.every((name) => answers.readers[name][key].includes(item)));
const needScripts = (names) => names.some((name) => answers.readers[name].scriptsOnly);
const shareAFile = (names) => shared(names, needScripts(names) ? "exporters" : "layouts").length > 0;
const withTrust = (name) => (answers.readers[`${name}+trusted`] ? `${name}+trusted` : name);
const xcompatCall = (names) => answers.words.xcompat.replace("TARGETS", names.join(","));
const candidates = (writer, names) => names.map((name) => (needScripts(names) ? [waysOf(writer, name).export] : waysOf(writer, name).torch));

// The least harmful way that works on all the readers, as one entry for each of them. Null if there is none.
function sharedWay(writer, names) {
  const lists = candidates(writer, names);
  const working = lists[0].map((_, at) => lists.map((ways) => ways[at])).filter((ways) => ways.every((way) => way.works));
  const harm = (ways) => ways.reduce((sum, way) => sum + way.harm, 0);
  return working.sort((one, other) => harm(one) - harm(other))[0] ?? null;
}

function isRuledOut(writer, names) {
  const lists = candidates(writer, names);
  return lists[0].every((_, at) => lists.some((ways) => ways[at].works === false));
}

// The readers with +trusted added only where `works` needs it. Null if trust does not help.
function trustedWhereNeeded(names, works) {
  const trusting = names.map(withTrust);
  if (!works(trusting)) return null;
  names.forEach((name, at) => {
    if (works(trusting.with(at, name))) trusting[at] = name;
  });
  return trusting;
}

function waysOut(writer, names) {
  const ways = [];
  if (needScripts(names) && shareAFile(names)) {
    ways.push([answers.exportOn[shared(names, "exporters").join(",")], [answers.words.export]]);
    const canLower = names.every((name) => answers.pairs[writer.name][name][2]);
    if (canLower) ways.push([answers.words.lower, [answers.words.convert.replace("TARGETS", names.join(","))]]);
    return ways;
  }
  const trusting = trustedWhereNeeded(names, shareAFile);
  if (trusting) ways.push([`on ${names.filter((name, at) => name !== trusting[at]).join(", ")}, ${answers.words.trust}`, [xcompatCall(trusting)]]);
  const groups = [];
  for (const name of names.filter((item) => shareAFile([item]))) {
    const group = groups.find((members) => shareAFile([...members, name]));
    if (group) group.push(name);
    else groups.push([name]);
  }
  const call = (group, at) => (needScripts(group) ? `xcompat recommend --targets ${group.join(",")}` : xcompatCall(group).replace("path", `path${at + 1}`));
  if (groups.length > 1) ways.push([answers.words.groups, groups.map(call)]);
  return ways;
}

function perReader(writer, names, ways) {
  return names.map((name, at) => {
    const { load, loadScript } = answers.readers[name];
    const cell = viewLink({ ...GRID_DEFAULTS, writer: writer.name, reader: name, setting: settingOf(ways[at].call, writer) }, name);
    const lines = ways[at].rows.map(([label, text]) => el("p", {}, el("b", {}, `${label} `), text));
    return el("article", {}, el("p", {}, "Load on ", cell, " with ", el("code", {}, needScripts(names) ? loadScript : load)), lines);
  });
}

function answerFor(writer, names) {
  const code = (text) => el("pre", {}, text);
  const ways = sharedWay(writer, names);
  const isKnown = Boolean(ways) || isRuledOut(writer, names);
  const isFlawless = ways?.every((way) => way.rows.every(([label]) => label === "Safe for"));
  const canSave = !needScripts(names) && (Boolean(ways) || shareAFile(names));
  const parts = canSave && !isFlawless ? [el("p", {}, answers.words.best), code(xcompatCall(names))] : [];
  if (ways) {
    const title = needScripts(names) ? "Only TorchScript works here. Export the model:" : "With torch alone:";
    parts.push(el("p", {}, title), code(ways[0].call), ways[0].warning && el("p", {}, `Note that ${ways[0].warning}.`));
    parts.push(...perReader(writer, names, ways));
  } else if (!isKnown) {
    parts.push(el("p", {}, "With torch alone, no setting is known to work: too little was measured."));
  } else if (canSave) {
    const trusting = trustedWhereNeeded(names, (some) => sharedWay(writer, some));
    const changed = names.filter((name, at) => trusting && name !== trusting[at]);
    parts.push(el("p", {}, "With torch alone, no setting works", trusting ? `, unless on ${changed.join(", ")} you ${answers.words.trust}.` : "."));
  } else {
    parts.push(el("p", {}, el("b", {}, `No one file from ${writer.name} loads on ${names.join(" and ")}.`)));
    waysOut(writer, names).forEach(([text, calls], at) => parts.push(el("p", {}, `${at ? "Or" : "Fix"}: ${text}`), ...calls.map(code)));
  }
  const grounds = names.flatMap((name) => {
    const { inferred } = readers.find((item) => item.name === name);
    const hasMet = answers.pairs[writer.name][name][1];
    return [inferred && `${name} is ${inferred}. `, !hasMet && `${writer.name} and ${name} never met in the lab, so their answer is inferred from the x86 builds of the same versions. `];
  });
  const command = `xcompat recommend --from ${writer.name} --targets ${names.join(",")}`;
  return [...parts, el("p", { class: "quiet" }, grounds, "In a terminal: ", el("code", {}, command))];
}

const settingOf = (call, writer) => settings.find((setting) => codeOf(setting, writer) === call) ?? DEFAULTS.setting;

// The setting that the answer advises for one pair, or "".
function advisedSetting(writer, reader) {
  const ways = answers.pairs[writer.name]?.[reader.name] && sharedWay(writer, [reader.name]);
  return ways ? settingOf(ways[0].call, writer) : "";
}

function drawAnswer() {
  const names = askedReaders();
  const chips = names.map((name) => {
    const chip = el("button", { type: "button", class: "chip", "aria-label": `Remove ${name}` }, `${name} ✕`);
    chip.addEventListener("click", () => {
      go({ load: names.filter((other) => other !== name).join(",") });
      byId("load").focus();
    });
    return chip;
  });
  byId("asked").replaceChildren(...chips);
  byId("load").options[0].text = names.length ? "add another…" : "choose…";
  const writer = writers.find((item) => item.name === view.save);
  if (!writer || !names.length) return byId("answer").replaceChildren();
  const unmeasured = [!answers.pairs[writer.name] && writer.name, ...names.filter((name) => !answers.readers[name])].filter(Boolean);
  const parts = unmeasured.length ? [el("p", {}, `This run did not measure ${unmeasured.join(", ")}.`)] : answerFor(writer, names);
  byId("answer").replaceChildren(el("div", {}, parts));
}
