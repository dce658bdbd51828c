// Puts files into a workspace, and asks before any of them takes the place of what is there.

import type { SourceFile } from "../editor/tab";
import type { Workspace } from "../editor/workspace";
import type { Offer } from "../files/offers";
import { freePath } from "../files/paths";
import { read } from "../files/reading";
import type { Ask } from "../ui/Question";
import { count, someOf } from "../ui/text";

/** Gives what the user should be told. */
export async function openOffers(offers: Promise<Offer[]>, workspace: Workspace, ask: Ask): Promise<string[]> {
  try {
    const { files, notes } = await read(await offers);
    if (files.length === 0) {
      return notes.length > 0
        ? notes
        : ["Nothing was opened. The folder has no template, parameter file or Terraform."];
    }
    const distinct = withFreePaths(files, () => false);
    await place(distinct, workspace, ask);
    return notes;
  } catch (error) {
    return [`Nothing was opened. ${error instanceof Error ? error.message : String(error)}`];
  }
}

async function place(files: SourceFile[], workspace: Workspace, ask: Ask): Promise<void> {
  if (!workspace.hasWork) {
    workspace.replaceAll(files);
    return;
  }
  const isFolder = files.some(({ isFound }) => isFound);
  if (!isFolder) return add(files, workspace, ask);

  const reply = await ask({
    title: "Keep the open files?",
    text: `The folder brings ${count(files.length, "file")}. All that are open are checked together.`,
    replies: ["Keep them", "Close them"],
  });
  if (reply === "Close them") workspace.replaceAll(files);
  if (reply === "Keep them") await add(files, workspace, ask);
}

async function add(files: SourceFile[], workspace: Workspace, ask: Ask): Promise<void> {
  const clashing = files.filter(({ path, text }) => {
    const tab = workspace.find(path);
    return tab && !tab.isBlank && tab.text !== text;
  });
  if (clashing.length === 0) {
    workspace.open(files);
    return;
  }

  const names = someOf(clashing.map(({ path }) => `\`${path}\``));
  const reply = await ask({
    title: clashing.length === 1 ? "Replace the open file?" : "Replace the open files?",
    text: `${names} ${clashing.length === 1 ? "is" : "are"} already open, with other text.`,
    replies: ["Keep both", "Replace"],
  });
  if (reply === "Replace") workspace.open(files);
  if (reply === "Keep both") {
    const rest = files.filter((file) => !clashing.includes(file));
    const isTaken = (path: string) => workspace.find(path) !== undefined || rest.some((file) => file.path === path);
    workspace.open([...withFreePaths(clashing, isTaken), ...rest]);
  }
}

/** Numbers each file whose path is taken, or is an earlier file's. */
function withFreePaths(files: SourceFile[], isTaken: (path: string) => boolean): SourceFile[] {
  const given = new Set<string>();
  return files.map((file) => {
    const path = freePath(file.path, (path) => given.has(path) || isTaken(path));
    given.add(path);
    return { ...file, path };
  });
}
