import type { Client } from "../api/client";
import type { ParameterSet, Report, Template } from "../api/types";
import { type Answer, TYPING_PAUSE, useAnswer } from "../api/useAnswer";
import type { Workspace } from "../editor/workspace";
import type { Session } from "../session/session";
import { type Gap, gaps } from "./gaps";

export interface Checked {
  report: Report;
  templates: Template[];
  /** All that was not checked. */
  gaps: Gap[];
  hasTemplate: boolean;
  /** The findings that the deployed files have too were left out. */
  isOnlyNew: boolean;
  /** A comparison was asked for, but there is nothing to compare with yet. */
  lacksDeployed: boolean;
  revision: number;
}

/** What findings call the values of a template's form. */
export function formName(path: string): string {
  return `form (${path})`;
}

/** Values for parameters that the template no longer declares have no field, so they are not sent. */
function parameterSets(templates: Template[], workspace: Workspace): ParameterSet[] {
  return templates.flatMap(({ file, parameters }) => {
    const declared = new Set(parameters.map(({ name }) => name));
    const given = [...(workspace.find(file)?.values.given ?? [])].filter(([name]) => declared.has(name));
    if (given.length === 0) return [];
    return { name: formName(file), template: file, parameters: Object.fromEntries(given) };
  });
}

export function useCheck(client: Client, { proposed, deployed, choices }: Session): Answer<Checked> {
  const check = async (signal: AbortSignal) => {
    const { revision } = proposed;
    const files = proposed.texts();
    const previous = deployed && !deployed.isBlank ? { files: deployed.texts() } : undefined;
    const isOnlyNew = choices.isOnlyNew && previous !== undefined;
    const lacksDeployed = deployed !== undefined && previous === undefined;

    const { templates } = await client.describe({ files }, signal);
    for (const { file, parameters } of templates) proposed.find(file)?.values.noteSecrets(parameters);
    const envelope = {
      files,
      previous,
      parameter_sets: parameterSets(templates, proposed),
      regions: choices.region ? [choices.region] : [],
      pack: choices.pack || undefined,
    };
    const report = await client.validate(envelope, isOnlyNew, signal);
    // Terraform may hold a template in its own text, which only the description shows.
    const hasTemplate = templates.length > 0 || report.files.some(({ kind }) => kind === "template");
    return {
      report,
      templates,
      gaps: gaps(report, templates, proposed),
      hasTemplate,
      isOnlyNew,
      lacksDeployed,
      revision,
    };
  };
  return useAnswer(check, [client, proposed.revision, deployed, deployed?.revision, choices], TYPING_PAUSE);
}
