import { readdirSync, readFileSync } from "node:fs";

export interface ProcessFacts {
  pid: number;
  parent: number;
  name: string;
  stopped: boolean;
}

/** A process and all that it has started. Chromium leads a group of its own, so no one signal reaches them all. */
export interface ProcessTree {
  list(): ProcessFacts[];
  freeze(): void;
  thaw(): void;
  kill(): void;
}

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const trees = new Set<ProcessTree>();

// A frozen process cannot notice that its parent has gone.
function killAll(): void {
  for (const tree of trees) tree.kill();
}
process.on("exit", killAll);
for (const name of ENDING_SIGNALS) {
  process.once(name, () => {
    killAll();
    process.kill(process.pid, name);
  });
}

export function processTree(root: number): ProcessTree {
  const frozen = new Set<number>();
  const list = () => (trees.has(tree) ? withDescendants(root, allProcesses()) : []);
  function release(name: NodeJS.Signals): void {
    // Children first, so that no parent wakes to find them stopped.
    for (const pid of [...frozen].reverse()) signal(pid, name);
    frozen.clear();
  }
  const tree: ProcessTree = {
    list,
    freeze() {
      // Until it is stopped, a process can start another.
      const running = list().filter(({ pid }) => !frozen.has(pid));
      for (const { pid } of running) {
        signal(pid, "SIGSTOP");
        frozen.add(pid);
      }
      if (running.length > 0) tree.freeze();
    },
    thaw: () => release("SIGCONT"),
    kill() {
      tree.freeze();
      release("SIGKILL");
      trees.delete(tree);
    },
  };
  trees.add(tree);
  return tree;
}

function withDescendants(pid: number, all: ProcessFacts[]): ProcessFacts[] {
  const children = all.filter(({ parent }) => parent === pid);
  return [...all.filter((each) => each.pid === pid), ...children.flatMap((child) => withDescendants(child.pid, all))];
}

function allProcesses(): ProcessFacts[] {
  const pids = readdirSync("/proc").filter((entry) => /^\d+$/.test(entry));
  return pids.flatMap((pid) => {
    const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "";
    const [, name = "", state = "Z", parent] = /^\d+ \((.*)\) (\S) (\d+)/s.exec(stat) ?? [];
    return state === "Z" ? [] : [{ pid: Number(pid), parent: Number(parent), name, stopped: state === "T" }];
  });
}

const signal = (pid: number, name: NodeJS.Signals) => unlessGone(() => process.kill(pid, name));

function unlessGone<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(String((error as NodeJS.ErrnoException).code))) return undefined;
    throw error;
  }
}
