import type { Client } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import { Select } from "../ui/Select";
import type { Choices } from "./useCheck";

interface Props {
  client: Client;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

export function Pickers({ client, choices, onChange }: Props) {
  const regions = useAnswer((signal) => client.regions(signal), [client]).value ?? [];
  const packs = useAnswer((signal) => client.packs(signal), [client]).value ?? [];
  return (
    <div class="pickers">
      <Select
        label="Region"
        none="Any region"
        options={regions}
        value={choices.region}
        onChange={(region) => onChange({ ...choices, region })}
      />
      <Select
        label="Pack"
        none="Default pack"
        options={packs.map(({ name, version }) => `${name}@${version}`)}
        value={choices.pack}
        onChange={(pack) => onChange({ ...choices, pack })}
      />
    </div>
  );
}
