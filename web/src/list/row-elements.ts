/** The list's rows. Each has its link's key as `dataset.link`. */
export const rowElements = () => [...document.querySelectorAll<HTMLElement>("[data-link]")];

/** The row that has the focus. */
export const currentRow = () => document.activeElement?.closest<HTMLElement>("[data-link]");
