/** A chunk's key names its edition and its position, so the keys of a removed edition are known without its rows. */
export const chunkKey = (editionId: string, position: number) => `${editionId}.${position}`;

export function parseKey(key: string): { editionId: string; position: number } {
  const dot = key.lastIndexOf('.');
  return { editionId: key.slice(0, dot), position: Number(key.slice(dot + 1)) };
}
