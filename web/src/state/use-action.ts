import { useRef, useState } from "preact/hooks";
import { asError } from "../api/client";

/** Something that the user starts, which runs once at a time and may fail. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  const run = async (...args: Args) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const error = await work(...args).then(() => undefined, asError);
    running.current = false;
    setState({ busy: false, error });
  };
  return { ...state, run };
}
