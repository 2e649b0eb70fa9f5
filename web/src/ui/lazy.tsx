import { type ComponentChildren, type ComponentType, h } from "preact";
import { useLoad } from "../api/use-load";
import { Failure, Loading } from "./states";

const missing = new Error("This part of the app did not load. The server may be away, or have been upgraded.");

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>, waiting?: ComponentChildren) {
  let loaded: ComponentType<Props> | undefined;
  return (props: Props) => {
    const { error } = useLoad(loaded ? null : "code", async () => {
      loaded = await load();
    });
    if (loaded) return h(loaded, props);
    // Browsers remember that an import failed, so only a new page load can try again.
    return error ? <Failure error={missing} retry={() => location.reload()} /> : (waiting ?? <Loading />);
  };
}
