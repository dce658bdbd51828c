import { useState } from "preact/hooks";
import type { Client } from "../api/client";
import type { Cause, FirstFailure } from "../api/types";
import { TYPING_PAUSE, useAnswer } from "../api/useAnswer";
import type { Workspace } from "../editor/workspace";
import { ruleAddress } from "../route";
import { BeforeAfter } from "../rules/BeforeAfter";
import { FindingCard, type Jump } from "../ui/FindingCard";
import { Paragraphs, Problem, Prose } from "../ui/text";

interface Props {
  client: Client;
  workspace: Workspace;
  onJump: Jump;
}

export function ExplainPage({ client, workspace, onJump }: Props) {
  const [text, setText] = useState("");
  const explain = async (signal: AbortSignal) => {
    if (!text.trim()) return undefined;
    return client.explain(text, workspace.hasWork ? workspace.texts() : undefined, signal);
  };
  const { value: explanation, error } = useAnswer(explain, [client, text, workspace.revision], TYPING_PAUSE);

  return (
    <div class="page explain">
      <h1>Explain an error</h1>
      <p class="muted">
        Paste the error or the whole log, as it came from the AWS CLI, the console, SAM, the CDK or Terraform. With your
        files in the editor, you get the line too.
      </p>
      <textarea
        aria-label="Error text"
        rows={5}
        spellcheck={false}
        placeholder="Value of property Parameters must be an object with String (or simple type) properties"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Problem text={error} />
      {explanation?.first_failure && <FirstFailureNote failure={explanation.first_failure} />}
      <p role="status">
        {explanation?.causes.length === 0 &&
          (explanation.first_failure
            ? "Its reason is not an error text that stackvet knows."
            : "That is not an error text that stackvet knows. If it only says that something else failed, paste the " +
              "stack's events.")}
        {explanation && explanation.causes.length > 1 && "Several causes fit this text; the likeliest is first."}
      </p>
      {explanation?.causes.map((cause) => (
        <CauseSection key={cause.rule} cause={cause} onJump={onJump} />
      ))}
      {explanation && explanation.other_findings.length > 0 && <h2>Other errors in your files</h2>}
      {explanation?.other_findings.map((finding, index) => (
        <FindingCard key={index} finding={finding} onJump={onJump} />
      ))}
    </div>
  );
}

function FirstFailureNote({ failure: { resource, type, status, time } }: { failure: FirstFailure }) {
  return (
    <p>
      It began with <code>{resource}</code>
      {type && ` (${type})`}: {status}
      {time && ` at ${time}`}.
    </p>
  );
}

function CauseSection({ cause, onJump }: { cause: Cause; onJump: Jump }) {
  return (
    <section class="cause">
      <h2>
        <Prose text={cause.summary} />
      </h2>
      <p class="muted">
        {cause.kind === "rule" ? <a href={ruleAddress(cause.rule)}>{cause.rule}</a> : cause.rule}
        {cause.partial && " · a guess, since only a part of its text was found"}
      </p>
      {cause.findings.map((finding, index) => (
        <FindingCard key={index} finding={finding} onJump={onJump} />
      ))}
      <Paragraphs text={cause.cause} />
      <Paragraphs text={cause.cure} />
      {cause.commands.length > 0 && (
        <figure class="commands">
          <figcaption>Run next</figcaption>
          <pre tabIndex={0}>{cause.commands.join("\n")}</pre>
        </figure>
      )}
      {cause.kind === "rule" && <BeforeAfter example={cause.example} />}
    </section>
  );
}
