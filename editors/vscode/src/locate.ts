// Finds the kbcheck executable, as an absolute path.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

const NAME = process.platform === "win32" ? "kbcheck.exe" : "kbcheck";

/** Where npm and Python's tools put a project's own copy. */
function ownFolders(project: string): string[] {
  const platform = path.join(project, "node_modules", "@kbcheck", `${process.platform}-${process.arch}`);
  return [
    path.join(platform, "bin"),
    path.join(`${platform}-programs`, "bin"),
    path.join(project, "node_modules", ".bin"),
    path.join(project, ".venv", process.platform === "win32" ? "Scripts" : "bin"),
  ];
}

/** A desktop launcher's PATH often lacks the folders of cargo and uv. */
function installedFolders(): string[] {
  const listed = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return [...listed, path.join(os.homedir(), ".cargo", "bin"), path.join(os.homedir(), ".local", "bin")];
}

export function locate(setting: string, projects: string[]): string | undefined {
  const named = path.resolve(projects[0] ?? os.homedir(), setting.replace(/^~(?=[/\\])/, os.homedir()));
  const usual = [...projects.flatMap(ownFolders), ...installedFolders()].map((folder) => path.join(folder, NAME));
  const candidates = setting && setting !== "kbcheck" ? [named] : usual;
  return candidates.find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}
