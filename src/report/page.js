// The report's behaviour. report.c describes the data. Text from the data enters the page only
// through textContent, so nothing in a user's file can become markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const PIXELS_PER_UNIT = 0.62;
const PANELS_AT_A_TIME = 30;
const STEPS_AT_A_TIME = 14;
const [CURVE, CIRCLE, BOX, TEXT] = [0, 1, 2, 3];

const state = { claim: null, line: null, figureSet: null, step: 0 };

function element(tag, text, className) {
  const node = document.createElement(tag);
  if (text) node.textContent = text;
  if (className) node.className = className;
  return node;
}

function button(text, onClick, pressed) {
  const node = element("button", text);
  node.addEventListener("click", onClick);
  if (pressed !== undefined) node.setAttribute("aria-pressed", pressed);
  return node;
}

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

// Painting.

function svgElement(parent, tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent?.append(node);
  return node;
}

function colour(ink) {
  return (byId("grey").checked ? data.grey : data.colour)[ink];
}

function stroke(ink, pen, dashed) {
  return { stroke: colour(ink), "stroke-width": pen, "stroke-dasharray": dashed ? "6 5" : "none" };
}

function paintCurve(group, [ink, pen, dashed, arrow, ...numbers]) {
  const head = numbers.splice(0, arrow ? 6 : 0);
  const d = `M${numbers.slice(0, 2)} C${numbers.slice(2)}`;
  svgElement(group, "path", { d, fill: "none", ...stroke(ink, pen, dashed) });
  if (arrow) svgElement(group, "polygon", { points: head, fill: colour(ink), ...stroke(ink, 1, 0) });
}

function paintCircle(group, [ink, cx, cy, width, , pen, dashed, fill, doubled]) {
  const circle = { cx, cy, r: width / 2, ...stroke(ink, pen, dashed) };
  if (doubled) svgElement(group, "circle", { ...circle, fill: "#fff" });
  svgElement(group, "circle", { ...circle, r: circle.r - 4 * doubled, fill: colour(fill) });
}

function paintBox(group, [ink, cx, cy, width, height, pen, dashed, fill]) {
  const box = { x: cx - width / 2, y: cy - height / 2, width, height, rx: 9 };
  svgElement(group, "rect", { ...box, fill: colour(fill), ...stroke(ink, pen, dashed) });
}

function paintText(group, [ink, x, cy, size, bold, italic, text]) {
  const lines = text.split("\n");
  lines.forEach((line, index) => {
    svgElement(group, "text", {
      x,
      y: (cy + size * (0.3 + 1.15 * (index - (lines.length - 1) / 2))).toFixed(1),
      fill: colour(ink),
      "font-size": size,
      "font-weight": bold ? "bold" : "normal",
      "font-style": italic ? "italic" : "normal",
    }).textContent = line;
  });
}

const painters = { [CURVE]: paintCurve, [CIRCLE]: paintCircle, [BOX]: paintBox, [TEXT]: paintText };

// The pictures with these numbers, one below the other.
function paint(numbers, scale) {
  const svg = svgElement(null, "svg", {
    role: "img",
    "text-anchor": "middle",
    "font-family": "Arial, Helvetica, 'Liberation Sans', sans-serif",
  });
  svgElement(svg, "rect", { width: "100%", height: "100%", fill: "#fff" });
  let [width, height] = [0, 0];
  for (const [ownWidth, ownHeight, ...shapes] of numbers.map((number) => data.pictures[number])) {
    const group = svgElement(svg, "g", { transform: `translate(0 ${height})` });
    for (const [code, ...rest] of shapes) painters[code](group, rest);
    width = Math.max(width, ownWidth);
    height += shapes.length > 0 ? ownHeight : 0;
  }
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", Math.round(width * scale));
  svg.setAttribute("height", Math.round(height * scale));
  return svg;
}

// Saving.

function download(blob, name) {
  const link = element("a");
  link.href = URL.createObjectURL(blob);
  link.download = name.replace(/[^\w.-]+/g, "-");
  document.body.append(link);
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// One unit of a picture is a third of a point, and so 96/216 of a CSS pixel.
function svgBlob(panel, dotsPerInch) {
  const svg = paint([panel.picture, panel.legend], dotsPerInch / 216);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

function savePng(panel, name) {
  const image = new Image();
  image.onload = () => {
    const canvas = element("canvas");
    [canvas.width, canvas.height] = [image.width, image.height];
    canvas.getContext("2d").drawImage(image, 0, 0);
    URL.revokeObjectURL(image.src);
    canvas.toBlob((blob) => download(blob, `${name}.png`));
  };
  image.src = URL.createObjectURL(svgBlob(panel, 300));
}

// The figures.

function figure(panel, name) {
  const node = element("figure", "", panel.caption?.length > 30 ? "explained" : "");
  const svg = paint([panel.picture], PIXELS_PER_UNIT);
  svg.setAttribute("aria-label", name);
  const save = element("div", "", "save");
  save.append(
    button("Save SVG", () => download(svgBlob(panel, 96), `${name}.svg`)),
    button("Save PNG", () => savePng(panel, name)),
  );
  node.append(svg, element("figcaption", panel.caption), save);
  return node;
}

// Yields after each panel, so that a long figure set can be painted a few panels at a time.
function* addGroups(parent, groups) {
  for (const group of groups) {
    const section = element("section");
    const panels = element("div", "", "panels");
    section.append(element("h3", group.title), panels);
    parent.append(section);
    if (group.omitted > 0) {
      const text = `This report leaves out ${plural(group.omitted, "structure")} here; tvla3 draw can show all.`;
      section.append(element("p", text, "remark omitted"));
    } else if (group.panels.length === 0) {
      section.append(element("p", "No structure.", "remark"));
    }
    for (const [index, panel] of group.panels.entries()) {
      panels.append(figure(panel, `${group.name}-${index + 1}`));
      yield;
    }
  }
}

// The steps around the current one, which stands out.
function showSequence(parent, groups, step) {
  const first = Math.max(0, Math.min(step - STEPS_AT_A_TIME / 2, groups.length - STEPS_AT_A_TIME));
  const body = element("div", "", "sequence");
  Array.from(addGroups(body, groups.slice(first, first + STEPS_AT_A_TIME)));
  parent.append(body);
  body.children[step - first].className = "current";
  body.children[step - first].scrollIntoView({ block: "nearest" });
}

function showGroups(parent, groups) {
  const body = element("div");
  const adding = addGroups(body, groups);
  let left = groups.reduce((sum, group) => sum + group.panels.length, 0);
  const more = button("", addSome);
  more.className = "more";
  function addSome() {
    for (let i = 0; i < PANELS_AT_A_TIME; i++) adding.next();
    left -= PANELS_AT_A_TIME;
    if (left <= 0) adding.next();
    more.hidden = left <= 0;
    more.textContent = `Show more (${left} to go)`;
  }
  parent.append(body, more);
  addSome();
}

function showSteps() {
  const { figureSet, step } = state;
  byId("steps").hidden = !figureSet?.sequence;
  if (!figureSet?.sequence) return;
  const last = figureSet.groups.length - 1;
  const back = button("← Back", () => goToStep(step - 1));
  const next = button("Next →", () => goToStep(step + 1));
  [back.disabled, next.disabled] = [step === 0, step === last];
  const shortcuts = figureSet.groups.length > STEPS_AT_A_TIME ? [] : figureSet.groups;
  byId("steps").replaceChildren(
    back,
    next,
    ...shortcuts.map((group, index) =>
      button(group.title.match(/^\d+|^Coerce again|^\w+/)?.[0], () => goToStep(index), index === step)),
    element("span", "or use the arrow keys", "remark"),
  );
}

function viewButton(title, figureSet) {
  return button(title, () => showFigureSet(figureSet), figureSet === state.figureSet);
}

function showViews() {
  const { claim, line } = state;
  const buttons = claim.views.map((figureSet) => viewButton(figureSet.title, figureSet));
  if (line?.structures) buttons.push(viewButton(`Before line ${line.line}`, line.structures));
  if (line?.stages) buttons.push(viewButton(`Line ${line.line}, stage by stage`, line.stages));
  byId("views").replaceChildren(...buttons);
  byId("views").hidden = buttons.length === 0;
}

function render() {
  const { figureSet, step } = state;
  const figures = byId("figures");
  showViews();
  showSteps();
  figures.replaceChildren();
  figures.scrollTop = 0;
  byId("legend").hidden = !figureSet || data.pictures[figureSet.legend].length === 2;
  if (!figureSet) {
    const remark = element("p", "No structures stand behind this verdict. The evidence is:", "remark");
    figures.append(remark, element("pre", state.claim.text));
    return;
  }
  if (figureSet.title && !state.claim.views.includes(figureSet)) figures.append(element("h2", figureSet.title));
  if (figureSet.remark) figures.append(element("p", figureSet.remark, "remark"));
  if (figureSet.groups.length === 0) figures.append(element("p", "No structure.", "remark"));
  if (figureSet.sequence) showSequence(figures, figureSet.groups, step);
  else showGroups(figures, figureSet.groups);
  byId("legend").replaceChildren(paint([figureSet.legend], PIXELS_PER_UNIT));
}

function goToStep(step) {
  state.step = Math.max(0, Math.min(step, state.figureSet.groups.length - 1));
  render();
}

function showFigureSet(figureSet, step = 0) {
  state.figureSet = figureSet;
  state.step = step;
  render();
}

// The sources.

function chooseLine(line, node) {
  byId("panes").querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
  node.setAttribute("aria-pressed", true);
  const wasStepping = state.line?.stages && state.figureSet === state.line.stages;
  const evidence = state.claim.views[0];
  state.line = line;
  if (wasStepping && line.stages) showFigureSet(line.stages);
  else if (line.structures) showFigureSet(line.structures);
  else showFigureSet(evidence, evidence?.sequence ? evidence.groups.length - 1 : 0);
}

function sourceLine(text, number, line) {
  const node = line ? button("", () => chooseLine(line, node), false) : element("div");
  node.className = line?.blamed ? "line blamed" : "line";
  node.append(element("span", String(number), "number"), element("span", text, "code"));
  return node;
}

function showSources(claim) {
  const lines = new Map(claim.lines.map((line) => [`${line.listing} ${line.line}`, line]));
  const panes = [element("div", "", "pane"), element("div", "", "pane")];
  claim.listings.forEach((listing, index) => {
    panes[listing.pane].append(element("h2", listing.title));
    listing.text.replace(/\n$/, "").split("\n").forEach((text, offset) => {
      const number = listing.first + offset;
      panes[listing.pane].append(sourceLine(text, number, lines.get(`${index} ${number}`)));
    });
  });
  // An analysis needs more room than its input.
  panes[0].style.flexGrow = claim.file === claim.name ? 2 : 1;
  byId("panes").replaceChildren(...panes.filter((pane) => pane.hasChildNodes()));
  for (const pane of panes) {
    const first = pane.querySelector(".blamed") ?? pane.querySelector("button");
    if (first) pane.scrollTop = first.offsetTop - pane.offsetTop - pane.clientHeight / 3;
  }
}

function showClaim(claim) {
  document.title = `${claim.name}: ${claim.verdict}`;
  byId("verdict").textContent = byId("verdict").className = claim.verdict;
  byId("name").textContent = claim.name;
  byId("file").textContent = claim.file === claim.name ? "" : claim.file;
  byId("text").textContent = claim.text;
  byId("details").open = claim.verdict !== "proved";
  byId("details").hidden = claim.views.length === 0;
  byId("claims").hidden = data.claims.length < 2;
  byId("claims").replaceChildren(...data.claims.map((other) =>
    button(`${other.name}: ${other.verdict}`, () => showClaim(other), other === claim)));
  byId("hint").hidden = claim.lines.length === 0;
  byId("hint").textContent = [
    claim.lines.some((line) => line.structures) &&
      "Click a marked line to see the structures before it; ↑ and ↓ move on, S shows its stages.",
    claim.lines.some((line) => line.blamed) && "Red lines are where it goes wrong.",
  ].filter(Boolean).join(" ");
  state.claim = claim;
  state.line = null;
  showSources(claim);
  showFigureSet(claim.views[0]);
}

// The keys.

function moveLine(by) {
  const chosen = byId("panes").querySelector("[aria-pressed=true]");
  const nodes = [...(chosen?.parentNode.querySelectorAll("button") ?? [])];
  const next = nodes[nodes.indexOf(chosen) + by];
  next?.click();
  next?.focus();
}

document.addEventListener("keydown", (event) => {
  const { figureSet, line, step } = state;
  const actions = {
    ...(figureSet?.sequence && {
      ArrowLeft: () => goToStep(step - 1),
      ArrowRight: () => goToStep(step + 1),
      Home: () => goToStep(0),
      End: () => goToStep(Infinity),
    }),
    ...(line && { ArrowUp: () => moveLine(-1), ArrowDown: () => moveLine(1) }),
    ...(line?.stages && { s: () => showFigureSet(figureSet === line.stages ? line.structures : line.stages) }),
  };
  const action = actions[event.key === "S" ? "s" : event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});

byId("grey").addEventListener("change", render);
showClaim(data.claims[0]);
