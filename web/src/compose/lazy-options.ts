import { lazy } from "../ui/lazy";

export const LazyOptions = lazy(() => import("./options/options").then((module) => module.Options));
