// Usage: agent_patterns.cjs NODE_MODULES SIGNS OUTPUT
// Merges our signs of a bot with two public lists. Each line of the output is a kind, a tab and an RE2 expression.
// SIGNS is src/clicks/enrich/agent_signs.txt, which explains the kinds and their order.

const fs = require("node:fs");
const path = require("node:path");
const writeIfChanged = require("./write_if_changed.cjs");

const [modules, signsFile, output] = process.argv.slice(2);

const KINDS = ["ignore", "person", "probe", "preview", "bot", "scanner", "monitor"];
const LEFT_OUT = "left out";
const ONLY_AT_START = "only at the start";
// Most patterns are one word, and RE2 takes kilobytes for each expression.
const PATTERNS_IN_EXPRESSION = 24;

function readSections(file) {
  const sections = [];
  for (const line of fs.readFileSync(file, "utf8").split(/\r?\n/)) {
    if (line === "" || line.startsWith("#")) continue;
    const title = line.match(/^== (.+) ==$/)?.[1];
    if ([...KINDS, LEFT_OUT, ONLY_AT_START].includes(title)) sections.push({ title, lines: [] });
    else if (title || sections.length === 0) throw new Error(`${file}: "${line}" does not start a known section`);
    else sections.at(-1).lines.push(line);
  }
  return sections;
}

const sections = readSections(signsFile);
const namesIn = (title) => sections.flatMap((one) => (one.title === title ? one.lines.join(",").split(/, */) : []));
const leftOut = namesIn(LEFT_OUT);
const onlyAtStart = namesIn(ONLY_AT_START);

// The text that a plain pattern looks for: "Code/1." for /^Code\/1\./.
const nameOf = (pattern) => pattern.replace(/^\^|\\b|\\/g, "").trim();
const hasLookaround = (pattern) => /\(\?<?[=!]/.test(pattern);
// Such as "one word and a version", which fits any script or app as well as it fits a bot.
const isOnlyAShape = (pattern) => !/[a-z\d]{3}/.test(pattern.replace(/\\.|\[.*?\]|\{.*?\}|mozilla|compatible/g, " "));

function amended(patterns) {
  return patterns
    .filter((pattern) => !leftOut.includes(nameOf(pattern)))
    .map((pattern) => (onlyAtStart.includes(nameOf(pattern)) ? pattern.replace(/^\^?/, "^") : pattern));
}

const crawlers = require(path.resolve(modules, "crawler-user-agents/crawler-user-agents.json"));
const isbot = require(path.resolve(modules, "isbot")).list;

const publicNames = new Set([...crawlers.map((crawler) => crawler.pattern), ...isbot].map(nameOf));
for (const name of [...leftOut, ...onlyAtStart]) {
  if (!publicNames.has(name)) throw new Error(`${signsFile}: neither public list has "${name}", so remove it`);
}

function crawlerPatterns({ previews }) {
  const wanted = ({ tags = [] }) => !tags.includes("http-library") && tags.includes("social-preview") === previews;
  return amended(crawlers.filter(wanted).map((crawler) => crawler.pattern));
}

const tagged = (tag) => amended(crawlers.filter(({ tags = [] }) => tags.includes(tag)).map((one) => one.pattern));

const publicLists = {
  "crawler-user-agents scanners": { flags: "", patterns: tagged("scanner") },
  "crawler-user-agents monitors": { flags: "", patterns: tagged("monitoring") },
  "crawler-user-agents previews": { flags: "", patterns: crawlerPatterns({ previews: true }) },
  "crawler-user-agents bots": { flags: "", patterns: crawlerPatterns({ previews: false }) },
  isbot: { flags: "(?i)", patterns: amended(isbot.filter((one) => !hasLookaround(one) && !isOnlyAShape(one))) },
};

function joined({ flags, patterns }) {
  const expressions = [];
  for (let first = 0; first < patterns.length; first += PATTERNS_IN_EXPRESSION) {
    expressions.push(flags + patterns.slice(first, first + PATTERNS_IN_EXPRESSION).join("|"));
  }
  return expressions;
}

function expressionsOf(line) {
  if (!line.startsWith("include ")) return [`(?i)${line}`];
  const list = publicLists[line.slice("include ".length)];
  if (!list) throw new Error(`${signsFile}: "${line}" names no public list`);
  return joined(list);
}

const lines = sections
  .filter(({ title }) => KINDS.includes(title))
  .flatMap(({ title, lines }) => lines.flatMap(expressionsOf).map((expression) => `${title}\t${expression}\n`));
writeIfChanged(output, lines.join(""));
