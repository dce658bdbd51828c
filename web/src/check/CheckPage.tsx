import { useCallback, useEffect, useState } from "preact/hooks";
import type { Client } from "../api/client";
import type { Fix } from "../api/types";
import { Editor } from "../editor/Editor";
import type { Workspace } from "../editor/workspace";
import { CHECK } from "../route";
import { Problem } from "../ui/text";
import { FileBar } from "./FileBar";
import { ParameterForm } from "./ParameterForm";
import { Pickers } from "./Pickers";
import { Results, Verdict } from "./Results";
import { type Choices, useCheck, type Values } from "./useCheck";
import { useFileDrop } from "./useFileDrop";

interface Props {
  client: Client;
  workspace: Workspace;
  choices: Choices;
  onChoices: (choices: Choices) => void;
}

export function CheckPage({ client, workspace, choices, onChoices }: Props) {
  const [fileProblem, setFileProblem] = useState<string>();
  const { value: checked, error, isStale } = useCheck(client, workspace, choices);

  useEffect(() => {
    if (!checked || checked.revision === workspace.revision) workspace.mark(checked?.report.findings ?? []);
  }, [workspace, checked]);

  const open = useCallback(
    (files: File[]) => {
      location.hash = CHECK;
      setFileProblem(undefined);
      Promise.all(files.map(async (file) => ({ path: file.name, text: await file.text() }))).then(
        (sources) => workspace.open(sources),
        () => setFileProblem("That could not be read. For a folder, drop the files in it."),
      );
    },
    [workspace],
  );
  useFileDrop(open);

  // A fix's positions mean nothing in text that has changed since the report.
  const apply = (fix: Fix) => {
    if (checked?.revision === workspace.revision) workspace.apply(fix);
  };
  const { path } = workspace.active;
  const template = checked?.templates.find(({ file }) => file === path);
  const setValues = (values: Values) => onChoices({ ...choices, values: new Map(choices.values).set(path, values) });

  return (
    <div class="check">
      <section class="source" aria-label="Files">
        <FileBar workspace={workspace} findings={checked?.report.findings ?? []} onOpen={open} />
        <Editor workspace={workspace} />
        <footer>
          <span>
            <kbd>F8</kbd> next finding
          </span>
          <span>
            <kbd>Esc</kbd> <kbd>Tab</kbd> leave the editor
          </span>
          <a href="assets/licenses.txt">Licences</a>
        </footer>
      </section>
      <section class="outcome" aria-label="Findings" aria-busy={isStale}>
        <header>
          <Verdict report={checked?.report} hasFailed={error !== undefined} />
          <Pickers client={client} choices={choices} onChange={onChoices} />
        </header>
        <div class="results">
          <Problem text={fileProblem ?? error} />
          {checked && <Results report={checked.report} onJump={(place) => workspace.reveal(place)} onFix={apply} />}
        </div>
        {template && template.parameters.length > 0 && (
          <ParameterForm template={template} values={choices.values.get(path) ?? new Map()} onChange={setValues} />
        )}
      </section>
    </div>
  );
}
