// Uses a report as a reader would, through its buttons and keys. check-report appends this file to
// a report, and reads the lines that `run` leaves in the page.
"use strict";

const results = [];
const all = (selector) => [...document.querySelectorAll(selector)];
const textOf = (selector) => all(selector).map((node) => node.textContent).join("\n");
const withText = (selector, text) => all(selector).find((node) => node.textContent.includes(text));
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));

function check(what, holds) {
  results.push(`${holds ? "ok" : "FAILED"} ${what}`);
}

// Clicks a button, and gives the file that the browser would save.
function saved(label) {
  return new Promise((resolve) => {
    const blobs = new Map();
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
      const url = create(blob);
      blobs.set(url, blob);
      return url;
    };
    document.addEventListener("click", function catchLink(event) {
      if (!event.target.download) return;
      event.preventDefault();
      document.removeEventListener("click", catchLink);
      resolve({ name: event.target.download, blob: blobs.get(event.target.href) });
    });
    all("figure").at(-1).querySelector(`button:${label === "SVG" ? "first" : "last"}-child`).click();
  });
}

// The real font may be wider than the layout assumed.
function labelsOverlap(svg) {
  const boxes = [...svg.querySelectorAll("text")].map((text) => text.getBBox());
  return boxes.some((a, i) => boxes.slice(0, i).some((b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 0.8 * a.height));
}

async function proved() {
  check("the verdict is shown", textOf("h1") === "proved Double <: Single");
  const [left, right] = all(".pane").map((pane) => pane.getBoundingClientRect());
  check("the sources stand side by side", left.top === right.top && left.right <= right.left);
  check("each pane has its class", /%class Single[^]*%class Double/.test(textOf(".pane")));
  check("the invariant comes first", textOf("#figures h3") === "Between calls" && all("figure").length >= 3);
  check("there is a legend", textOf("#legend text").includes("corresponds"));

  withText("button.line", "n = n.next").click();
  check("a click on a line shows its structures", textOf("#figures h3").includes("Single at line 23"));
  check("they have its variables", all("#figures text").some((text) => text.textContent === "n"));
  check("no labels overlap", !all("figure svg").some(labelsOverlap));
  press("ArrowDown");
  check("the down key goes to the next line", textOf("#figures h3").includes("Single at line 25"));
  press("ArrowUp");
  press("s");
  check("S shows the stages", textOf(".current h3") === "Before");
  press("ArrowRight");
  check("the right key goes to focus", textOf(".current h3").startsWith("Focus on"));
  press("ArrowRight");
  check("coerce names its rules", /dropped[^]*==>/.test(textOf(".current figcaption")));
  press("End");
  check("End goes to blur", textOf(".current h3") === "Blur");

  const svg = await saved("SVG");
  const copy = new DOMParser().parseFromString(await svg.blob.text(), "image/svg+xml");
  check("a figure is saved as SVG", /^\d-blur-\d\.svg$/.test(svg.name) && copy.querySelector("svg circle"));
  const png = await saved("PNG");
  check("and as PNG", png.name.endsWith(".png") && png.blob.type === "image/png" && png.blob.size > 5000);

  const coloured = () => all("#figures path").some((path) => !/^#(..)\1\1$/.test(path.getAttribute("stroke")));
  const before = coloured();
  document.getElementById("grey").click();
  check("greyscale has no colour", before && !coloured());
}

function refuted() {
  check("the verdict is shown", textOf("#verdict") === "refuted");
  check("the run starts with the constructor", textOf(".current h3").startsWith("0."));
  press("ArrowLeft");
  press("ArrowRight");
  check("the right key goes to the next call", textOf(".current h3") === "1. push(d1)");
  withText("#steps button", "Next").click();
  check("so does the button", textOf(".current h3").startsWith("2."));
  all("button.blamed").at(-1).click();
  check("a blamed line shows the last call", textOf(".current h3") === "4. alone()");
  check("the difference is bold", textOf(".current text[font-weight=bold]").includes("Double: returns false"));
}

function awkward() {
  for (const node of all("#views button, button.line")) node.click();
  withText("#views button", "Messages").click();
  check("a message stays text", textOf("#figures h3").includes("</" + "script><script>window.injected=1"));
  withText("#views button", "Control flow").click();
  check("a label stays text", textOf("#figures text").includes("<i>start</i>"));
  check("the source stays text", textOf(".pane").includes("<img src=x"));
  check("no markup got in", !window.injected && all("img, b, i").length === 0);
}

function wordy() {
  check("the evidence stands in place of the figures", textOf("#figures pre").includes("replay: "));
  check("each version has a pane", /%class Logger[^]*%class SortedLogger/.test(textOf(".pane")));
}

// Work is counted in elements, not in time.
function large() {
  const counts = all("button.line").map((node) => {
    node.click();
    return { node, figures: all("figure").length, omits: all(".omitted").length > 0, more: !!withText(".more:not([hidden])", "") };
  });
  check("few figures are painted at a time", counts.every(({ figures }) => figures <= 30));
  check("the report says what it left out", counts.some(({ omits }) => omits));
  counts.find(({ more }) => more).node.click();
  withText(".more", "Show more").click();
  check("the others come on request", all("figure").length > 30);
}

async function run(scenario) {
  window.addEventListener("error", (event) => check(event.message, false));
  try {
    await scenario();
  } catch (error) {
    check(String(error), false);
  }
  check("nothing is fetched", performance.getEntriesByType("resource").length === 0);
  const lines = results.map((line) => line.replace(" ", ` ${scenario.name}: `));
  document.body.replaceChildren(`\n${lines.join("\n")}\n`);
}
