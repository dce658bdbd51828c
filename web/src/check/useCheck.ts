import type { Client } from "../api/client";
import type { ParameterSet, Report, Template } from "../api/types";
import { type Answer, TYPING_PAUSE, useAnswer } from "../api/useAnswer";
import type { Workspace } from "../editor/workspace";

/** Parameter values by name. An empty one counts as not given. */
export type Values = ReadonlyMap<string, string>;

export interface Choices {
  region: string;
  pack: string;
  /** By the template's path. */
  values: ReadonlyMap<string, Values>;
}

export interface Checked {
  report: Report;
  templates: Template[];
  revision: number;
}

/** Values for parameters that the template no longer declares have no field, so they are not sent. */
function parameterSets(templates: Template[], values: Choices["values"]): ParameterSet[] {
  return templates.flatMap(({ file, parameters }) => {
    const declared = new Set(parameters.map(({ name }) => name));
    const given = [...(values.get(file) ?? [])].filter(([name, value]) => value !== "" && declared.has(name));
    if (given.length === 0) return [];
    return { name: `form (${file})`, template: file, parameters: Object.fromEntries(given) };
  });
}

export function useCheck(client: Client, workspace: Workspace, choices: Choices): Answer<Checked> {
  const check = async (signal: AbortSignal) => {
    const { revision } = workspace;
    const files = workspace.texts();
    const { templates } = await client.describe({ files }, signal);
    const envelope = {
      files,
      parameter_sets: parameterSets(templates, choices.values),
      regions: choices.region ? [choices.region] : [],
      pack: choices.pack || undefined,
    };
    return { report: await client.validate(envelope, signal), templates, revision };
  };
  return useAnswer(check, [client, workspace.revision, choices], TYPING_PAUSE);
}
