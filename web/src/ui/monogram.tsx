const hues = [20, 55, 90, 150, 195, 245, 290, 340];

/** Stands in for a site's icon or a person's photo, which would have to come from another host. */
export function Monogram({ name, round }: { name: string; round?: boolean }) {
  const letters = [...name];
  const hash = letters.reduce((sum, letter) => (sum * 33 + (letter.codePointAt(0) ?? 0)) % 9973, 7);
  return (
    <span
      class={round ? "monogram round" : "monogram"}
      style={{ "--hue": hues[hash % hues.length] }}
      aria-hidden="true"
    >
      {letters[0]?.toUpperCase()}
    </span>
  );
}
