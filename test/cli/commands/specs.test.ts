// The three formats of specs, through whole commands.
import { expect, test } from "vitest";
import { MORNING, SLOTS } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";
import { withWorld } from "../../kit/world.mjs";

const FORMATS = {
  "spec-kit": {
    id: "003",
    folder: "specs/003-notes",
    spec: "spec.md",
    slice: (n) => `## Phase ${n}: Part ${n}\n\n- [ ] T00${n} Build part ${n}\n`,
  },
  openspec: {
    id: "notes",
    folder: "openspec/changes/notes",
    spec: "proposal.md",
    slice: (n) => `## ${n}. Part ${n}\r\n\r\n- [ ] ${n}.1 Build part ${n}\r\n`,
  },
  kiro: {
    id: "notes",
    folder: ".kiro/specs/notes",
    spec: "requirements.md",
    slice: (n) => `- [ ] ${n}. Part ${n}\n- [ ] ${n}.1 Build part ${n}\n`,
  },
};
const MANUAL = "- [ ] 2.9 [MANUAL] Try it on a phone\n";
const ASKS = `if grep -q "billing" "calls/$task.$call"; then implement; else answer '{"result":"blocked","summary":"Whose rate?"}'; fi`;
const INSPECTOR = `grep -q "A note has 200 characters" && grep -q "A note has" "$1" && echo '{"criteria":[{"text":"Short notes","met":true,"evidence":"src/"}]}' >"$AFK_RESULT"`;

/** A LocalWorld whose afk.yaml names this format. */
const inWorld = (tracker, { settings, ...options }, play) =>
  withLocalWorld({ ...options, settings: { ...settings, tracker } }, play);
const fileOn = (w, id, path) => `${w.originGit("show", `${w.branchOf(id)}:${path}`)}\n`;
const queueOf = async (w) => Object.fromEntries((await w.json("queue")).prds.map((prd) => [prd.id, prd]));
const codes = (items) => items.map(({ code }) => code);

test.each(Object.entries(FORMATS))(
  "%s: a booked night, a question, a follow-up and the merge",
  (tracker, { id, folder, spec, slice }) => {
    const [path, tasks] = [`${folder}/tasks.md`, slice(1) + slice(2) + MANUAL];
    const files = {
      [path]: tasks,
      [`${folder}/${spec}`]: "A note has 200 characters at most.\n",
      "inspect.sh": INSPECTOR,
    };
    const steps = {
      [`${id}-1`]: `implement; echo "- [x] More" >>${path}; echo Kept >${folder}/research.md`,
      [`${id}-2`]: ASKS,
    };
    return inWorld(
      tracker,
      { files, steps, settings: { claims: "tracker", inspector: ["sh", "inspect.sh", `${folder}/${spec}`] } },
      async (w) => {
        const before = w.git("rev-parse", "HEAD");
        expect((await w.json("init", "--all")).selected).toEqual([id]);
        await w.ok("apply", "-y");
        await w.ok("plan", "--detailed-exitcode");
        w.now = SLOTS[0];
        expect(await w.outcome(id)).toMatch(/^halt/);
        await w.idle();
        w.now = MORNING;
        expect((await w.json("status")).runs).toMatchObject([{ prd: id, standing: "question" }]);
        expect(w.promptOf(id, "1")).toContain(`${folder}/${spec}`);
        expect(fileOn(w, id, `${folder}/research.md`)).toBe("Kept\n");

        await w.ok("answer", id, "The billing country's.");
        w.github.comment(w.pullOf(id).number, "Call it total.", "colleague");
        expect((await queueOf(w))[id].todo).toEqual(["review", "slices"]);
        await w.ok("run", id, "-y");
        const tick = tracker === "spec-kit" ? "[X]" : "[x]";
        const ticked = tasks.replaceAll("[ ]", tick).replace(`${tick} 2.9`, "[ ] 2.9");
        // Kiro's parent stays open with the person's child.
        expect(fileOn(w, id, path)).toBe(tracker === "kiro" ? ticked.replace("[x] 2. ", "[ ] 2. ") : ticked);
        expect(w.pullOf(id)).toMatchObject({
          draft: false,
          body: expect.stringMatching(/Try it on a phone[\s\S]*Short notes/),
        });
        expect([w.git("rev-parse", "HEAD"), w.dirt()]).toEqual([before, []]);

        w.github.merge(w.pullOf(id).number);
        expect(codes((await queueOf(w))[id].reasons)).toEqual(["finished"]);
        expect(JSON.stringify(await w.json("report"))).toContain(`"${id}"`);
      },
    );
  },
);

const PATH = "openspec/changes/notes/tasks.md";
const TASKS = "## 1. Store\n- [ ] 1.1 Add the column\n- [ ] 1.2 Ask the lawyers\n## 2. Show\n- [ ] 2.1 Show the note\n";

test("edits on the base are kept, and only what was done is ticked", () => {
  const steps = {
    "notes-1": `implement; answer '{"result":"done","left":["1.2"]}'`,
    "notes-2": ASKS,
    "notes-conflict": "exit 1",
  };
  return inWorld("openspec", { files: { [PATH]: TASKS }, steps }, async (w) => {
    await w.fails("run", "notes", "-y");
    const edited = TASKS.replace("## 1. Store\n", "## 1. Store\nIn orders.\n").replace(
      "Show the note",
      "Show the billing note",
    );
    w.publish({ [PATH]: edited });
    await w.ok("run", "notes", "-y");
    expect(fileOn(w, "notes", PATH)).toBe(edited.replace(/\[ \] (\d\.1)/g, "[x] $1"));
    expect(w.pullOf("notes").body).toMatch(/Not done.*Ask the lawyers/);
  });
});

test("a newer plan is stacked on the one that blocks it, and a box that was left brings no second run", () => {
  const steps = {
    "notes-1": `implement; answer '{"result":"done","left":["Ask the lawyers"]}'`,
    "mail-conflict": "exit 1",
  };
  const [mail, tasks] = ["openspec/changes/mail/tasks.md", "Blocked by: notes\n\n- [ ] Mail the note\n"];
  return inWorld("openspec", { files: { [PATH]: TASKS }, steps }, async (w) => {
    await w.ok("run", "notes", "-y");
    w.publish({ [mail]: tasks, "unrelated.txt": "" });
    await w.ok("run", "openspec/changes/mail/", "-y");
    expect([w.pullOf("mail").base, w.filesOf("mail", "").includes("unrelated.txt")]).toEqual([
      w.branchOf("notes"),
      false,
    ]);
    w.github.merge(w.pullOf("notes").number);
    expect(codes((await queueOf(w)).notes.reasons)).toEqual(["finished"]);
    await w.ok("run", "mail", "-y");
    expect([w.pullOf("mail").base, fileOn(w, "mail", mail)]).toEqual(["main", tasks.replace("[ ]", "[x]")]);
  });
});

test("plans that are old, mostly ticked, held or only on a branch are named, and not selected", () =>
  inWorld("kiro", { files: { ".kiro/specs/old/tasks.md": "- [ ] 1. A\n" } }, async (w) => {
    w.advance(31 * 24);
    const add = (name) => ({ [`.kiro/specs/${name}/tasks.md`]: "- [ ] 1. A\n" });
    for (const name of ["topic", "gone"]) w.elsewhere(name, "Plan it", ({ write }) => write(add(name)));
    w.publish({
      ...{ ...add("fresh"), ...add("held"), ...add("gone") },
      ".kiro/specs/held/spec.json": '{"approvals":{"tasks":{"approved":false}}}',
      ".kiro/specs/mostly/tasks.md": `${"- [x] Done\n".repeat(4)}- [ ] Last\n`,
      ".kiro/specs/new/requirements.md": "# Requirements\n",
    });
    w.publish({ ".kiro/specs/gone/tasks.md": null });
    w.git("fetch");
    const said = Object.values(await queueOf(w)).map(({ id, reasons, warnings }) =>
      [id, ...codes([...reasons, ...warnings])].join(" "),
    );
    expect(said).toEqual([
      "fresh",
      "held not-tracking",
      "mostly looks-abandoned",
      "new no-ready-slices",
      "old looks-abandoned",
      "topic only-on-branch",
    ]);
    expect((await w.ok("queue")).stdout).toContain("only on the branch origin/topic");
    expect((await w.json("init", "--all")).selected).toEqual(["fresh"]);
  }));

test("with several trackers setup needs --tracker, and the built-in worker is told to tick", () => {
  const files = {
    [PATH]: TASKS + MANUAL,
    "specs/001-a/tasks.md": "- [ ] T001 A\n",
    "docs/agents/issue-tracker.md": null,
    "docs/agents/remote-env.md": null,
  };
  return withWorld({ files }, async (w) => {
    const setup = ["setup", "--environment", "env_01Shop"];
    expect((await w.fails(...setup)).stderr).toMatch(/--tracker spec-kit,\s+--tracker\s+openspec\./);
    expect((await w.fails(...setup, "--tracker", "openspec", "--worker", "afk-worker")).stderr).toContain(
      "--worker builtin",
    );
    await w.ok(...setup, "--tracker", "openspec");
    w.publish();
    const before = w.git("rev-parse", "HEAD");
    expect((await w.book(["notes"])).stdout).not.toContain("claim in the tracker");
    await w.ok("plan", "--detailed-exitcode");
    const prompt = w.service.routines[0].job_config.ccr.events[0].data.message.content;
    expect(prompt).toContain('"todo":["2.1 Show the note"],"forPerson":["2.9 [MANUAL] Try it on a phone"]');
    expect([prompt.includes("tick each box"), prompt.includes("git checkout origin/HEAD")]).toEqual([true, false]);

    w.now = SLOTS[0];
    w.worker.report("notes", { claim: "done", outcome: "halt-3d", "slices-needs-info": "#2", rca: "Which page?" });
    w.now = MORNING;
    await w.ok("answer", "notes", "The order's.");
    expect([w.git("rev-parse", "HEAD"), w.dirt(), (await queueOf(w)).notes.queueable]).toEqual([before, [], true]);
  });
});
