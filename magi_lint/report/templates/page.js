const form = document.getElementById("search");
const query = document.getElementById("query");
const list = document.getElementById("rows");
const pageTitle = document.title;
const SNIPPET_BEFORE = 50;
const SNIPPET_AFTER = 110;
const MOST_SNIPPETS = 50;
const ROWS_IN_A_STEP = 25;

const tidy = (text) => text.normalize("NFKC").replace(/\s+/g, " ");
// ADR-0004, ADR 4 and adr-4 are one name.
const withPlainNumbers = (text) => text.replace(/\badr[- ]?0*(\d)/g, "adr-$1");
const textOf = (parts) => [...parts].map((part) => part.textContent).join(" ");
const links = () => [...list.querySelectorAll(".row:not([hidden]) h3 a")];

const rows = [...list.children];
const entries = [];

function entryOf(row) {
  const record = document.getElementById(row.dataset.record);
  // A related record's title does not count, or every search would bring up the neighbours too.
  const text = tidy(row.dataset.text ?? textOf([...record.querySelectorAll(".text"), ...record.querySelectorAll(".files")]));
  const title = withPlainNumbers(tidy(row.querySelector("h3").textContent).toLowerCase());
  const summary = tidy(row.textContent).toLowerCase();
  const lowered = text.toLowerCase();
  return { row, text, lowered, title, summary, all: withPlainNumbers(`${summary} ${lowered}`) };
}

function index(most = Infinity) {
  entries.push(...rows.slice(entries.length, entries.length + most).map(entryOf));
  return entries;
}

// In small steps, so that the page answers meanwhile. A search that comes first does the rest at once.
function indexAhead() {
  if (index(ROWS_IN_A_STEP).length < rows.length) setTimeout(indexAhead);
}

function snippet({ text, lowered }, words) {
  const word = words.find((word) => lowered.includes(word));
  if (!word) return [];
  const start = lowered.indexOf(word);
  const end = start + word.length;
  const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
  const line = Object.assign(document.createElement("p"), { className: "snippet" });
  line.append("…" + text.slice(Math.max(start - SNIPPET_BEFORE, 0), start), mark, text.slice(end, end + SNIPPET_AFTER) + "…");
  return [line];
}

// A match in the title comes first, then one in the quotation. ADR-4 goes before ADR-40.
function score({ title, summary }, words) {
  return words.reduce((sum, word) => sum + 8 * title.startsWith(`${word} `) + 3 * title.includes(word) + summary.includes(word), 0);
}

function search() {
  const words = withPlainNumbers(tidy(query.value).toLowerCase()).split(" ").filter(Boolean);
  const facet = form.elements.facet?.value;
  const isListed = ({ row }) => words.length || !row.matches(".other");
  const matches = ({ row, all }) => (!facet || row.dataset.facets.split(" ").includes(facet)) && words.every((word) => all.includes(word));
  const candidates = index().filter(isListed);
  const found = candidates.filter(matches).sort((one, other) => score(other, words) - score(one, words));
  for (const line of list.querySelectorAll(".snippet")) line.remove();
  found.forEach((entry, rank) => {
    const unseen = words.filter((word) => !entry.title.includes(word));
    entry.row.hidden = false;
    if (rank < MOST_SNIPPETS) entry.row.append(...snippet(entry, unseen));
  });
  list.replaceChildren(...found.map(({ row }) => row));
  document.getElementById("shown").value = words.length || facet ? `${found.length} / ${candidates.length}` : "";
  document.getElementById("none").hidden = found.length > 0 || !(words.length || facet);
}

let lastRecord;

function onNavigation() {
  const record = document.querySelector(".record:target, .record:has(:target)");
  document.title = record ? `${record.querySelector("h1").textContent} · ${pageTitle}` : pageTitle;
  if (!record && lastRecord && ["", "#decisions"].includes(location.hash) && document.activeElement !== query) {
    const own = links().filter((link) => link.closest(".row").dataset.record === lastRecord.id);
    const link = own.find((link) => link.hash === lastRecord.hash) ?? own[0];
    link?.scrollIntoView({ block: "center" });
    link?.focus();
  }
  lastRecord = record && { id: record.id, hash: location.hash };
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && event.target !== query) {
    if (!query.offsetParent) location.hash = "decisions";
    query.focus();
    query.select();
  } else if (step && (event.target === query || list.contains(event.target))) {
    const stops = [query, ...links()];
    stops[stops.indexOf(event.target) + step]?.focus();
  } else {
    return;
  }
  event.preventDefault();
}

form.addEventListener("input", search);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  links()[0]?.click();
});
query.addEventListener("focus", indexAhead, { once: true });
addEventListener("keydown", onKey);
addEventListener("hashchange", onNavigation);
// A browser sets :target only once the page is parsed and laid out.
addEventListener("load", onNavigation);
form.hidden = false;
