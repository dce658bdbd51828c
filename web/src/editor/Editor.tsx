import { useLayoutEffect, useRef } from "preact/hooks";
import type { Workspace } from "./workspace";

export function Editor({ workspace }: { workspace: Workspace }) {
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => panel.current?.append(workspace.element), [workspace]);
  return <div class="editor" role="tabpanel" aria-label={workspace.active.path} ref={panel} />;
}
