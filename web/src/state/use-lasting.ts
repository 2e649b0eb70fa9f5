import { useEffect, useState } from "preact/hooks";

/** Whether `what` has stayed the same for this long. Null is nothing, which never lasts. */
export function useLasting(what: string | null, milliseconds: number) {
  const [lasted, setLasted] = useState<string>();
  useEffect(() => {
    setLasted(undefined);
    if (what === null) return;
    const timer = setTimeout(() => setLasted(what), milliseconds);
    return () => clearTimeout(timer);
  }, [what]);
  return lasted === what;
}
