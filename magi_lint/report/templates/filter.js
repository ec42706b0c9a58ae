const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const folded = (text) => text.normalize("NFKC").toLowerCase();
const box = document.getElementById("filter");
// A related record's name does not count, or every search would bring up the neighbours too.
const cards = all(".adr").map((card) => ({
  card,
  text: folded([card.dataset.words, ...all(".searched", card).map((part) => part.textContent)].join("\n")),
  files: all(".file", card).map((file) => ({ file, text: folded(file.textContent) })),
}));
const folds = all("#adrs details").map((fold) => ({ fold, wasOpen: fold.open }));

function light(isLit) {
  for (const part of all("#adrs .graph [data-ends]")) part.classList.toggle("faint", !isLit(part.dataset.ends.split(" ")));
}

function filter() {
  const words = folded(box.value).split(/\s+/).filter(Boolean);
  for (const { card, text, files } of cards) {
    card.hidden = !words.every((word) => text.includes(word));
    for (const { file, text } of files) file.classList.toggle("match", words.some((word) => text.includes(word)));
  }
  for (const { fold, wasOpen } of folds) {
    const isGroup = fold.matches(".group");
    fold.hidden = isGroup && !fold.querySelector(".adr:not([hidden])");
    fold.open = words.length && !fold.matches(".relations") ? isGroup || !!fold.querySelector(".match") : wasOpen;
  }
  const shown = cards.filter(({ card }) => !card.hidden).length;
  document.getElementById("shown").value = `${shown} / ${cards.length}`;
  document.getElementById("none").hidden = shown > 0;
  lightShown();
}

function lightShown() {
  light((ends) => !box.value.trim() || ends.some((id) => document.getElementById(id)?.matches(".adr:not([hidden])")));
}

for (const node of all("#adrs .graph g")) {
  node.addEventListener("pointerenter", () => {
    const near = all("#adrs .graph path").map((path) => path.dataset.ends.split(" ")).filter((ends) => ends.includes(node.dataset.ends));
    light((ends) => ends.includes(node.dataset.ends) || (ends.length === 1 && near.flat().includes(ends[0])));
  });
  node.addEventListener("pointerleave", lightShown);
}

// A link must reach its record, though the filter hides it or its group is folded.
document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a")?.getAttribute("href").slice(1));
  if (target?.hidden) {
    box.value = "";
    filter();
  }
  target?.closest("details")?.setAttribute("open", "");
});

box.addEventListener("input", filter);
box.parentElement.hidden = false;
filter();
