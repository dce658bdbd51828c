import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import type { EditorState, TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useState } from "preact/hooks";
import type { Finding, Fix, Place } from "../api/types";
import { toMark } from "./marks";
import { range } from "./positions";
import { createState, renaming } from "./setup";

export interface SourceFile {
  path: string;
  text: string;
}

export interface Tab {
  path: string;
  /** Holds the text, the selection, the marks and the undo history. */
  state: EditorState;
}

function newTab({ path, text }: SourceFile): Tab {
  return { path, state: createState(path, text) };
}

const BLANK = { path: "template.yaml", text: "" };

/** The open files, and the one editor that shows them in turn. There is always at least one. */
export class Workspace {
  readonly element = document.createElement("div");
  private readonly view: EditorView;
  tabs: Tab[];
  active: Tab;
  /** Changes with every edit, so an answer can tell whether it is still about these files. */
  revision = 0;
  /** The files are an example that nobody has edited, so others may take their place. */
  isExample = true;

  constructor(
    example: SourceFile,
    private readonly onChange: () => void,
  ) {
    this.active = newTab(example);
    this.tabs = [this.active];
    // In a shadow root CodeMirror adopts a constructed style sheet. Anywhere else it would write a
    // `<style>` element, which the content security policy forbids.
    const root = this.element.attachShadow({ mode: "open" });
    this.view = new EditorView({
      root,
      parent: root,
      state: this.active.state,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        this.active.state = view.state;
        if (transactions.some(({ docChanged }) => docChanged)) this.edited();
      },
    });
  }

  texts(): Record<string, string> {
    return Object.fromEntries(this.tabs.map(({ path, state }) => [path, state.doc.toString()]));
  }

  find(path: string): Tab | undefined {
    return this.tabs.find((tab) => tab.path === path);
  }

  select(tab: Tab): void {
    if (tab === this.active) return;
    this.active = tab;
    this.view.setState(tab.state);
    this.view.dispatch({ scrollIntoView: true });
    this.onChange();
  }

  focus(): void {
    this.view.focus();
  }

  /** Adds files. One whose name is taken replaces that file's text, which can be undone. */
  open(files: SourceFile[]): void {
    if (this.isExample && files.length > 0) this.tabs = [];
    const opened = files.map((file) => {
      const tab = this.find(file.path);
      if (!tab) return this.append(file);
      this.update(tab, { changes: { from: 0, to: tab.state.doc.length, insert: file.text } });
      return tab;
    });
    if (!opened[0]) return;
    this.select(opened[0]);
    this.edited();
  }

  openExample(files: SourceFile[]): void {
    this.isExample = true;
    this.open(files);
    this.isExample = true;
  }

  create(): void {
    let number = this.tabs.length + 1;
    while (this.find(`file${number}.yaml`)) number++;
    this.select(this.append({ path: `file${number}.yaml`, text: "" }));
    this.edited();
    this.focus();
  }

  rename(tab: Tab, path: string): void {
    tab.path = path;
    this.update(tab, { effects: renaming(path) });
    this.edited();
  }

  close(tab: Tab): void {
    const index = this.tabs.indexOf(tab);
    this.tabs.splice(index, 1);
    if (tab === this.active) this.select(this.tabs[index] ?? this.tabs.at(-1) ?? this.append(BLANK));
    this.edited();
  }

  mark(findings: Finding[]): void {
    for (const tab of this.tabs) {
      const marks = findings.filter(({ file }) => file === tab.path).map((it) => toMark(tab.state.doc, it));
      this.update(tab, setDiagnostics(tab.state, marks));
    }
  }

  reveal(place: Place): void {
    const tab = this.find(place.file);
    if (!tab) return;
    this.select(tab);
    const { from, to } = range(tab.state.doc, place);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: to, head: from }, effects });
    this.focus();
  }

  /** The fix must come from a report on this revision. In each file it is one step to undo. */
  apply({ edits }: Fix): void {
    for (const tab of this.tabs) {
      const changes = edits
        .filter(({ file }) => file === tab.path)
        .map((edit) => ({ ...range(tab.state.doc, edit), insert: edit.text }));
      this.update(tab, { changes, annotations: isolateHistory.of("full") });
    }
    this.edited();
    if (edits[0]) this.reveal({ file: edits[0].file, line: edits[0].line, column: edits[0].column });
  }

  private append(file: SourceFile): Tab {
    const tab = newTab(file);
    this.tabs.push(tab);
    return tab;
  }

  private update(tab: Tab, change: TransactionSpec): void {
    if (tab === this.active) this.view.dispatch(change);
    else tab.state = tab.state.update(change).state;
  }

  private edited(): void {
    this.revision++;
    this.isExample = false;
    this.onChange();
  }
}

/** One workspace for the component's life, which renders it again after every change. */
export function useWorkspace(example: SourceFile): Workspace {
  const [, setChanges] = useState(0);
  const [workspace] = useState(() => new Workspace(example, () => setChanges((changes) => changes + 1)));
  return workspace;
}
