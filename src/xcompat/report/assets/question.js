// The opening question. Python has stated the facts of each pair, and the answer for each set of facts that
// readers can have in common. This intersects the facts, looks the answer up, and fills in the names.
const { answers } = data;
const askedReaders = () => [...new Set(view.load ? view.load.split(",") : [])];
const factsOf = (writer, name) => answers.factSets[answers.pairs[writer][name].facts];
const answerOf = (writer, names) =>
  answers.common[names.map((name) => factsOf(writer, name)).reduce((some, others) => some.filter((fact) => others.includes(fact)))];

// Each reader joins the first group with which it can share a file.
function groupsOf(writer, names) {
  const groups = [];
  for (const name of names.filter((item) => answerOf(writer, [item]).group_call)) {
    const group = groups.find((members) => answerOf(writer, [...members, name]).group_call);
    if (group) group.push(name);
    else groups.push([name]);
  }
  return groups;
}

function stepParts(step, writer, names) {
  const untrusting = step.trust_for === null ? [] : names.filter((name) => !factsOf(writer, name).includes(step.trust_for));
  const targets = names.map((name) => (untrusting.includes(name) ? `${name}+trusted` : name));
  const calls = step.is_for_groups
    ? groupsOf(writer, names).map((group, at) => answerOf(writer, group).group_call.replace("NUMBER", at + 1).replace("TARGETS", group.join(",")))
    : step.calls.map((call) => call.replace("TARGETS", targets.join(",")));
  if (step.is_for_groups && !calls.length) return [];
  const text = step.text.replace("UNTRUSTING", untrusting.join(", ")).replace("TARGETS", names.join(" and "));
  return [el("p", { class: "step" }, text), ...calls.map((call) => el("pre", {}, call))];
}

function readerArticle({ family, container, can_save }, writer, name) {
  const { lines, obstacles, grounds } = answers.pairs[writer][name];
  const setting = [container, family].find((item) => settings.includes(item)) ?? DEFAULTS.setting;
  const cell = viewLink({ ...GRID_DEFAULTS, writer, reader: name, setting }, name);
  const rows = container
    ? answers.texts[lines[container]].map(([label, text]) => el("p", {}, el("b", {}, `${label} `), text))
    : (answers.texts[obstacles[family]] ?? []).map((text) => el("p", {}, text));
  const title = can_save ? ["Load on ", cell, " with ", el("code", {}, answers.loaders[name][family])] : ["On ", cell];
  const basis = answers.texts[grounds] && el("p", { class: "quiet" }, answers.texts[grounds]);
  return (can_save || rows.length > 0 || basis) && el("article", {}, el("p", {}, title), rows, basis);
}

function answerParts(writer, names) {
  const answer = answerOf(writer, names);
  const command = `xcompat recommend --from ${writer} --targets ${names.join(",")}`;
  return [
    ...answer.steps.flatMap((step) => stepParts(step, writer, names)),
    ...names.map((name) => readerArticle(answer, writer, name)),
    answer.closing && el("p", { class: "step" }, answer.closing),
    el("p", { class: "quiet" }, "In a terminal: ", el("code", {}, command)),
  ];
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
  if (!view.save || !names.length) return byId("answer").replaceChildren();
  const unmeasured = [!answers.pairs[view.save] && view.save, ...names.filter((name) => !answers.loaders[name])].filter(Boolean);
  const parts = unmeasured.length ? [el("p", {}, `This run did not measure ${unmeasured.join(", ")}.`)] : answerParts(view.save, names);
  byId("answer").replaceChildren(el("div", {}, parts));
}

// A closed list changes with each key. So a reader that the keys chose gives way to the next one, until Enter
// is pressed or the list is left.
function listenForReaders() {
  const list = byId("load");
  let isByKeys = false;
  let provisional = "";
  const settle = () => {
    isByKeys = false;
    provisional = list.value = "";
  };
  list.addEventListener("keydown", ({ key }) => (key === "Enter" ? settle() : (isByKeys = true)));
  list.addEventListener("pointerdown", settle);
  list.addEventListener("blur", settle);
  list.addEventListener("change", () => {
    const kept = askedReaders().filter((name) => name !== provisional);
    provisional = kept.includes(list.value) ? "" : list.value;
    go({ load: [...kept, provisional].filter(Boolean).join(",") });
    if (!isByKeys) settle();
  });
}
