// Runs GSD's `phase-plan-index` on many projects in one process, since starting Node for each takes longer than the
// rest of the test. Standard input has [root, phase, workstream] triples; each answer ends in a NUL.
const fs = require("node:fs");
const library = `${process.argv[2]}/gsd-core/bin/lib`;
const { cmdPhasePlanIndex } = require(`${library}/phase.cjs`);
const { loadConfig } = require(`${library}/config-loader.cjs`);

for (const [root, phase, workstream] of JSON.parse(fs.readFileSync(0, "utf8"))) {
  if (workstream) process.env.GSD_WORKSTREAM = workstream;
  else delete process.env.GSD_WORKSTREAM;
  fs.writeSync(1, `[${JSON.stringify(loadConfig(root).parallelization)},`);
  try {
    cmdPhasePlanIndex(root, phase, false);
  } catch (error) {
    if (error.name !== "ExitError") throw error;
    fs.writeSync(1, "null");
  }
  fs.writeSync(1, "]\0");
}
