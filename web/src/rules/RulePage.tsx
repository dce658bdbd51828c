import type { Client } from "../api/client";
import type { Rule } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import type { Workspace } from "../editor/workspace";
import { CHECK, RULES } from "../route";
import { Badge, Paragraphs, Problem, Prose } from "../ui/text";
import { BeforeAfter } from "./BeforeAfter";

/** In an example, this is not a file but request options, for which the editor has no place. */
const REQUEST_OPTIONS = "request.yaml";

export function RulePage({ client, id, workspace }: { client: Client; id: string; workspace: Workspace }) {
  const { value: rule, error } = useAnswer((signal) => client.rule(id, signal), [client, id]);
  return (
    <div class="page">
      <a href={RULES}>← All rules</a>
      <h1>{id}</h1>
      <Problem text={error} />
      {rule && <Details rule={rule} workspace={workspace} />}
    </div>
  );
}

function Details({ rule, workspace }: { rule: Rule; workspace: Workspace }) {
  const { bad } = rule.example;
  const tryExample = () => {
    if (!workspace.isExample && !confirm("Replace the files in the editor with this example?")) return;
    workspace.openExample(bad);
    location.hash = CHECK;
  };
  return (
    <>
      <p class="muted">
        <Badge severity={rule.severity} /> {rule.category}
        {rule.cfn_lint.length > 0 && ` · covers cfn-lint's ${rule.cfn_lint.join(", ")}`}
      </p>
      <p class="lead">
        <Prose text={rule.summary} />
      </p>
      <h2>Why</h2>
      <Paragraphs text={rule.explanation} />
      <h2>What to do</h2>
      <Paragraphs text={rule.cure} />
      <BeforeAfter example={rule.example} />
      {bad.length > 0 && bad.every(({ path }) => path !== REQUEST_OPTIONS) && (
        <button class="primary" onClick={tryExample}>
          Try it in the editor
        </button>
      )}
      {rule.aws_errors.length > 0 && <h2>What AWS says</h2>}
      {rule.aws_errors.map((text) => (
        <p key={text} class="quote">
          <samp>{text.replaceAll("{}", "…")}</samp>
        </p>
      ))}
      {rule.sources.length > 0 && <h2>Sources</h2>}
      {rule.sources.map((source) => (
        <p key={source}>{source.startsWith("https://") ? <a href={source}>{source}</a> : source}</p>
      ))}
    </>
  );
}
