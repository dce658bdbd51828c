import { useEffect } from "preact/hooks";

/** Takes files that are dropped anywhere on the page, where the browser would leave the page to show them. */
export function useFileDrop(onFiles: (files: File[]) => void): void {
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") onFiles([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [onFiles]);
}
