// Commits the built slim package to the branch `slim`, for GIT_URL#slim. npm cannot install one folder of a repository.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const BRANCH = "refs/heads/slim";

const root = join(import.meta.dirname, "..");
const folder = mkdtempSync(join(tmpdir(), "afterimage-slim-"));
const files = join(folder, "package");
const run = (program: string, args: string[], cwd: string, env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8" }).trim();

try {
  run("npm", ["pack", "--silent", "--pack-destination", folder], join(root, "lib/own-browser/slim"));
  run("tar", ["-xzf", readdirSync(folder)[0] ?? ""], folder);
  // npm would run `prepare` again, in a branch that has no source.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(files, "package.json"), "utf8"));
  writeFileSync(join(files, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

  // An index of its own leaves the checkout as it is.
  const GIT_DIR = run("git", ["rev-parse", "--absolute-git-dir"], root);
  const env = { ...process.env, GIT_DIR, GIT_WORK_TREE: files, GIT_INDEX_FILE: join(folder, "index") };
  const git = (...args: string[]) => run("git", args, files, env);
  git("add", "--all", "--force");
  // Lock files name earlier commits of the branch, so those must stay in it.
  const last = git("for-each-ref", "--format=%(objectname)", BRANCH);
  const message = `Build the slim package from ${git("rev-parse", "--short", "HEAD")}`;
  git("update-ref", BRANCH, git("commit-tree", git("write-tree"), ...(last ? ["-p", last] : []), "-m", message));
  console.log("Committed. Publish it with: git push origin slim");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
