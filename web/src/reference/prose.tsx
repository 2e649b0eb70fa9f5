import { Table } from "../ui/table";

export const inline = (text: string) =>
  text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

const cellsOf = (line: string) =>
  line
    .split("|")
    .slice(1, -1)
    .map((cell) => inline(cell.trim()));

/** The little Markdown that openapi.yaml uses: paragraphs, code and tables. */
export function Prose({ text }: { text: string }) {
  const blocks = text.trim().split("\n\n").filter(Boolean);
  return (
    <>
      {blocks.map((block) => {
        if (!block.startsWith("|")) return <p key={block}>{inline(block)}</p>;
        const [head = [], , ...rows] = block.split("\n").map(cellsOf);
        return <Table key={block} label="Table" head={head} rows={rows} />;
      })}
    </>
  );
}
