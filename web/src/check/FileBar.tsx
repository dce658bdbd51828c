import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Finding } from "../api/types";
import type { Tab, Workspace } from "../editor/workspace";

interface Props {
  workspace: Workspace;
  findings: Finding[];
  onOpen: (files: File[]) => void;
}

function download({ path, state }: Tab): void {
  const href = URL.createObjectURL(new Blob([state.doc.toString()]));
  Object.assign(document.createElement("a"), { href, download: path.split("/").at(-1) }).click();
  URL.revokeObjectURL(href);
}

export function FileBar({ workspace, findings, onOpen }: Props) {
  const [isRenaming, setRenaming] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const { active } = workspace;

  const close = () => {
    const hasWork = !workspace.isExample && active.state.doc.length > 0;
    if (!hasWork || confirm(`Close ${active.path}? Its text is kept nowhere else.`)) workspace.close(active);
  };
  const pick = (input: HTMLInputElement) => {
    onOpen([...(input.files ?? [])]);
    // Without this, picking the same file again raises no event.
    input.value = "";
  };

  return (
    <div class="filebar">
      {isRenaming ? (
        <NameForm workspace={workspace} onDone={() => setRenaming(false)} />
      ) : (
        <Tabs workspace={workspace} findings={findings} />
      )}
      <div class="actions">
        <button onClick={() => workspace.create()}>New</button>
        <button onClick={() => picker.current?.click()}>Open</button>
        <button onClick={() => setRenaming(true)}>Rename</button>
        <button onClick={() => download(active)}>Save</button>
        <button onClick={close}>Close</button>
        <input type="file" multiple hidden ref={picker} onChange={(event) => pick(event.currentTarget)} />
      </div>
    </div>
  );
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function Tabs({ workspace, findings }: Omit<Props, "onOpen">) {
  const { tabs, active } = workspace;
  const list = useRef<HTMLDivElement>(null);
  const step = (event: KeyboardEvent) => {
    const index = (tabs.indexOf(active) + (STEPS[event.key] ?? 0) + tabs.length) % tabs.length;
    workspace.select(tabs[index] ?? active);
    list.current?.querySelectorAll("button")[index]?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Files" ref={list} onKeyDown={step}>
      {tabs.map((tab) => {
        const own = findings.filter(({ file }) => file === tab.path);
        const gravest = ["error", "warning"].find((level) => own.some(({ severity }) => severity === level)) ?? "info";
        return (
          <button
            key={tab.path}
            role="tab"
            aria-selected={tab === active}
            tabIndex={tab === active ? 0 : -1}
            onClick={() => workspace.select(tab)}
          >
            {tab.path} {own.length > 0 && <span class={`badge ${gravest}`}>{own.length}</span>}
          </button>
        );
      })}
    </div>
  );
}

function NameForm({ workspace, onDone }: { workspace: Workspace; onDone: () => void }) {
  const { active } = workspace;
  const [name, setName] = useState(active.path);
  const input = useRef<HTMLInputElement>(null);
  const isTaken = (workspace.find(name.trim()) ?? active) !== active;

  useLayoutEffect(() => input.current?.select(), []);
  useLayoutEffect(() => input.current?.setCustomValidity(isTaken ? "Another file has this name." : ""), [isTaken]);

  const submit = (event: Event) => {
    event.preventDefault();
    workspace.rename(active, name.trim());
    workspace.focus();
  };
  return (
    <form class="rename" onSubmit={submit}>
      <input
        aria-label="File name"
        required
        pattern=".*\S.*"
        spellcheck={false}
        ref={input}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape") workspace.focus();
        }}
        onBlur={onDone}
      />
    </form>
  );
}
