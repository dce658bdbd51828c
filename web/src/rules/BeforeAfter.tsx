import type { Example, ExampleFile } from "../api/types";

function Side({ title, files, others }: { title: "Before" | "After"; files: ExampleFile[]; others: ExampleFile[] }) {
  const Changed = title === "Before" ? "del" : "ins";
  return (
    <figure>
      <figcaption>{title}</figcaption>
      {files.map(({ path, text, marked_lines }) => {
        const kept = new Set(others.find((other) => other.path === path)?.text.split("\n"));
        const isChanged = (line: string, index: number) => !kept.has(line) || marked_lines?.includes(index + 1);
        const lines = text.trimEnd().split("\n");
        return (
          <pre key={path} tabIndex={0}>
            {files.length > 1 && <b>{path}</b>}
            {lines.map((line, index) => (isChanged(line, index) ? <Changed key={index}>{line}</Changed> : `${line}\n`))}
          </pre>
        );
      })}
    </figure>
  );
}

export function BeforeAfter({ example: { bad, good } }: { example: Example }) {
  return (
    <div class="before-after">
      <Side title="Before" files={bad} others={good} />
      <Side title="After" files={good} others={bad} />
    </div>
  );
}
